import { dirname, join, resolve } from "node:path";
import { listFolder, pathExists, readText, realPath, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

/**
 * `git worktree prune` for one folder that is gone, or has lost its `.git`. Git's own would also drop the index and the
 * HEAD of a worktree that was moved by hand or lies on an unplugged disk, and `git worktree repair` could not mend that.
 */
export async function forgetWorktree(host: Host, repoPath: string, folder: string): Promise<void> {
  if (pathExists(join(folder, ".git"))) return;
  const records = await git(host, repoPath, ["rev-parse", "--path-format=absolute", "--git-path", "worktrees"]);
  for (const record of listFolder(records).map(({ name }) => join(records, name))) {
    const link = readText(join(record, "gitdir"))?.trimEnd();
    const isTheOne = link && [folder, realPath(folder)].includes(dirname(resolve(record, link)));
    if (isTheOne && !pathExists(join(record, "locked"))) removePath(record);
  }
}
