import { currentChecks } from "../forges/checks.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { secondsBetween, timestamp } from "../platform/clock.ts";
import type { Run } from "../runs/run.ts";
import { noteSessions } from "../tasks/agents/backend_sessions.ts";
import { updateCache } from "../tasks/cache.ts";
import { cacheReviews } from "../tasks/cache_reviews.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { reviewAnchor, type ReviewVerdict, reviewVerdict } from "../tasks/review_verdict.ts";
import type { Task } from "../tasks/task.ts";
import { notePullRequest } from "../tasks/task_pull_request.ts";
import { countAgents, runsOf } from "../tasks/task_runs.ts";
import { type CiVerdict, ciVerdict } from "./ci_verdict.ts";
import type { Observation } from "./observe.ts";
import { isQaFailureOpen } from "./qa_signal.ts";

export function verdictsOf(
  { host, project }: ProjectContext,
  task: Task,
  pr: PullRequest,
): { ci: CiVerdict; reviews: ReviewVerdict } {
  const headAge = task.head_sha === pr.headSha && task.head_seen_at ? secondsBetween(task.head_seen_at, host.now()) : 0;
  return { ci: ciVerdict(pr, project.ci, headAge), reviews: reviewVerdict(pr, reviewAnchor(task, pr), project.review) };
}

/** Writes what was observed on the record and in its cache. What could not be had keeps its old value and age. */
export function noteObservation(
  context: ProjectContext,
  task: Task,
  { pullRequest, issue, sessions }: Observation,
  supervised: readonly Run[],
): void {
  const { host, project, tracker } = context;
  // An empty cache would be listed as "no pull request".
  if (!pullRequest.known && !task.cached) return;
  noteSessions(task, sessions, host.now());
  updateCache(task, { agents: countAgents(task, runsOf(host, task, supervised)) });
  if (issue.known && issue.value) updateCache(task, { tracker_status: issue.value.status });
  if (!pullRequest.known) return;
  if (issue.known) task.cached_at = timestamp(host.now());
  const pr = pullRequest.value;
  if (!pr) {
    task.pr_state = null;
    return updateCache(task, { pr: null, ci: undefined, conflicting: undefined });
  }
  notePullRequest(task, pr, host.now());
  cacheReviews(task, pr, project.review);
  const checks = currentChecks(pr.checks ?? [], project.ci.ignore_checks);
  const held = checks.find(({ awaits }) => awaits);
  const failing = checks.filter(({ outcome }) => outcome === "failed" || outcome === "blocked")
    .map(({ workflow, name, state, url }) => ({
      name: workflow && workflow !== name ? `${workflow} / ${name}` : name,
      state,
      url,
    }));
  updateCache(task, {
    ci: verdictsOf(context, task, pr).ci,
    failing_checks: failing.length > 0 ? failing : undefined,
    ci_awaits: held && `${held.name} awaits ${held.awaits}`,
    conflicting: pr.mergeable === "conflicting",
    // The error of a write that is still owed stays until that write is tried again.
    forge_error: pr.checksError ?? (task.owed_write && task.cached?.forge_error),
  });
  if (!issue.known && tracker.qaSignal !== "label") return;
  const qa = { signal: project.testing.failure_signal, signalKind: tracker.qaSignal };
  const isOpen = isQaFailureOpen({ task, pr, issue: issue.known ? issue.value : null, ...qa });
  updateCache(task, { qa_failed: project.testing.enabled && isOpen || undefined });
}

/** Whether the task changed state, or its pull request was marked draft or ready, while the forge was being asked. */
export function isOvertaken(task: Task, { task: asked }: Observation): boolean {
  const wasFlipped = asked.pr_state && asked.pr_state !== task.pr_state;
  return task.state !== asked.state || task.state_entered_sha !== asked.state_entered_sha || Boolean(wasFlipped);
}
