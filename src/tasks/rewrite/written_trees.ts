import { runGit, tryGit } from "../../git/git.ts";
import type { Host } from "../../platform/host.ts";
import type { Rewrite } from "../task.ts";

/** The commits and trees whose files git may have been writing when the rewrite, or its roll-back, stopped. */
export async function writtenTrees(host: Host, worktree: string, rewrite: Rewrite): Promise<string[]> {
  const incoming = [rewrite.target_sha, rewrite.remote_sha].filter((sha) => sha !== null);
  const trees = [rewrite.old_sha, ...incoming];
  // AUTO_MERGE holds the files of the last step as git wrote them, with their conflict markers.
  for (const name of ["REBASE_HEAD", "AUTO_MERGE"]) {
    trees.push(await tryGit(host, worktree, ["rev-parse", "--verify", "--quiet", `${name}^{tree}`]) ?? "");
  }
  for (const commit of rewrite.strategy === "merge" ? incoming : []) {
    const { stdout } = await runGit(host, worktree, ["merge-tree", "--write-tree", "HEAD", commit]);
    trees.push(stdout.match(/^[0-9a-f]{40,}$/m)?.[0] ?? "");
  }
  return trees.filter(Boolean);
}
