import { git, gitEntries, GitError, runGit } from "../git/git.ts";
import { findLeftovers } from "../git/leftovers.ts";
import { pushWithLease } from "../git/push_with_lease.ts";
import { commitOf } from "../git/refs.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { operationInProgress } from "../git/worktree_status.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { complaintOf, ProgramTimeoutError } from "../platform/program.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { beginRewrite, completeRewrite } from "../tasks/rewrite/record_rewrite.ts";
import { rewriteHost } from "../tasks/rewrite/rewrite_host.ts";
import { rollBack } from "../tasks/rewrite/roll_back.ts";
import { leaveToUser } from "../tasks/rewrite/settle_rewrite.ts";
import { hasUserMoved } from "../tasks/rewrite/user_activity.ts";
import { isPushed } from "../tasks/rewrite/verify_rewrite.ts";
import { writtenTrees } from "../tasks/rewrite/written_trees.ts";
import type { Rewrite, Task } from "../tasks/task.ts";
import type { SyncPlan } from "./plan.ts";
import type { SyncReport } from "./report.ts";

const DIFF_LINES = 40;

type ApplyOutcome = Pick<SyncReport, "action" | "detail"> & Partial<Pick<SyncReport, "conflict_files">>;

export function rewriteOf({ tip, target, remote, copy, behind, ahead, superseded, steps }: SyncPlan): Rewrite {
  return {
    id: crypto.randomUUID().slice(0, 8),
    run_id: null,
    old_sha: tip,
    target: target.name,
    target_branch: target.branch,
    target_sha: target.sha,
    remote,
    remote_sha: copy,
    superseded_sha: superseded,
    strategy: steps[0]?.kind ?? "rebase",
    behind,
    ahead,
    conflict_files: [],
    began_after: null,
  };
}

/** Carries out the plan in a clean worktree. Anything short of success is rolled back. The caller holds the lock. */
export async function applyPlan(context: ProjectContext, task: Task, plan: SyncPlan): Promise<ApplyOutcome> {
  const rewrite = rewriteOf(plan);
  await beginRewrite(context.host, task, rewrite);
  const host = rewriteHost(context.host, task.branch, rewrite);
  let isCutShort = false;
  const result = await integrateAndPush(host, task, plan, rewrite).catch((error): ApplyOutcome => {
    isCutShort = error instanceof ProgramTimeoutError;
    return { action: "error", detail: summaryOf(error) };
  });
  if (typeof result === "string") {
    completeRewrite(host, task, rewrite, result);
    const remarks = [
      ...(plan.whyMerge ? [`merged, since ${plan.whyMerge}`] : []),
      ...(plan.copy ? [] : [`not pushed, since ${plan.remote} does not have this branch`]),
      ...plan.remarks,
    ];
    return { action: "synced", detail: remarks.join("; ") };
  }
  let notes: string[];
  try {
    // A slow hook leaves the user time to commit or edit.
    notes = await hasUserMoved(host, task, rewrite)
      ? [await leaveToUser(context, task, rewrite)]
      : await rollBack(context, task, rewrite, {
        saveFirst: isCutShort || await wouldAbortLoseEdits(host, task, rewrite),
      });
  } catch (error) {
    const cause = result.action === "conflict" ? "it ran into a conflict" : result.detail;
    const state = "the worktree is not as it was yet, and the next poll or sync tries again to put it back";
    return { action: "error", detail: `${cause}; ${state}: ${summaryOf(error)}` };
  }
  const detail = result.action === "conflict"
    ? [...notes, result.detail].join("\n")
    : [result.detail, ...notes].join("; ");
  return { ...result, detail };
}

/** The new tip, or what went wrong. */
async function integrateAndPush(
  host: Host,
  task: Task,
  plan: SyncPlan,
  rewrite: Rewrite,
): Promise<string | ApplyOutcome> {
  const { branch, worktree_path: worktree } = task;
  for (const { kind, args } of plan.steps) {
    const result = await runGit(host, worktree, args);
    if (result.code !== 0) {
      const files = await unstaged(host, worktree, "U");
      // Without a conflicting file, a hook, a signature or a write has failed.
      if (files.length === 0) throw new GitError(kind, { ...result, stderr: withoutHints(complaintOf(result)) });
      return await describeConflict(host, worktree, files);
    }
    // Git only warns of a file that it cannot remove.
    const [unwritten] = (await findLeftovers(host, worktree, [plan.tip])).debris;
    if (unwritten) throw new PabloError(`git ${kind} left "${unwritten.path}" unfinished: ${complaintOf(result)}`);
    await updateSubmodules(host, worktree);
  }
  const head = await git(host, worktree, ["rev-parse", "HEAD"]);
  if (plan.copy === null || plan.copy === head) return head;
  const pushed = await pushWithLease(host, worktree, { remote: plan.remote, branch }).catch(async (error) => {
    if (await isPushed(host, task, rewrite, head)) return "pushed";
    throw error;
  });
  if (pushed === "pushed" || await isPushed(host, task, rewrite, head)) return head;
  if (await commitOf(host, worktree, `refs/remotes/${plan.remote}/${branch}`) === plan.copy) {
    throw new PabloError(
      `git refused the lease, although ${plan.remote}/${branch} is not seen to have moved. ` +
        `Check that the branch still exists there, and that remote.${plan.remote}.fetch maps it to that name`,
    );
  }
  return {
    action: "lease-failed",
    detail: `${plan.remote}/${branch} moved during the sync; the next one takes that in`,
  };
}

/** Git's advice on how to go on no longer applies after the roll-back, and would crowd out the cause. */
function withoutHints(message: string): string {
  return message.replace(/^hint:.*|Rebasing \(\d+\/\d+\)/gm, "");
}

async function describeConflict(host: Host, worktree: string, files: string[]): Promise<ApplyOutcome> {
  const diff = await git(host, worktree, ["diff", "--no-color", "--no-ext-diff", "--diff-filter=U"]);
  const detail = diff.split("\n").slice(0, DIFF_LINES).map((line) => line.slice(0, 300)).join("\n");
  return { action: "conflict", conflict_files: files, detail };
}

/** Aborting a stopped rebase also resets the files that have no part in the conflict. */
async function wouldAbortLoseEdits(host: Host, { worktree_path: worktree }: Task, rewrite: Rewrite): Promise<boolean> {
  if (!await operationInProgress(host, worktree)) return false;
  const conflicting = await unstaged(host, worktree, "U");
  const edited = new Set(await unstaged(host, worktree, "M")).difference(new Set(conflicting));
  if (edited.size === 0) return false;
  const { others } = await findLeftovers(host, worktree, await writtenTrees(host, worktree, rewrite));
  return others.some((path) => edited.has(path));
}

async function unstaged(host: Host, worktree: string, status: "U" | "M"): Promise<string[]> {
  const args = ["diff", "-z", "--name-only", `--diff-filter=${status}`];
  // A submodule lags behind its new commit until it is updated, which is no edit.
  const paths = await gitEntries(host, worktree, status === "M" ? [...args, "--ignore-submodules"] : args);
  return [...new Set(paths)];
}
