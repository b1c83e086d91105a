import { gitEntries } from "../../git/git.ts";
import { type Commit, commitsLeftOut } from "../../git/left_out.ts";
import type { Host } from "../../platform/host.ts";
import type { Rewrite } from "../task.ts";

export interface DroppedWork {
  /** The commits of the branch, or of its remote copy, that the rewrite left out. */
  commits: Commit[];
  /** Those whose change is gone from a file that no other side touched: no conflict can explain that. */
  lost: Commit[];
}

/** What a skip, or taking one side whole, has cost. A commit that the target already contains rightly goes. */
export async function droppedWork(host: Host, worktree: string, rewrite: Rewrite, head: string): Promise<DroppedWork> {
  const files = async (command: string, ...range: string[]): Promise<Set<string>> => {
    const names = [
      "-z",
      "--name-only",
      "--no-renames",
      ...(command === "log" ? ["--no-show-signature", "--format="] : []),
    ];
    return new Set(await gitEntries(host, worktree, [command, ...names, ...range, "--"]));
  };
  const sides = [...new Set([rewrite.old_sha, rewrite.remote_sha])].filter((sha) => sha !== null);
  const excused = rewrite.superseded_sha ? [rewrite.superseded_sha] : [];
  const work: DroppedWork = { commits: [], lost: [] };
  for (const side of sides) {
    const commits = (await commitsLeftOut(host, worktree, { head, side, excused }))
      .filter(({ sha }) => !work.commits.some((known) => known.sha === sha));
    if (commits.length === 0) continue;
    const touchedByOthers = await files("log", rewrite.target_sha, ...sides, "--not", side);
    const unexplained = (await files("diff", side, head)).difference(touchedByOthers);
    for (const commit of commits) {
      work.commits.push(commit);
      if (!unexplained.isDisjointFrom(await files("log", "-1", commit.sha))) work.lost.push(commit);
    }
  }
  return work;
}
