import { fetchCommonHistory } from "../git/fetch_remote.ts";
import { git, gitLines, tryGit } from "../git/git.ts";
import { commitsBeyond, isAncestor, reflogOf, shortSha } from "../git/history.ts";
import { holdsWork } from "../git/holds_work.ts";
import { commitsLeftOut, nameCommits } from "../git/left_out.ts";
import { leasePushArguments } from "../git/push_with_lease.ts";
import { commitOf } from "../git/refs.ts";
import type { Host } from "../platform/host.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import type { Stack } from "../tasks/fetch_stacks.ts";
import { findTarget, type Target } from "../tasks/find_target.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { describeLostCopy, describeUnseenPast, describeWithdrawal } from "./remote_rewrite.ts";
import type { SyncReport } from "./report.ts";
import { supersededBase } from "./superseded_base.ts";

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
  /** Set when the branch must be left to the user. Then there are no steps. */
  stop: Pick<SyncReport, "action" | "detail"> | null;
  /** What the user should know of a sync that goes ahead. */
  remarks: string[];
  /** Set when a merge stands in for the project's rebase. */
  whyMerge: string | null;
  /** The last commit of a squashed or rewritten parent, whose commits are left behind on purpose. */
  superseded: string | null;
  steps: Step[];
}

/** Works out what a sync of the task would do. It changes nothing, but may deepen a shallow clone. */
export async function planSync(context: ProjectContext, task: Task, remote: string, stack: Stack): Promise<SyncPlan> {
  const { host, project } = context;
  const { branch, worktree_path: worktree } = task;
  const target = await findTarget(context, task, stack);
  const tip = await git(host, worktree, ["rev-parse", "HEAD"]);
  const copy = await commitOf(host, worktree, `refs/remotes/${remote}/${branch}`);
  const sides = { target: target.sha, tips: copy ? [tip, copy] : [tip] };
  await fetchCommonHistory(host, worktree, project.repo.primary_remote, sides);
  const counts = await git(host, worktree, ["rev-list", "--count", "--left-right", `${target.sha}...${tip}`]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  const plan: SyncPlan = {
    tip,
    target,
    remote,
    copy,
    behind,
    ahead,
    stop: null,
    remarks: target.remark ? [target.remark] : [],
    whyMerge: null,
    superseded: null,
    steps: [],
  };

  const news = copy && copy !== tip && !await isAncestor(host, worktree, copy, tip) ? copy : null;
  const tips = news ? [tip, news] : [tip];
  const mayRebase = project.sync.strategy === "rebase" && (news || behind > 0);
  const keptMerge = mayRebase ? await editedMerge(host, worktree, tips, target) : null;
  const kind = keptMerge ? "merge" : project.sync.strategy;
  const stop = await reasonToStop(host, task, plan, { news, kind });
  if (stop) return { ...plan, stop };

  const isSameBase = target.branch === task.base_branch;
  // If the base was reset to an earlier commit, the branch is not behind it, but still holds the commits that the base
  // dropped.
  const mayBeSuperseded = task.base_sha !== target.sha && (behind > 0 || isSameBase);
  const superseded = mayBeSuperseded ? await supersededBase(context, task, { target, stack, tips }) : null;
  if (superseded && isSameBase) {
    const gone = await commitsLeftOut(host, worktree, { head: target.sha, side: superseded, excused: [] });
    const fate = kind === "rebase" ? "a rebase leaves out" : "a merge keeps";
    if (gone.length > 0) plan.remarks.push(`${fate} ${nameCommits(gone)}, which ${target.name} no longer has`);
  }
  plan.superseded = kind === "rebase" ? superseded : null;
  if (!news && behind === 0 && !plan.superseded) return plan;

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
  const hasTargetThen = news && !plan.superseded &&
    ((kind === "merge" && behind === 0) || await isAncestor(host, worktree, target.sha, news));
  if (!hasTargetThen) steps.push(stepOnto(target.sha, target.name, plan.superseded));
  const whyMerge = keptMerge && `a rebase would drop the edits made in merge commit ${shortSha(keptMerge)}`;
  return { ...plan, steps, whyMerge };
}

async function reasonToStop(
  host: Host,
  task: Task,
  plan: SyncPlan,
  { news, kind }: { news: string | null; kind: Step["kind"] },
): Promise<SyncPlan["stop"]> {
  const { tip, copy, target, behind } = plan;
  if (behind > 0 && await holdsWork(host, task.worktree_path, target.sha, tip)) {
    const isAll = !news || await holdsWork(host, task.worktree_path, target.sha, news);
    if (isAll) return { action: "skipped", detail: `its work is already in ${target.name}, under other commit ids` };
  }
  const remoteRewrite = copy === null
    ? await describeLostCopy(host, task, plan)
    : copy !== tip && await describeWithdrawal(host, task, plan, { copy, kind });
  if (remoteRewrite) return { action: "remote-rewrite", detail: remoteRewrite };
  const localRewrite = news && await describeLocalRewrite(host, task, plan, news);
  if (localRewrite) return { action: "local-rewrite", detail: localRewrite };
  const wouldPush = copy && copy !== tip && (news || behind > 0 || task.base_sha !== target.sha);
  const doubt = wouldPush && await describeUnseenPast(host, task, plan, copy);
  return doubt ? { action: "remote-rewrite", detail: doubt } : null;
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
  // After an undo or a roll-back, the commits that only the remote copy has may be a collaborator's.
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
