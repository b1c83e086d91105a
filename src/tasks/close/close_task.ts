import { join } from "node:path";
import { logEvent } from "../../analytics/log_event.ts";
import { git, runGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { backupRef, saveToTrash, type TrashRef } from "../../git/trash_ref.ts";
import { gitDirOf, innerRepositories } from "../../git/worktree_status.ts";
import { secondsBetween, timestamp } from "../../platform/clock.ts";
import { messageOf, PabloError, summaryOf } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import { complaintOf } from "../../platform/program.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { refuseBusySession } from "../ade_sessions.ts";
import type { ProjectContext } from "../project_context.ts";
import { recoverRewrite } from "../rewrite/settle_rewrite.ts";
import { stopRuns } from "../stop_runs.ts";
import type { Task } from "../task.ts";
import { liveRunsOf } from "../task_runs.ts";
import { deleteTask, saveTask, withTask } from "../task_store.ts";
import { inspectForClose, type Inspection, summariseBlockers } from "./blockers.ts";
import { trashIgnoredFiles } from "./trash_files.ts";

export interface CloseOptions {
  stopAgents?: boolean;
  /** The blockers that the user saw and agreed to discard. The close is refused if there is any other by then. */
  discard?: readonly string[];
}

export interface Closed {
  /** Where the discarded work and the ignored files went, and how to get them back. */
  notes: string[];
}

const LISTED_BLOCKERS = 20;

export class CloseBlockedError extends PabloError {
  constructor(branch: string, readonly blockers: readonly string[]) {
    const others = blockers.length - LISTED_BLOCKERS;
    const lines = [...blockers.slice(0, LISTED_BLOCKERS), ...(others > 0 ? [`and ${others} more`] : [])];
    super(`Cannot close "${branch}": work would be lost\n${lines.map((line) => `  - ${line}`).join("\n")}`, {
      hint: "Commit and push it, or add --discard-changes, which first saves it under a trash ref.",
    });
  }
}

/** Refuses as {@link closeTask} would, but changes nothing, so that a caller can check before asking the user. */
export async function checkClose(context: ProjectContext, task: Task, options: CloseOptions): Promise<Inspection> {
  const [live] = liveRunsOf(context.host, task);
  if (live && !options.stopAgents) {
    throw new PabloError(`Cannot close "${task.branch}": ${live.agent} is ${live.status}`, {
      hint: "Wait for it, or add --yes to stop it.",
    });
  }
  const inspection = await inspectForClose(context, task);
  const { blockers } = inspection;
  if (new Set(blockers).isSubsetOf(new Set(options.discard))) return inspection;
  throw new CloseBlockedError(task.branch, blockers);
}

/** Removes the task's worktree, local branch and record. The pull request and the remote branch stay. */
export async function closeTask(context: ProjectContext, seen: Task, options: CloseOptions = {}): Promise<Closed> {
  const { host, repoPath } = context;
  if (!options.stopAgents) await refuseBusySession(context, seen);
  if (options.stopAgents && liveRunsOf(host, seen).length > 0) {
    // An agent is not stopped for a close that would be refused anyway. The resolver's mess goes when it stops.
    if (!seen.rewrite) await checkClose(context, seen, options);
    await stopRuns(context, seen, liveRunsOf(host, seen));
  }
  return await withTask(host, seen, async (task) => {
    await recoverRewrite(context, task);
    const inspection = await checkClose(context, task, { discard: options.discard });
    const { worktree, blockers } = inspection;
    const trashed = blockers.length === 0 ? [] : await saveToTrash(host, { repoPath, worktree, branch: task.branch })
      .catch((error) => {
        throw new PabloError(`Cannot close "${task.branch}": its work could not be saved first. ${messageOf(error)}`, {
          hint: "Nothing was removed. Mend the cause and try again.",
        });
      });
    const savedNotes = trashed.map((saved) => recoveryNote(context, task, saved));
    const notes = await removeTask(context, task, inspection).catch((error) => {
      // Git may have deleted some of the files before it gave up.
      savedNotes.forEach((note) => host.warn(note));
      throw error;
    });
    return { notes: [...savedNotes, ...notes] };
  });
}

/** Closes a merged task whose lock the caller holds. If it must stay, the reason is saved on it and returned. */
export async function closeMergedTask(context: ProjectContext, task: Task, mergedHead: string): Promise<string | null> {
  const { host } = context;
  const keep = (reason: string): string => {
    task.close_blocked = reason;
    saveTask(host, task);
    return reason;
  };
  const [live] = liveRunsOf(host, task);
  if (live) return keep(`${live.agent} is still ${live.status}`);
  // The poll has just asked the backend, once for all of its tasks.
  if (task.cached?.sessions?.busy) return keep("a session is still at work in its worktree");
  try {
    const inspection = await inspectForClose(context, task, mergedHead);
    if (inspection.blockers.length > 0) return keep(summariseBlockers(inspection.blockers));
    (await removeTask(context, task, inspection)).forEach(host.warn);
    return null;
  } catch (error) {
    keep(`closing failed: ${summaryOf(error)}`);
    throw error;
  }
}

async function removeTask(context: ProjectContext, task: Task, inspection: Inspection): Promise<string[]> {
  const { host } = context;
  const notes = [...await removeWorktree(context, task, inspection), ...await removeBranch(context, task, inspection)];
  logEvent(host, {
    project: task.project,
    type: "task_closed",
    branch: task.branch,
    opened_at: task.created_at,
    closed_at: timestamp(host.now()),
    final_state: task.state,
    merged: task.merged,
    pr_number: task.pr_number,
    agent_runs: Object.fromEntries(Object.entries(task.agent_launches).map(([name, { attempts }]) => [name, attempts])),
    duration_s: Math.round(secondsBetween(task.created_at, host.now())),
  });
  deleteTask(host, task);
  return notes;
}

async function removeWorktree(
  { host, repoPath }: ProjectContext,
  task: Task,
  inspection: Inspection,
): Promise<string[]> {
  const path = task.worktree_path;
  if (!inspection.worktree) {
    const isLeft = pathExists(path);
    // Naming a missing worktree forgets that one alone; a prune would also forget one on an unplugged disk.
    await runGit(host, repoPath, isLeft ? ["worktree", "prune"] : ["worktree", "remove", "--force", "--", path]);
    return isLeft ? [`Left "${path}" in place: it is no longer a worktree.`] : [];
  }
  const trashFolder = await trashIgnoredFiles(host, task);
  const notes = trashFolder ? [`Kept the ignored .env and included files of "${task.branch}" in ${trashFolder}`] : [];
  // Unforced, git checks once more for changes. It refuses any worktree that has or had submodules, however clean.
  const isForced = inspection.blockers.length > 0 || (await innerRepositories(host, path)).length > 0 ||
    pathExists(join(await gitDirOf(host, path), "modules"));
  await git(host, repoPath, ["worktree", "remove", ...(isForced ? ["--force"] : []), "--", path]).catch((error) => {
    notes.forEach((note) => host.warn(note));
    throw new PabloError(`Cannot remove the worktree "${path}": ${messageOf(error)}`, {
      hint: "The task and its branch are kept. Mend the cause and run pablo task:close again.",
    });
  });
  return notes;
}

async function removeBranch(context: ProjectContext, { branch }: Task, inspection: Inspection): Promise<string[]> {
  const { host, project, repoPath } = context;
  const { tip, isMerged, blockers } = inspection;
  if (tip && branch !== project.repo.primary_branch) {
    if (await commitOf(host, repoPath, `refs/heads/${branch}`) !== tip) {
      return [`Kept branch "${branch}": it has moved.`];
    }
    // "Pushed" is as of the last fetch, and the remote branch may have been deleted since. A discard is saved already.
    if (!isMerged && blockers.length === 0) await saveToTrash(host, { repoPath, worktree: null, branch });
    const deletion = await runGit(host, repoPath, ["branch", "--delete", "--force", "--", branch]);
    if (deletion.code !== 0) return [`Kept branch "${branch}": ${summaryOf(complaintOf(deletion))}`];
  }
  await git(host, repoPath, ["update-ref", "-d", backupRef(branch)]);
  return [];
}

function recoveryNote({ repoPath }: ProjectContext, task: Task, { ref, path }: TrashRef): string {
  const folder = `${task.worktree_path}-recovered${path && `-${path.replaceAll("/", "-")}`}`;
  return `Saved ${
    path ? `"${path}"` : "the commits and uncommitted files"
  } as ${ref}, kept for 30 days. To get back:\n` +
    `  ${shellQuote("git", "-C", repoPath, "worktree", "add", "--detach", folder, ref)}`;
}
