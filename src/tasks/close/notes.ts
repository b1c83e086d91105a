// What a close and a restore tell the user. A note's second line is a command to run.
import { basename } from "node:path";
import type { TrashRef } from "../../git/trash_ref.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { abridged } from "../../platform/wording.ts";
import { listClosedTasks, TRASH_DAYS } from "../closed_tasks.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Closing, Task } from "../task.ts";
import type { TaskId } from "../task_store.ts";
import { trashFolderOf } from "./trash_files.ts";

const NAMED_FILES = 20;

export function nameFiles(paths: readonly string[]): string {
  return printable(abridged(paths, NAMED_FILES));
}

export function movedNote(host: Host, task: TaskId, { id, files }: Closing): string {
  return `Moved the ignored files of "${task.branch}" to ${
    trashFolderOf(host, task, id)
  }, kept for ${TRASH_DAYS} days: ` +
    nameFiles(files);
}

export function leftInTrashNote(folder: string, paths: readonly string[]): string {
  return `Left in ${folder}, since the worktree has files of the same name: ${nameFiles(paths)}`;
}

export function restoreCommand({ project, branch }: TaskId, closeId?: string): string {
  return shellQuote("pablo", "task:restore", branch, "--project", project, ...closeId ? ["--from", closeId] : []);
}

/** Checks the saved work out beside the worktree, in a folder that no other close of the branch has named. */
export function recoveryNote({ host, repoPath }: ProjectContext, task: Task, { ref, path }: TrashRef): string {
  const plain = `${task.worktree_path}-recovered${path && `-${path.replaceAll("/", "-")}`}`;
  const { project, branch } = task;
  const isFree = !pathExists(plain) && listClosedTasks(host, { project, branch }).length === 0;
  const folder = isFree ? plain : `${plain}-${basename(ref)}`;
  const what = path ? `"${path}"` : "the commits and uncommitted files";
  return `Saved ${what} as ${ref}, kept for ${TRASH_DAYS} days. To look at that work:\n` +
    `  ${shellQuote("git", "-C", repoPath, "worktree", "add", "--detach", folder, ref)}`;
}
