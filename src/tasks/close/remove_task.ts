import { join } from "node:path";
import { logEvent } from "../../analytics/log_event.ts";
import { forgetWorktree } from "../../git/forget_worktree.ts";
import { git, runGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { backupRef, saveToTrash } from "../../git/trash_ref.ts";
import { gitDirOf, innerRepositories } from "../../git/worktree_status.ts";
import { secondsBetween, timestamp } from "../../platform/clock.ts";
import { messageOf, PabloError, summaryOf } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import { complaintOf } from "../../platform/program.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { deleteTask } from "../task_store.ts";
import type { Inspection } from "./blockers.ts";
import { trashIgnoredFiles } from "./trash_files.ts";

/** Removes the worktree, the branch and the record of a task that has been cleared for it. Returns notes for the user. */
export async function removeTask(context: ProjectContext, task: Task, inspection: Inspection): Promise<string[]> {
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
    await forgetWorktree(host, repoPath, path);
    return pathExists(path) ? [`Left "${path}" in place: it is no longer a worktree.`] : [];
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
