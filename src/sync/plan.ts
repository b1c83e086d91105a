import { git, gitLines, tryGit } from "../git/git.ts";
import { commitsBeyond, isAncestor, reflogOf, shortSha } from "../git/history.ts";
import { commitsLeftOut, nameCommits } from "../git/left_out.ts";
import { leasePushArguments } from "../git/push_with_lease.ts";
import { commitOf } from "../git/refs.ts";
import type { Host } from "../platform/host.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { findTarget, type Stack, supersededBase, type Target } from "./target.ts";

/** One rebase or merge. It names commits, not refs, so that a fetch in the meantime changes nothing. */
export interface Step {
  kind: "rebase" | "merge";
  commit: string;
  args: string[];
  description: string;
}

export interface SyncPlan {
  tip: string;
  target: Target;
  remote: string;
  /** The tip of the remote copy; null when the branch was never pushed. */
  copy: string | null;
  behind: number;
  ahead: number;
  /** What to tell the user when the branch was rewritten and not pushed. Then there are no steps. */
  localRewrite: string | null;
  /** Set when a merge stands in for the project's rebase. */
  whyMerge: string | null;
  /** The last commit of a squashed or rewritten parent, whose commits are left behind on purpose. */
  superseded: string | null;
  steps: Step[];
}

/** Works out what a sync of the task would do. It changes nothing. */
export async function planSync(context: ProjectContext, task: Task, remote: string, stack: Stack): Promise<SyncPlan> {
  const { host, project } = context;
  const { branch, worktree_path: worktree } = task;
  const target = await findTarget(context, task, stack);
  const tip = await git(host, worktree, ["rev-parse", "HEAD"]);
  const copy = await commitOf(host, worktree, `refs/remotes/${remote}/${branch}`);
  const counts = await git(host, worktree, ["rev-list", "--count", "--left-right", `${target.sha}...${tip}`]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  const plan: SyncPlan = {
    tip,
    target,
    remote,
    copy,
    behind,
    ahead,
    localRewrite: null,
    whyMerge: null,
    superseded: null,
    steps: [],
  };

  const news = copy && copy !== tip && !await isAncestor(host, worktree, copy, tip) ? copy : null;
  const localRewrite = news && await describeLocalRewrite(host, task, plan, news);
  if (localRewrite || (!news && behind === 0)) return { ...plan, localRewrite };

  const tips = news ? [tip, news] : [tip];
  const keptMerge = project.sync.strategy === "rebase" ? await editedMerge(host, worktree, tips, target) : null;
  const kind = keptMerge ? "merge" : project.sync.strategy;
  const stepOnto = (commit: string, name: string, base: string | null = null): Step =>
    kind === "merge"
      ? {
        kind,
        commit,
        args: [kind, "--no-edit", "-m", `Merge ${name} into ${branch}`, commit],
        description: `merge ${name}`,
      }
      : {
        kind,
        commit,
        args: base ? [kind, "--onto", commit, base] : [kind, commit],
        description: `rebase ${base ? `the commits after ${shortSha(base)} ` : ""}onto ${name}`,
      };
  const steps = news ? [stepOnto(news, `${remote}/${branch}`)] : [];
  const hasTargetThen = news &&
    ((kind === "merge" && behind === 0) || await isAncestor(host, worktree, target.sha, news));
  if (!hasTargetThen) {
    if (kind === "rebase" && behind > 0) plan.superseded = await supersededBase(context, task, { target, stack, tips });
    steps.push(stepOnto(target.sha, target.name, plan.superseded));
  }
  const whyMerge = keptMerge && `a rebase would drop the edits made in merge commit ${shortSha(keptMerge)}`;
  return { ...plan, steps, whyMerge };
}

/**
 * The remote copy holds a commit that was once the branch's tip and is no longer part of it. Taking the copy in would
 * bring back what the user amended, dropped or undid.
 */
async function describeLocalRewrite(host: Host, task: Task, plan: SyncPlan, copy: string): Promise<string | null> {
  const { branch, worktree_path: worktree } = task;
  const formerTips = new Set((await reflogOf(host, worktree, `refs/heads/${branch}`)).map(({ sha }) => sha));
  const onlyThere = await commitsBeyond(host, worktree, copy, [plan.tip, plan.target.sha]);
  const former = onlyThere.find((sha) => formerTips.has(sha));
  if (!former) return null;
  const name = `${plan.remote}/${branch}`;
  if (former !== copy) {
    return `rewritten here, while ${name} has gained commits: bring ${shortSha(former)}..${shortSha(copy)} in by hand`;
  }
  const push = shellQuote("git", ...leasePushArguments(plan.remote, branch));
  const take = shellQuote("git", "reset", "--keep", name);
  // After an undo or a roll-back, those may be a collaborator's.
  const dropped = await commitsLeftOut(host, worktree, { head: plan.tip, side: copy, excused: [plan.target.sha] });
  const warning = dropped.length > 0 ? ` Only ${name} has ${nameCommits(dropped)}.` : "";
  return `rewritten here and not pushed.${warning} Replace ${name} with: ${push} (or return to it with: ${take})`;
}

/** A merge commit that holds work of its own, such as resolved conflicts. A rebase leaves merge commits out. */
async function editedMerge(host: Host, worktree: string, tips: string[], target: Target): Promise<string | null> {
  const merges = await gitLines(host, worktree, ["rev-list", "--merges", ...tips, "--not", target.sha, "--"]);
  for (const merge of merges) {
    const show = ["show", "--remerge-diff", "--no-ext-diff", "--no-show-signature", "--format=", merge];
    // Git before 2.36 cannot tell, and then every merge is kept.
    if ((await tryGit(host, worktree, show))?.trim() !== "") return merge;
  }
  return null;
}
