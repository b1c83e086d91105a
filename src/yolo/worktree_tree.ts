import { join } from "node:path";
import { git, gitEntries } from "../git/git.ts";
import { gitDirOf } from "../git/worktree_status.ts";
import { removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { plainGit } from "./plain_git.ts";

/** The tree that committing every file would give. The index stays as it is, and git does not enter submodules. */
export async function worktreeTree(caller: Host, worktree: string): Promise<string> {
  const host = await plainGit(caller, worktree);
  const entries = await gitEntries(host, worktree, ["ls-tree", "-r", "-z", "HEAD"]);
  const submodules = entries.flatMap((entry) => entry.match(/^160000 [^\t]+\t(.+)$/s)?.[1] ?? []);
  const env = { GIT_INDEX_FILE: join(await gitDirOf(host, worktree), `pablo-index-${crypto.randomUUID()}`) };
  try {
    await git(host, worktree, ["read-tree", "HEAD"], { env });
    const others = submodules.map((path) => `:(exclude,literal)${path}`);
    await git(host, worktree, ["add", "--all", "--", ".", ...others], { env });
    return await git(host, worktree, ["write-tree"], { env });
  } finally {
    removePath(env.GIT_INDEX_FILE);
  }
}
