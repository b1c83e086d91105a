import { join } from "node:path";
import { logEvent } from "../../analytics/log_event.ts";
import { forgetWorktree } from "../../git/forget_worktree.ts";
import { unfollowBranch } from "../../git/followed_branches.ts";
import { git, runGit, tryGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { backupRef, saveToTrash, type TrashRef } from "../../git/trash_ref.ts";
import { gitDirOf, innerRepositories } from "../../git/worktree_status.ts";
import { compactTimestamp, secondsBetween, timestamp } from "../../platform/clock.ts";
import { messageOf, PabloError, summaryOf } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { complaintOf } from "../../platform/program.ts";
import { readClosedTask, saveClosedTask } from "../closed_tasks.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Closing, Task } from "../task.ts";
import { deleteTask, saveTask } from "../task_store.ts";
import type { Inspection } from "./blockers.ts";
import { leftInTrashNote, movedNote } from "./notes.ts";
import { moveOutOfTrash, moveToTrash, trashFolderOf } from "./trash_files.ts";
import { findUserFiles } from "./user_files.ts";

/**
 * Removes the worktree and the branch of a task that has been cleared for it, and files its record among the closed.
 * `saved` holds what is discarded. Returns notes for the user.
 */
export async function removeTask(
  context: ProjectContext,
  task: Task,
  inspection: Inspection,
  saved: TrashRef[] = [],
): Promise<string[]> {
  const { host } = context;
  // A plan is already there only if a close was killed after it removed the worktree. It is kept, since the worktree
  // can no longer be inspected.
  const closing = task.closing ??= await planClosing(context, task, inspection, saved);
  saveTask(host, task);
  const notes = [
    ...await removeWorktree(context, task, inspection, closing),
    ...await removeBranch(context, task, inspection),
  ];
  // A restore is logged as an opening of its own.
  const openedAt = task.restored?.at ?? task.created_at;
  const closedAt = timestamp(host.now());
  saveClosedTask(host, { ...closing, closed_at: closedAt, task: { ...task, closing: undefined } });
  logEvent(host, {
    project: task.project,
    type: "task_closed",
    branch: task.branch,
    opened_at: openedAt,
    closed_at: closedAt,
    final_state: task.state,
    merged: task.merged,
    pr_number: task.pr_number,
    agent_runs: Object.fromEntries(Object.entries(task.agent_launches).map(([name, { attempts }]) => [name, attempts])),
    duration_s: Math.round(secondsBetween(openedAt, host.now())),
  });
  deleteTask(host, task);
  return [...closing.files.length > 0 ? [movedNote(host, task, closing)] : [], ...notes];
}

/** Puts back the files of a close that failed or was killed, if the worktree still stands. The caller holds the lock. */
export function undoClosing(host: Host, task: Task): boolean {
  if (!task.closing || !pathExists(join(task.worktree_path, ".git"))) return false;
  const folder = trashFolderOf(host, task, task.closing.id);
  const left = moveOutOfTrash(folder, task.worktree_path);
  if (left.length > 0) host.warn(leftInTrashNote(folder, left));
  task.closing = undefined;
  saveTask(host, task);
  return true;
}

async function planClosing(
  context: ProjectContext,
  task: Task,
  { tip, worktree }: Inspection,
  saved: TrashRef[],
): Promise<Closing> {
  const { host, repoPath } = context;
  const time = compactTimestamp(host.now());
  let id = time;
  for (let number = 2; readClosedTask(host, task, id) || pathExists(trashFolderOf(host, task, id)); number++) {
    id = `${time}-${number}`;
  }
  // Git deletes these with the branch, and they say where it is pushed.
  const settings = await tryGit(host, repoPath, ["config", "--local", "--null", "--get-regexp", "^branch\\."]) ?? "";
  const section = `branch.${task.branch}.`;
  const branchSettings = settings.split("\0").flatMap((entry): [string, string][] => {
    const [, key, value = ""] = entry.startsWith(section) && entry.slice(section.length).match(/^([\w-]+)\n(.*)/s) ||
      [];
    return key ? [[key, value]] : [];
  });
  const files = worktree ? await findUserFiles(context, task, saved.length > 0) : [];
  return { id, tip, saved, files, branch_settings: branchSettings };
}

async function removeWorktree(
  { host, repoPath }: ProjectContext,
  task: Task,
  inspection: Inspection,
  closing: Closing,
): Promise<string[]> {
  const path = task.worktree_path;
  if (!inspection.worktree) {
    await forgetWorktree(host, repoPath, path);
    return [pathExists(path) ? `Left "${path}" in place: it is no longer a worktree.` : `Found nothing at "${path}".`];
  }
  try {
    // Unforced, git checks once more for changes. It refuses any worktree that has or had submodules, however clean.
    const isForced = inspection.blockers.length > 0 || (await innerRepositories(host, path)).length > 0 ||
      pathExists(join(await gitDirOf(host, path), "modules"));
    moveToTrash(path, closing.files, trashFolderOf(host, task, closing.id));
    await git(host, repoPath, ["worktree", "remove", ...(isForced ? ["--force"] : []), "--", path]);
    return [];
  } catch (error) {
    if (!undoClosing(host, task) && closing.files.length > 0) host.warn(movedNote(host, task, closing));
    throw new PabloError(`Cannot remove the worktree "${path}": ${messageOf(error)}`, {
      hint: "The task and its branch are kept. Mend the cause and run pablo task:close again.",
    });
  }
}

async function removeBranch(
  { host, project, repoPath }: ProjectContext,
  { branch }: Task,
  { tip, isMerged, blockers }: Inspection,
): Promise<string[]> {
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
  // An unmerged task may be restored, and its sync then needs to know what the remote branch used to hold.
  if (isMerged && branch !== project.repo.primary_branch) await unfollowBranch(host, repoPath, branch);
  return [];
}
