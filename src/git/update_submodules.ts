import { join } from "node:path";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

/** Checks out the submodule commits that HEAD records. Without `init`, one that was never checked out is left so. */
export async function updateSubmodules(host: Host, worktree: string, { init = true } = {}): Promise<void> {
  if (!pathExists(join(worktree, ".gitmodules"))) return;
  await git(host, worktree, ["submodule", "--quiet", "update", ...(init ? ["--init"] : []), "--recursive"]);
}
