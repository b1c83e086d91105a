import { git, gitEntries, runGit } from "../git/git.ts";
import { pushWithLease } from "../git/push_with_lease.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { operationInProgress } from "../git/worktree_status.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { complaintOf, ProgramTimeoutError } from "../platform/program.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { beginRewrite, completeRewrite } from "../tasks/rewrite/record_rewrite.ts";
import { rewriteHost } from "../tasks/rewrite/rewrite_host.ts";
import { rollBack } from "../tasks/rewrite/roll_back.ts";
import { leaveToUser } from "../tasks/rewrite/settle_rewrite.ts";
import { hasUserMoved } from "../tasks/rewrite/user_activity.ts";
import { isPushed } from "../tasks/rewrite/verify_rewrite.ts";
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
    return { action: "synced", detail: plan.whyMerge ? `merged, since ${plan.whyMerge}` : "" };
  }
  // A slow hook leaves the user time to commit or edit.
  const notes = await hasUserMoved(host, task, rewrite)
    ? [await leaveToUser(context, task, rewrite)]
    : await rollBack(context, task, rewrite, { saveFirst: isCutShort || await wouldAbortLoseEdits(host, task) });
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
  for (const { args } of plan.steps) {
    const result = await runGit(host, worktree, args);
    if (result.code !== 0) return await describeConflict(host, worktree, complaintOf(result));
    await updateSubmodules(host, worktree);
  }
  const head = await git(host, worktree, ["rev-parse", "HEAD"]);
  if (plan.copy === null || plan.copy === head) return head;
  const pushed = await pushWithLease(host, worktree, { remote: plan.remote, branch }).catch(async (error) => {
    if (await isPushed(host, task, rewrite, head)) return "pushed";
    throw error;
  });
  if (pushed === "pushed") return head;
  return {
    action: "lease-failed",
    detail: `${plan.remote}/${branch} moved during the sync; the next one takes that in`,
  };
}

async function describeConflict(host: Host, worktree: string, gitsMessage: string): Promise<ApplyOutcome> {
  const files = await unstaged(host, worktree, "U");
  const diff = files.length > 0 &&
    await git(host, worktree, ["diff", "--no-color", "--no-ext-diff", "--diff-filter=U"]);
  const detail = (diff || gitsMessage).split("\n").slice(0, DIFF_LINES).map((line) => line.slice(0, 300)).join("\n");
  return { action: "conflict", conflict_files: files, detail };
}

/** Aborting a stopped rebase also resets the files that have no part in the conflict. */
async function wouldAbortLoseEdits(host: Host, { worktree_path: worktree }: Task): Promise<boolean> {
  if (!await operationInProgress(host, worktree)) return false;
  const conflicting = await unstaged(host, worktree, "U");
  return (await unstaged(host, worktree, "M")).some((path) => !conflicting.includes(path));
}

async function unstaged(host: Host, worktree: string, status: "U" | "M"): Promise<string[]> {
  const args = ["diff", "-z", "--name-only", `--diff-filter=${status}`];
  // A submodule lags behind its new commit until it is updated, which is no edit.
  const paths = await gitEntries(host, worktree, status === "M" ? [...args, "--ignore-submodules"] : args);
  return [...new Set(paths)];
}
