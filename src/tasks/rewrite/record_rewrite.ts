import { git } from "../../git/git.ts";
import { reflogOf } from "../../git/history.ts";
import { backupRef } from "../../git/trash_ref.ts";
import type { Host } from "../../platform/host.ts";
import type { Rewrite, Task } from "../task.ts";
import { saveTask } from "../task_store.ts";

/** Keeps the old tip and notes the rewrite on the task, before git touches the branch. The caller holds the lock. */
export async function beginRewrite(host: Host, task: Task, rewrite: Rewrite): Promise<void> {
  await keepBackup(host, task, rewrite.old_sha);
  const [newest] = await reflogOf(host, task.worktree_path, "HEAD");
  rewrite.began_after = newest?.text ?? "";
  task.rewrite = rewrite;
  saveTask(host, task);
}

/** The ref has a reflog, so that the tips saved by earlier syncs can still be found. */
export async function keepBackup(host: Host, task: Task, sha: string): Promise<void> {
  await git(host, task.worktree_path, ["update-ref", "--create-reflog", backupRef(task.branch), sha]);
}

export function completeRewrite(host: Host, task: Task, rewrite: Rewrite, newSha: string): void {
  const oldBase = { old_base_branch: task.base_branch, old_base_sha: task.base_sha };
  task.last_sync = { old_sha: rewrite.old_sha, new_sha: newSha, ...oldBase };
  task.base_branch = rewrite.target_branch;
  task.base_sha = rewrite.target_sha;
  forgetRewrite(host, task);
}

export function forgetRewrite(host: Host, task: Task): void {
  delete task.rewrite;
  saveTask(host, task);
}
