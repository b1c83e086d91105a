import { join } from "node:path";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { complaintOf } from "../platform/program.ts";
import { GitError, runGit } from "./git.ts";
import { gitDirOf, isWorktreeOf } from "./worktree_status.ts";

/** `git worktree add` for an existing branch, at a path that is absent or empty. A failed hook is only a warning. */
export async function addWorktree(host: Host, repoPath: string, path: string, branch: string): Promise<void> {
  const result = await runGit(host, repoPath, ["worktree", "add", "--quiet", "--", path, branch]);
  if (result.code === 0) return;
  // Git removes a worktree whose checkout failed, and unlocks a whole one before it runs the hook.
  const isWhole = await isWorktreeOf(host, path, repoPath) && !pathExists(join(await gitDirOf(host, path), "locked"));
  if (!isWhole) throw new GitError("worktree", result);
  host.warn(`The post-checkout hook failed in "${path}", which is checked out all the same: ${complaintOf(result)}`);
}
