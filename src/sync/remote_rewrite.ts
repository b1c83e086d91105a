import { vanishedCopyOf } from "../git/fetch_remote.ts";
import { isFollowed, refspecsOf } from "../git/followed_branches.ts";
import { gitLines, tryGit } from "../git/git.ts";
import { commitsBeyond, formerTipsOf, isOwnPush, reflogOf, shortSha, timeOf } from "../git/history.ts";
import { type Commit, commitsLeftOut, nameCommits } from "../git/left_out.ts";
import { leasePushArguments } from "../git/push_with_lease.ts";
import { commitOf } from "../git/refs.ts";
import type { Host } from "../platform/host.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import type { Target } from "../tasks/find_target.ts";
import type { Task } from "../tasks/task.ts";

interface BranchPosition {
  tip: string;
  target: Target;
  /** Where the branch is pushed. */
  remote: string;
}

/** Says which of the branch's commits somebody took out of its remote copy, if a sync would push them back. */
export async function describeWithdrawal(
  host: Host,
  task: Task,
  { tip, target, remote }: BranchPosition,
  { copy, kind }: { copy: string; kind: "rebase" | "merge" },
): Promise<string | null> {
  const { branch, worktree_path: worktree } = task;
  const name = `${remote}/${branch}`;
  const history = await formerTipsOf(host, worktree, `refs/remotes/${name}`);
  // Only tips since this clone's last push count. With that push the user settled any earlier removal.
  const lastPush = history.findIndex(isOwnPush);
  const formerTips = (lastPush < 0 ? history : history.slice(0, lastPush + 1)).map(({ sha }) => sha);
  // The forge may have shown a head that this clone never fetched.
  if (lastPush < 0 && task.head_sha && await commitOf(host, worktree, task.head_sha)) formerTips.push(task.head_sha);

  const missingFromCopy = (side: string): Promise<Commit[]> =>
    commitsLeftOut(host, worktree, { head: target.sha, side, excused: [copy] });
  const gone = new Set<string>();
  let former: string | undefined;
  for (const sha of new Set(formerTips).difference(new Set([copy]))) {
    for (const { identity } of await missingFromCopy(sha)) gone.add(identity);
    if (gone.size > 0) former ??= sha;
  }
  if (!former) return null;
  // A rebase drops the commits that the copy has under other ids. A merge would bring them back.
  const range = kind === "rebase" ? ["--cherry-pick", "--right-only", `${copy}...${tip}`] : [tip];
  const returning = new Set(await gitLines(host, worktree, ["rev-list", ...range, "--"]));
  const withdrawn = (await missingFromCopy(tip)).filter(({ sha, identity }) =>
    returning.has(sha) && gone.has(identity)
  );
  const last = withdrawn.at(-1);
  if (!last) return null;
  const follow = shellQuote("git", "rebase", "--onto", name, shortSha(last.sha));
  const push = shellQuote("git", ...leasePushArguments(remote, branch));
  return `${name} was force-pushed, and no longer has ${nameCommits(withdrawn)}. ` +
    `Follow it with: ${follow} (or, to keep that work, take ${name} in and run: ${push})`;
}

/**
 * A narrow clone has no record of the pushes from before it followed the branch. An older commit that the copy lacks
 * may never have been pushed, or may have been taken out.
 */
export async function describeUnseenPast(
  host: Host,
  { branch, worktree_path: worktree }: Task,
  { tip, target, remote }: BranchPosition,
  copy: string,
): Promise<string | null> {
  if (isFollowed(await refspecsOf(host, worktree, remote), remote, "*")) return null;
  const name = `${remote}/${branch}`;
  const history = await reflogOf(host, worktree, `refs/remotes/${name}`);
  const first = history.at(-1);
  if (!first || history.some(isOwnPush)) return null;
  const missing = await commitsLeftOut(host, worktree, { head: copy, side: tip, excused: [target.sha] });
  const doubtful = missing.filter(({ time }) => time < timeOf(first));
  const last = doubtful.at(-1);
  if (!last) return null;
  const follow = shellQuote("git", "rebase", "--onto", name, shortSha(last.sha));
  const push = shellQuote("git", ...leasePushArguments(remote, branch));
  return `${name} lacks ${nameCommits(doubtful)}, and this clone did not follow the branch then, ` +
    `so it cannot tell whether someone took that out. ` +
    `If so, follow it with: ${follow} (or, to keep that work, take ${name} in and run: ${push})`;
}

/** Says why a branch without a remote copy is not simply one that was never pushed. Rewriting it would part the two. */
export async function describeLostCopy(
  host: Host,
  task: Task,
  { tip, target, remote }: BranchPosition,
): Promise<string | null> {
  const { branch, worktree_path: worktree } = task;
  const push = shellQuote("git", "push", "-u", remote, branch);
  const vanished = await vanishedCopyOf(host, worktree, branch);
  const upstream = (await tryGit(host, worktree, ["config", `branch.${branch}.merge`]))?.replace("refs/heads/", "");
  if (vanished || upstream === branch) {
    const namesakes = ["for-each-ref", "--format=%(refname:lstrip=2)", "--contains", vanished ?? tip];
    const holders = await tryGit(host, worktree, [...namesakes, `refs/remotes/${remote}/`]);
    const [holder] = holders?.split("\n").filter((name) => ![target.name, `${remote}/HEAD`].includes(name)) ?? [];
    return `${remote} no longer has this branch${holder ? `; its commits are on ${holder}` : ""}. ` +
      `Close the task, or push it again with: ${push}`;
  }
  if (task.pr_number !== null) {
    return `pull request #${task.pr_number} is open, but ${remote} does not have this branch. ` +
      `Name the remote that does with: ${shellQuote("git", "config", `branch.${branch}.pushRemote`)} <remote>`;
  }
  if (!upstream || [target.branch, task.base_branch].includes(upstream)) return null;
  const pushedAs = await commitOf(host, worktree, `${branch}@{upstream}`);
  const countBeyond = async (other: string | null): Promise<number> =>
    (await commitsBeyond(host, worktree, tip, [target.sha, other])).length;
  if (!pushedAs || await countBeyond(pushedAs) === await countBeyond(null)) return null;
  return `it tracks "${upstream}", which has its commits, and a sync pushes only under the branch's own name. ` +
    `Push it with: ${push} (or keep it local with: git branch --unset-upstream)`;
}
