import { isAncestor } from "../git/history.ts";
import { commitOf } from "../git/refs.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import type { Run } from "../runs/run.ts";
import { noOutcome, type SessionObserver, type SessionOutcome } from "../runtimes/runtime.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { beginRewrite, forgetRewrite } from "../tasks/rewrite/record_rewrite.ts";
import { rewriteHost } from "../tasks/rewrite/rewrite_host.ts";
import { settleRewrite } from "../tasks/rewrite/settle_rewrite.ts";
import { watchEdits } from "../tasks/rewrite/user_activity.ts";
import type { Publish } from "../tasks/rewrite/verify_rewrite.ts";
import type { Rewrite, Task } from "../tasks/task.ts";
import { saveTask, withTask } from "../tasks/task_store.ts";
import { filesAtRisk, sessionObstacle, worktreeObstacle } from "./obstacles.ts";
import { publishResolution, testResolution } from "./publish_resolution.ts";
import { logSettlement } from "./recover_rewrites.ts";
import { logAgentHandle } from "./sync_log.ts";

type ResolverSession = (context: ProjectContext, observer: SessionObserver) => Promise<SessionOutcome>;

/** Runs the conflict resolver's session between PABLO's own checks, and pushes its result only if it passes them. */
export async function superviseResolver(
  context: ProjectContext,
  run: Run,
  observer: SessionObserver,
  session: ResolverSession,
): Promise<SessionOutcome> {
  const { host } = context;
  const rewrite = await withTask(host, run, (task) => admit(context, task, run));

  let handleLogged = Promise.resolve();
  const onHandle = (handle: string): void => {
    observer.onHandle(handle);
    handleLogged = logAgentHandle(host, run.project, run.branch, handle).catch((error) => host.warn(summaryOf(error)));
  };
  const watch = watchEdits(host, run.worktree, rewrite);
  const outcome = await session({ ...context, host: rewriteHost(host, run.branch, rewrite) }, { ...observer, onHandle })
    .catch((error) => noOutcome(summaryOf(error)));
  await handleLogged;

  const isUnresolved = (): boolean => whyUnresolved(outcome, observer.signal) !== null;
  const tested = isUnresolved() ? null : await testResolution(context, run, rewrite, observer);
  // Stopped after the test, or files left by a verify_command without a sandbox would be taken for the user's work.
  await watch.stop();
  const settlement = await withTask(host, run, (task) => {
    const publish: Publish = (head) => publishResolution(context, task, rewrite, { head, tested });
    return settleRewrite(context, task, rewrite, isUnresolved() ? undefined : publish);
  });
  if (settlement.isSynced) {
    await logSettlement(context, run, settlement);
    const doubt = outcome.answer.match(/^\W*PABLO_REVIEW:[\s*`]*(.+?)`?$/m)?.[1];
    if (doubt) await withTask(host, run, (task) => saveTask(host, { ...task, resolver_doubt: summaryOf(doubt) }));
    return outcome;
  }
  const detail = [whyUnresolved(outcome, observer.signal), settlement.detail].filter(Boolean).join("; ");
  await logSettlement(context, run, { ...settlement, detail });
  observer.onProgress(`Not synced: ${detail}`);
  return { ...outcome, error: detail };
}

/** The run may have waited long in the queue, so the worktree is checked again before it is touched. */
async function admit(context: ProjectContext, task: Task, run: Run): Promise<Rewrite> {
  const { host } = context;
  const { rewrite, worktree_path: worktree } = task;
  if (rewrite?.run_id !== run.run_id) throw new PabloError("Nothing was touched: no sync is waiting for this run");
  const { old_sha: tip, remote_sha: copy, target_sha: target } = rewrite;
  const commits = copy && !await isAncestor(host, context.repoPath, copy, tip) ? [copy, target] : [target];
  const obstacle = await worktreeObstacle(context, task) ?? await sessionObstacle(context, task) ??
    (await commitOf(host, worktree, "HEAD") === tip ? null : "the branch has moved since the conflict") ??
    await filesAtRisk(host, worktree, commits.map((commit) => ({ kind: rewrite.strategy, commit })));
  if (obstacle) {
    // The resolver never ran, so a later sync may launch it for the same conflict.
    delete task.resolver_tried;
    forgetRewrite(host, task);
    throw new PabloError(`Nothing was touched: ${obstacle}`);
  }
  await beginRewrite(host, task, rewrite);
  return rewrite;
}

function whyUnresolved({ answer, error }: SessionOutcome, signal: AbortSignal): string | null {
  if (signal.aborted) return signal.reason === "timed-out" ? "the resolver timed out" : "the resolver was stopped";
  const reason = answer.match(/^PABLO_CONFLICT_UNRESOLVABLE:(.*)$/m)?.[1];
  return reason ? `the resolver gave up: ${summaryOf(reason)}` : error && summaryOf(error);
}
