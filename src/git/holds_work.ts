import type { Host } from "../platform/host.ts";
import { git, gitLines, tryGit } from "./git.ts";

const SCRATCH_IDENTITY = ["-c", "user.name=PABLO", "-c", "user.email=pablo@localhost"];

/**
 * Whether `holder` has the changes of `tip` under other commit ids, as after a squash or a rebase. False for a tip
 * that changes nothing, which includes an ancestor of `holder`.
 */
export async function holdsWork(host: Host, cwd: string, holder: string, tip: string): Promise<boolean> {
  const base = await tryGit(host, cwd, ["merge-base", holder, tip]);
  if (!base) return false;
  const trees = [base, tip, holder].map((commit) => `${commit}^{tree}`);
  const [baseTree, tipTree = "", holderTree] = await gitLines(host, cwd, ["rev-parse", ...trees]);
  if (baseTree === tipTree) return false;
  // Git can tell from 2.38 on.
  const merged = await tryGit(host, cwd, ["merge-tree", "--write-tree", holder, tip]);
  if (merged !== null) return merged === holderTree;

  // A conflict may only mean that the same lines have changed again since the work was merged.
  const isReplayed = async (commit: string): Promise<boolean> =>
    await git(host, cwd, ["rev-list", "--cherry-pick", "--right-only", `${holder}...${commit}`, "--"]) === "";
  const squash = ["commit-tree", "--no-gpg-sign", "-m", "Squashed", "-p", base, tipTree];
  return await isReplayed(tip) || await isReplayed(await git(host, cwd, [...SCRATCH_IDENTITY, ...squash]));
}
