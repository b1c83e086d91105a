import { saveToTrash } from "../../git/trash_ref.ts";
import { messageOf, PabloError, summaryOf } from "../../platform/errors.ts";
import { refuseBusySession } from "../agents/backend_sessions.ts";
import { stopRuns } from "../agents/stop_runs.ts";
import { hasWorkSession } from "../agents/work_sessions.ts";
import type { ProjectContext } from "../project_context.ts";
import { recoverRewrite } from "../rewrite/settle_rewrite.ts";
import type { Task } from "../task.ts";
import { liveRunsOf } from "../task_runs.ts";
import { saveTask, withTask } from "../task_store.ts";
import { inspectForClose, type Inspection, summariseBlockers } from "./blockers.ts";
import { CloseRefusedError } from "./close_refused_error.ts";
import { recoveryNote, restoreCommand } from "./notes.ts";
import { removeTask, undoClosing } from "./remove_task.ts";
import { tearDown } from "./tear_down.ts";

export interface CloseOptions {
  stopAgents?: boolean;
  skipTeardown?: boolean;
  /** The blockers that the user saw and agreed to discard. The close is refused if there is any other by then. */
  discard?: readonly string[];
}

export interface Closed {
  /** Where the discarded work and the ignored files went, and how to get them back. */
  notes: string[];
}

const LISTED_BLOCKERS = 20;
const SESSION_IS_OPEN = "a session is open in its worktree";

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
  if (!options.stopAgents) refuseLiveRun(context, task);
  if (!options.stopAgents && hasWorkSession(context.host, task)) {
    throw new PabloError(`Cannot close "${task.branch}": ${SESSION_IS_OPEN}`, {
      hint: "End it, or add --yes to close the task under it.",
    });
  }
  const inspection = await inspectForClose(context, task);
  const { blockers } = inspection;
  if (new Set(blockers).isSubsetOf(new Set(options.discard))) return inspection;
  throw new CloseBlockedError(task.branch, blockers);
}

/** Removes the task's worktree and local branch, and files its record. The pull request and the remote branch stay. */
export async function closeTask(context: ProjectContext, seen: Task, options: CloseOptions = {}): Promise<Closed> {
  const { host, repoPath } = context;
  if (!options.stopAgents && !hasWorkSession(host, seen)) await refuseBusySession(context, seen);
  if (options.stopAgents && liveRunsOf(host, seen).length > 0) {
    // An agent is not stopped for a close that would be refused anyway. A resolver's edits are no reason to refuse,
    // since stopping it rolls them back.
    if (!seen.rewrite) await checkClose(context, seen, options);
    await stopRuns(context, seen, liveRunsOf(host, seen));
  }
  return await withTask(host, seen, async (task) => {
    await recoverRewrite(context, task);
    undoClosing(host, task);
    // A run may have been launched since the others were stopped.
    refuseLiveRun(context, task);
    let inspection = await checkClose(context, task, options);
    if (await tearDown(context, task, { skipScript: options.skipTeardown })) {
      inspection = await checkClose(context, task, options);
    }
    const { worktree, record, blockers } = inspection;
    const trashed = blockers.length === 0
      ? []
      : await saveToTrash(host, { repoPath, worktree, record, branch: task.branch, skipsLarge: true })
        .catch((error) => {
          throw new PabloError(
            `Cannot close "${task.branch}": its work could not be saved first. ${messageOf(error)}`,
            {
              hint: "Nothing was removed. Mend the cause and try again.",
            },
          );
        });
    const savedNotes = trashed.map((saved) => recoveryNote(context, task, saved));
    const notes = await removeTask(context, task, inspection, trashed).catch((error) => {
      // Git may have deleted some of the files before it gave up.
      savedNotes.forEach((note) => host.warn(note));
      throw error;
    });
    return { notes: [...savedNotes, ...notes, `To bring the task back: ${restoreCommand(task)}`] };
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
  if (task.restored?.was_merged) return keep("you restored it");
  if (task.teardown_failure && context.project.teardown_script) return keep(task.teardown_failure);
  if (hasWorkSession(host, task)) return keep(SESSION_IS_OPEN);
  // The poll has just asked the backend, once for all of its tasks.
  if (task.session_busy_at) return keep("a session is still at work in its worktree");
  try {
    undoClosing(host, task);
    let inspection = await inspectForClose(context, task, mergedHead);
    if (inspection.blockers.length === 0 && await tearDown(context, task)) {
      inspection = await inspectForClose(context, task, mergedHead);
    }
    if (inspection.blockers.length > 0) return keep(summariseBlockers(inspection.blockers));
    (await removeTask(context, task, inspection)).forEach(host.warn);
    return null;
  } catch (error) {
    if (error instanceof CloseRefusedError) return keep(error.reason);
    keep(`closing failed: ${summaryOf(error)}`);
    throw error;
  }
}

function refuseLiveRun({ host }: ProjectContext, task: Task): void {
  const [live] = liveRunsOf(host, task);
  if (!live) return;
  throw new PabloError(`Cannot close "${task.branch}": ${live.agent} is ${live.status}`, {
    hint: "Wait for it, or add --yes to stop it.",
  });
}
