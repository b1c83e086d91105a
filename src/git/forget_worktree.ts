import { dirname, join, resolve } from "node:path";
import { listFolder, pathExists, readText, realPath, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

/** Where git keeps the HEAD, the index and the lock of the worktree at that path, even when the path cannot be seen. */
export async function worktreeRecordOf(host: Host, repoPath: string, folder: string): Promise<string | null> {
  const records = await git(host, repoPath, ["rev-parse", "--path-format=absolute", "--git-path", "worktrees"]);
  return listFolder(records).map(({ name }) => join(records, name)).find((record) => {
    const link = readText(join(record, "gitdir"))?.trimEnd();
    return link && [folder, realPath(folder)].includes(dirname(resolve(record, link)));
  }) ?? null;
}

/**
 * `git worktree prune` for one folder that is gone, or has lost its `.git`. Git's own would also drop the index and the
 * HEAD of a worktree that was moved by hand or lies on an unplugged disk, and `git worktree repair` could not mend that.
 */
export async function forgetWorktree(host: Host, repoPath: string, folder: string): Promise<void> {
  if (pathExists(join(folder, ".git"))) return;
  const record = await worktreeRecordOf(host, repoPath, folder);
  if (record && !pathExists(join(record, "locked"))) removePath(record);
}
