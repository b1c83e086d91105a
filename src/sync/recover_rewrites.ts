import { summaryOf } from "../platform/errors.ts";
import { createHost } from "../platform/host.ts";
import { LockTimeoutError } from "../platform/lock.ts";
import { readRun } from "../runs/run_store.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { isAbandoned, recoverRewrite, type Settlement } from "../tasks/rewrite/settle_rewrite.ts";
import type { Task } from "../tasks/task.ts";
import { JOB_WAIT_MS, listTasks, withTaskIfPresent } from "../tasks/task_store.ts";
import { newReport } from "./report.ts";
import { logLateResult } from "./sync_log.ts";

/** Settles what killed syncs and supervisors left in the project's worktrees. Returns a line for each that failed. */
export async function recoverRewrites(context: ProjectContext, only?: string): Promise<string[]> {
  const { host, project } = context;
  const errors: string[] = [];
  // The job that follows warns of the records that cannot be read.
  const tasks = listTasks(createHost({ ...host, warn: () => {} }), project.name);
  for (const seen of tasks.filter((task) => task.branch === (only ?? task.branch) && isAbandoned(context, task))) {
    try {
      const settlement = await withTaskIfPresent(host, seen, (task) => recoverRewrite(context, task), JOB_WAIT_MS);
      if (settlement) await logSettlement(context, seen, settlement);
    } catch (error) {
      // Whoever holds the lock may be the very sync, still at work.
      if (error instanceof LockTimeoutError) continue;
      errors.push(`${seen.branch}: cannot clear up after an interrupted sync: ${summaryOf(error)}`);
    }
  }
  return errors;
}

export async function logSettlement(
  { host, project }: ProjectContext,
  { branch }: Pick<Task, "branch">,
  { rewrite, isSynced, detail }: Settlement,
): Promise<void> {
  const { run_id: runId, old_sha, conflict_files } = rewrite;
  const prefix = !runId ? "interrupted" : isSynced ? "the conflict was resolved by the agent" : "";
  const report = newReport({
    branch,
    action: isSynced ? "synced" : runId ? "conflict" : "error",
    detail: [prefix, detail].filter(Boolean).join("; "),
    agent_handle: runId && readRun(host, runId)?.handle,
    behind: rewrite.behind,
    ahead: rewrite.ahead,
    conflict_files,
    old_sha,
  });
  await logLateResult(host, { project: project.name, strategy: project.sync.strategy, apply: true }, report);
}
