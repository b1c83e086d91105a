import { dirname, join } from "node:path";
import { git, gitEntries, runGit } from "../../git/git.ts";
import { shortSha } from "../../git/history.ts";
import { commitOf } from "../../git/refs.ts";
import { removeFiles } from "../../git/repair_checkout.ts";
import { checkOutSaved } from "../../git/trash_ref.ts";
import { timestamp } from "../../platform/clock.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import { isDirectory, isSymlink, pathExists, targetExists } from "../../platform/files.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { nameWorkspaceLater } from "../agents/name_workspace.ts";
import { type ClosedTask, listClosedTasks, saveClosedTask, TRASH_DAYS } from "../closed_tasks.ts";
import type { ProjectContext } from "../project_context.ts";
import { createWorktree, lockStarts, recoverInterruptedStart } from "../start/create_worktree.ts";
import { openTask } from "../start/open_task.ts";
import type { Task } from "../task.ts";
import { lockTask, readTask } from "../task_store.ts";
import { leftInTrashNote, nameFiles, restoreCommand } from "./notes.ts";
import { undoClosing } from "./remove_task.ts";
import { moveOutOfTrash, trashFolderOf } from "./trash_files.ts";

export interface Restored {
  task: Task;
  /** What came back. What did not is a warning. */
  notes: string[];
  /** False when some of the saved work or files did not come back. */
  isWhole: boolean;
}

/**
 * Brings back a closed task, from its latest close unless `closeId` names another. It overwrites nothing and launches
 * nothing. Run again, it brings back the files that had to stay in the trash.
 */
export async function restoreTask(context: ProjectContext, branch: string, closeId?: string): Promise<Restored> {
  const { host, project } = context;
  const id = { project: project.name, branch };
  using _starting = await lockStarts(context);
  await recoverInterruptedStart(context);
  using _task = await lockTask(host, id);
  const open = readTask(host, id);
  if (open && undoClosing(host, open)) {
    return { task: open, notes: ["Put back the files of a close that was interrupted."], isWhole: true };
  }
  const closes = listClosedTasks(host, id);
  const wanted = closeId ?? open?.restored?.from;
  const closed = closes.find((close) => wanted === undefined || close.id === wanted);
  const hasFilesLeft = closed && open?.restored?.from === closed.id && pathExists(trashFolderOf(host, id, closed.id));
  if (open && !hasFilesLeft) {
    throw new PabloError(`Cannot restore "${branch}": an open task has that branch`, {
      hint: "Nothing was changed. Close that task first, and then name the earlier close with --from.",
    });
  }
  if (!closed) {
    throw new PabloError(`Cannot restore "${branch}": it has no close${closeId ? ` "${closeId}"` : " on record"}`, {
      hint: closes.length > 0 ? `Give --from one of: ${closes.map(({ id }) => id).join(", ")}` : undefined,
    });
  }

  const gaps: string[] = [];
  const task = open ?? await reopen(context, closed, gaps);
  const notes = restoreFiles(context, task, closed, gaps);
  saveClosedTask(host, { ...closed, restored_at: timestamp(host.now()) });
  if (!open) nameWorkspaceLater(context, task);
  gaps.forEach((gap) => host.warn(gap));
  if (task.merged) notes.push("Its pull request is merged, so it stays until you close it again.");
  if (project.startup_script) {
    const command = shellQuote("pablo", "task:relaunch", "--only=startup-script", "--project", project.name, branch);
    notes.push(`To rebuild the rest:\n  ${command}`);
  }
  for (const other of closes.filter((close) => close !== closed && !close.restored_at)) {
    notes.push(
      `It was also closed at ${other.closed_at}. To have that one instead, close it and run:\n  ${
        restoreCommand(id, other.id)
      }`,
    );
  }
  return { task, notes, isWhole: gaps.length === 0 };
}

