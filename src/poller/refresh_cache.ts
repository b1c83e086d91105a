import type { PullRequest } from "../forges/pull_request.ts";
import { secondsBetween, timestamp } from "../platform/clock.ts";
import { LockTimeoutError } from "../platform/lock.ts";
import type { Run } from "../runs/run.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import { cacheSessions } from "../tasks/agents/backend_sessions.ts";
import { NO_REVIEWS, updateCache } from "../tasks/cache.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { reviewAnchor, type ReviewVerdict, reviewVerdict } from "../tasks/review_verdict.ts";
import type { Task } from "../tasks/task.ts";
import { notePullRequest } from "../tasks/task_pull_request.ts";
import { countAgents, runsOf } from "../tasks/task_runs.ts";
import { JOB_WAIT_MS, saveTask, withTaskIfPresent } from "../tasks/task_store.ts";
import { type CiVerdict, ciVerdict } from "./ci_verdict.ts";
import { gapIn, type Observation, observe } from "./observe.ts";

export function verdictsOf(
  { host, project }: ProjectContext,
  task: Task,
  pr: PullRequest,
): { ci: CiVerdict; reviews: ReviewVerdict } {
  const headAge = task.head_sha === pr.headSha && task.head_seen_at ? secondsBetween(task.head_seen_at, host.now()) : 0;
  return { ci: ciVerdict(pr, project.ci, headAge), reviews: reviewVerdict(pr, reviewAnchor(task, pr), project.review) };
}

/** Puts what was observed into the task's cache. An unknown value leaves the cached one, and the cache's age. */
export function cacheObservation(
  context: ProjectContext,
  task: Task,
  { pullRequest, issue, sessions }: Observation,
  supervised: readonly Run[],
): void {
  const { host } = context;
  if (!pullRequest.known && !task.cached) return;
  cacheSessions(task, sessions, host.now());
  updateCache(task, { agents: countAgents(task, runsOf(host, task, supervised)) });
  if (issue.known && issue.value) updateCache(task, { tracker_status: issue.value.status });
  if (!pullRequest.known) return;
  if (issue.known) task.cached_at = timestamp(host.now());
  const pr = pullRequest.value;
  if (!pr) return updateCache(task, { pr: null, ci: undefined, conflicting: undefined, ...NO_REVIEWS });
  notePullRequest(task, pr, host.now());
  const { ci, reviews } = verdictsOf(context, task, pr);
  const { verdict: review, commented } = reviews;
  updateCache(task, { ci, conflicting: pr.mergeable === "conflicting", review, commented });
}

/** Whether someone moved the task, or flipped its pull request, while GitHub was being asked about it. */
export function isOvertaken(task: Task, { task: asked }: Observation): boolean {
  const wasFlipped = asked.cached?.pr && asked.cached.pr.state !== task.cached?.pr?.state;
  return task.state !== asked.state || task.state_entered_sha !== asked.state_entered_sha || Boolean(wasFlipped);
}

/** Fetches the tasks' cells without moving any of them. Returns the distinct errors. */
export async function refreshCache(context: ProjectContext, tasks: readonly Task[]): Promise<string[]> {
  const { host } = context;
  const observations = await observe(context, tasks);
  const supervised = listSupervisedRuns(host);
  for (const observation of observations) {
    await withTaskIfPresent(host, observation.task, (task) => {
      if (isOvertaken(task, observation)) return;
      cacheObservation(context, task, observation, supervised);
      saveTask(host, task);
    }, JOB_WAIT_MS).catch((error) => {
      if (!(error instanceof LockTimeoutError)) throw error;
    });
  }
  return [...new Set(observations.flatMap((observation) => gapIn(observation) ?? []))];
}
