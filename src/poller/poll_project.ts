import { announcingNeeds } from "../inbox/needs_you.ts";
import { RateLimitError, summaryOf } from "../platform/errors.ts";
import { LockTimeoutError } from "../platform/lock.ts";
import { abridged, plural } from "../platform/wording.ts";
import { removeOldPidFiles } from "../runs/old_pid_files.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { JOB_WAIT_MS, listTasks, withTaskIfPresent } from "../tasks/task_store.ts";
import { gapIn, observe } from "./observe.ts";
import { type PollOutcome, pollTask } from "./poll_task.ts";

export interface PollReport {
  branch: string;
  /** Null when an error stopped the task's poll. */
  outcome: PollOutcome | null;
  error: string | null;
  rateLimited: boolean;
}

/** Polls the given tasks of the project, or all of them. One task's error does not stop the others. */
export async function pollProject(context: ProjectContext, tasks?: readonly Task[]): Promise<PollReport[]> {
  const { host, project } = context;
  await using _needs = await announcingNeeds(host, project);
  const observations = await observe(context, tasks ?? listTasks(host, project.name));
  removeOldPidFiles(host);
  const supervised = listSupervisedRuns(host);
  const reports: PollReport[] = [];
  for (const observation of observations) {
    host.signal?.throwIfAborted();
    const { branch } = observation.task;
    const rateLimited = [observation.pullRequest, observation.issue].some((fact) => !fact.known && fact.rateLimited);
    const report = { branch, error: gapIn(observation), rateLimited };
    try {
      const outcome = await withTaskIfPresent(
        host,
        observation.task,
        (task) => pollTask(context, task, observation, supervised),
        JOB_WAIT_MS,
      );
      if (outcome?.kind === "stayed") report.error ??= outcome.error ?? null;
      if (outcome) reports.push({ ...report, outcome });
    } catch (error) {
      const skipped: PollOutcome = { kind: "skipped", reason: "another command holds its lock" };
      const failed = { branch, outcome: null, error: summaryOf(error), rateLimited: error instanceof RateLimitError };
      reports.push(error instanceof LockTimeoutError ? { ...report, outcome: skipped } : failed);
    }
  }
  return reports;
}

/** A line for each task that something happened to, one for each distinct error, and the totals. */
export function describePoll(reports: readonly PollReport[]): string[] {
  const failed = reports.filter(({ error }) => error !== null);
  const errors = [...Map.groupBy(failed, ({ error }) => error)].map(([error, alike]) =>
    `❌ ${abridged(alike.map(({ branch }) => branch), 1)}: ${error}`
  );
  const events = reports.flatMap(({ branch, outcome }) => {
    const event = outcome && describeOutcome(outcome);
    return event ? [`${branch}: ${event}`] : [];
  });
  const moved = reports.filter(({ outcome }) => outcome?.kind === "moved" || outcome?.kind === "closed").length;
  const total = `polled ${plural(reports.length, "task")}, ${moved} moved`;
  return [...events, ...errors, failed.length > 0 ? `${total}, ${failed.length} failed` : total];
}

function describeOutcome(outcome: PollOutcome): string {
  switch (outcome.kind) {
    case "closed":
      return `merged; closed the task${
        outcome.hadWorktree ? " and removed its worktree" : ", whose worktree was gone"
      }`;
    case "kept":
      return `merged, but ${outcome.reason}`;
    case "skipped":
      return `skipped, since ${outcome.reason}`;
    default:
      return [
        ...(outcome.kind === "moved" ? [`${outcome.from} → ${outcome.to}`] : []),
        ...outcome.launched.map((agent) => `launched ${agent}`),
        ...(outcome.note ? [outcome.note] : []),
      ].join(", ");
  }
}