async function reopen(context: ProjectContext, closed: ClosedTask, gaps: string[]): Promise<Task> {
  const { host, repoPath } = context;
  const { task: record } = closed;
  const { branch } = record;
  const local = await commitOf(host, repoPath, `refs/heads/${branch}`);
  const tip = await findTip(context, closed);
  if (local && local !== tip) {
    throw new PabloError(`Cannot restore "${branch}": a branch of that name exists, at another commit`, {
      hint: "Nothing was changed. Rename it with git branch -m, or make it a task with pablo task:attach.",
    });
  }
  // Its old place may be on a disk that is not mounted, or on another machine.
  const oldPath = isDirectory(dirname(record.worktree_path)) ? record.worktree_path : undefined;
  return await createWorktree(
    context,
    { verb: "restore", branch, start: { sha: tip }, path: oldPath },
    async (path) => {
      for (const [key, value] of local ? [] : closed.branch_settings) {
        await git(host, repoPath, ["config", "--replace-all", "--", `branch.${branch}.${key}`, value]);
      }
      await restoreSavedWork(context, closed, path, gaps);
      return openTask(host, {
        ...record,
        worktree_path: path,
        close_blocked: undefined,
        rewrite: undefined,
        session_busy_at: undefined,
        cached: record.cached && { ...record.cached, sessions: undefined },
        restored: { from: closed.id, at: timestamp(host.now()), was_merged: record.merged },
      });
    },
  );
}

/** No ref keeps a merged branch, and a backup holds no commits, so they may have to be fetched. */
async function findTip(context: ProjectContext, { tip, task }: ClosedTask): Promise<string> {
  const { host, project, repoPath } = context;
  const isHere = async (): Promise<boolean> => tip !== null && await commitOf(host, repoPath, tip) !== null;
  if (tip && !await isHere()) {
    const ref = task.pr_number === null ? `refs/heads/${task.branch}` : (await context.forge()).headRef(task.pr_number);
    await runGit(host, repoPath, ["fetch", "--quiet", "--", project.repo.primary_remote, ref]);
  }
  if (tip && await isHere()) return tip;
  const cause = tip ? `its commit ${shortSha(tip)} is not here, and could not be fetched` : "it had no branch left";
  throw new PabloError(`Cannot restore "${task.branch}": ${cause}`, {
    hint: `Start it anew. For ${TRASH_DAYS} days, any files of it are in ${trashFolderOf(context.host, task, "")}.`,
  });
}

async function restoreSavedWork(
  { host, repoPath }: ProjectContext,
  { saved, tip, files, task, id }: ClosedTask,
  worktree: string,
  gaps: string[],
): Promise<void> {
  // A nested repository was moved as well, and comes back whole with the files.
  for (const { ref, path } of saved.filter(({ path }) => !files.some((file) => `${path}/`.startsWith(file)))) {
    const sha = await commitOf(host, repoPath, ref);
    const folder = join(worktree, path);
    if (sha === null) gaps.push(`${ref} is no longer in the trash, so any uncommitted work in it did not come back`);
    else if (path === "") {
      const isDetached = sha !== tip && await checkOutSaved(host, folder, sha);
      if (isDetached) host.warn("The saved work was not on the task's branch, so HEAD is detached where it was");
      // Git's version of a file makes way for the original, where that was moved to the trash as well.
      const written = new Set(await gitEntries(host, folder, ["ls-tree", "-r", "-z", "--name-only", sha]));
      const trash = trashFolderOf(host, task, id);
      removeFiles(folder, files.filter((file) => written.has(file) && pathExists(join(trash, file))));
    } else {
      try {
        if (!pathExists(join(folder, ".git"))) throw new PabloError("it is not checked out");
        // Under the same name, since it also holds the submodule's branches and stashes.
        await git(host, folder, ["fetch", "--quiet", "--no-tags", "--", repoPath, `${ref}:${ref}`]);
        await checkOutSaved(host, folder, sha);
      } catch (error) {
        gaps.push(`The work in "${path}" stays in ${ref}: ${summaryOf(error)}`);
      }
    }
  }
}

function restoreFiles({ host }: ProjectContext, task: Task, closed: ClosedTask, gaps: string[]): string[] {
  const { id, files } = closed;
  const folder = trashFolderOf(host, task, id);
  if (files.length === 0) return [];
  if (!targetExists(folder)) {
    const missing = files.filter((path) => !pathExists(join(task.worktree_path, path)));
    const cause = isSymlink(folder) ? `${Deno.readLinkSync(folder)} cannot be seen` : "they are no longer in the trash";
    if (missing.length > 0) gaps.push(`These did not come back, since ${cause}: ${nameFiles(missing)}`);
    return [];
  }
  if (!pathExists(join(task.worktree_path, ".git"))) {
    throw new PabloError(`Cannot restore the files of "${task.branch}": its worktree is missing`);
  }
  const left = moveOutOfTrash(folder, task.worktree_path);
  if (left.length > 0) gaps.push(`${leftInTrashNote(folder, left)}. Move those away and restore again to get them`);
  const back = files.filter((path) => !left.includes(path));
  return back.length > 0 ? [`Moved back from the trash: ${nameFiles(back)}`] : [];
}
