import { worktreeRecordOf } from "../../git/forget_worktree.ts";
import { git } from "../../git/git.ts";
import { isAncestor, shortSha } from "../../git/history.ts";
import { nameCommits } from "../../git/left_out.ts";
import { repairCheckout } from "../../git/repair_checkout.ts";
import { updateSubmodules } from "../../git/update_submodules.ts";
import { isWorktreeOf, operationInProgress } from "../../git/worktree_status.ts";
import { summaryOf } from "../../platform/errors.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { isFinal } from "../../runs/run.ts";
import { readRun } from "../../runs/run_store.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Rewrite, Task } from "../task.ts";
import { completeRewrite, forgetRewrite } from "./record_rewrite.ts";
import { rollBack } from "./roll_back.ts";
import { authorOfEdits, hasUserMoved } from "./user_activity.ts";
import { type Publish, verifyRewrite } from "./verify_rewrite.ts";

export interface Settlement {
  rewrite: Rewrite;
  isSynced: boolean;
  /** The check that failed and what was done about it, or else the commits that were left out, if any. */
  detail: string;
}

/**
 * Ends a rewrite that PABLO did not see through itself: a sound one is recorded, any other is saved to a trash ref and
 * rolled back. Whatever the user has begun since is left alone. The caller holds the task's lock.
 */
export async function settleRewrite(
  context: ProjectContext,
  task: Task,
  rewrite: Rewrite,
  publish?: Publish,
): Promise<Settlement> {
  const { host, repoPath } = context;
  const worktree = task.worktree_path;
  const failed = (...clauses: string[]): Settlement => ({ rewrite, isSynced: false, detail: clauses.join("; ") });
  if (!await isWorktreeOf(host, worktree, repoPath)) {
    forgetRewrite(host, task);
    return failed(`the worktree is gone; the branch was at ${shortSha(rewrite.old_sha)} before`);
  }
  if (await hasUserMoved(host, task, rewrite)) return failed(await leaveToUser(context, task, rewrite));

  const head = await git(host, worktree, ["rev-parse", "HEAD"]);
  // Only a push shows that a resolver's result passed verify_command, and a branch without a remote copy has none.
  const isUntested = rewrite.run_id !== null && rewrite.remote_sha === null && context.project.verify_command !== null;
  const unpublished: Publish = () => Promise.resolve(isUntested ? "verify_command has not passed" : null);
  const verification = await verifyRewrite(host, task, rewrite, head, publish ?? unpublished);
  if ("leftOut" in verification) {
    const { leftOut } = verification;
    // A roll-back may have stopped half way.
    if (!rewrite.run_id) await repairCheckout(host, worktree, [rewrite.old_sha]);
    await updateSubmodules(host, worktree).catch((error) => host.warn(`In "${worktree}": ${summaryOf(error)}`));
    completeRewrite(host, task, rewrite, head);
    return { rewrite, isSynced: true, detail: leftOut.length > 0 ? `it left out ${nameCommits(leftOut)}` : "" };
  }
  const { problem } = verification;
  const author = await authorOfEdits(host, task, rewrite);
  const isAtOldTip = head === rewrite.old_sha && !await operationInProgress(host, worktree);
  if (author === "user" && !isAtOldTip) return failed(problem, await leaveToUser(context, task, rewrite));
  const isUntouched = isAtOldTip && author !== "resolver";
  const notes = await rollBack(context, task, rewrite, { saveFirst: !isUntouched });
  return failed(problem, ...(isUntouched ? [] : [`the branch is back at ${shortSha(rewrite.old_sha)}`]), ...notes);
}

/** Whether the task has a rewrite that nobody is going to finish. The caller's lock rules out a living sync. */
export function isAbandoned({ host }: ProjectContext, { rewrite }: Task): boolean {
  return rewrite !== undefined && (!rewrite.run_id || isFinal(readRun(host, rewrite.run_id)?.status ?? "failed"));
}

/** Settles the rewrite of a sync or a supervisor that was killed, and tells the user. The caller holds the lock. */
export async function recoverRewrite(context: ProjectContext, task: Task): Promise<Settlement | null> {
  const { rewrite } = task;
  if (!rewrite || !isAbandoned(context, task)) return null;
  if (rewrite.began_after === null) {
    forgetRewrite(context.host, task);
    return null;
  }
  const { host, repoPath } = context;
  // On a disk that is not mounted, the worktree is still half way, and the note is needed once it is back.
  const isUnseen = !await isWorktreeOf(host, task.worktree_path, repoPath);
  if (isUnseen && await worktreeRecordOf(host, repoPath, task.worktree_path)) return null;
  const settlement = await settleRewrite(context, task, rewrite);
  host.warn(`A sync of "${task.branch}" was interrupted: ${settlement.detail || "its work was complete"}`);
  return settlement;
}

/** Steps back from a worktree that the user has taken over, and says how to undo the rewrite by hand. */
export async function leaveToUser({ host }: ProjectContext, task: Task, rewrite: Rewrite): Promise<string> {
  const worktree = task.worktree_path;
  const operation = await operationInProgress(host, worktree);
  if (await isAncestor(host, worktree, rewrite.target_sha, `refs/heads/${task.branch}`).catch(() => false)) {
    Object.assign(task, { base_branch: rewrite.target_branch, base_sha: rewrite.target_sha });
  }
  forgetRewrite(host, task);
  const abort = operation === "rebase" || operation === "merge" ? `git ${operation} --abort && ` : "";
  return "the worktree has been used since, so it is left as it is. To drop all that and return to the old tip, " +
    `run there: ${abort}${shellQuote("git", "checkout", "-B", task.branch, shortSha(rewrite.old_sha))}`;
}
