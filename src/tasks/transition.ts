import { logEvent } from "../analytics/log_event.ts";
import type { LaunchName } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { timestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { wakeWatcher } from "../platform/wake_watcher.ts";
import { updateCache } from "./cache.ts";
import { cacheReviews } from "./cache_reviews.ts";
import type { Cause } from "./entry_actions.ts";
import { fireHook } from "./hooks.ts";
import { fireLaunch, noteLaunch } from "./launch.ts";
import { makeOwedWrite } from "./owed_write.ts";
import type { ProjectContext } from "./project_context.ts";
import { STATES } from "./states.ts";
import type { Task } from "./task.ts";
import { findPullRequest, notePullRequest } from "./task_pull_request.ts";
import { countAgents, runsOf } from "./task_runs.ts";
import { saveTask } from "./task_store.ts";

export interface Move {
  /** The saved record; its state is where the task settled. */
  task: Task;
  from: StateName;
  launched: LaunchName[];
}

/**
 * The one way a task changes state: guards, entry actions, save, analytics, launches, hook. The caller holds the task's
 * lock. If a guard or an entry action fails, nothing is saved and nothing is launched.
 */
export async function transition(context: ProjectContext, before: Task, to: StateName, cause: Cause): Promise<Move> {
  const { host, project } = context;
  const task = structuredClone(before);
  // What was still to be written belongs to the state that the task leaves.
  task.owed_write = undefined;
  if (task.cached) updateCache(task, { forge_error: undefined });
  const launched: LaunchName[] = [];
  const launch = (agent: LaunchName): void => {
    noteLaunch(context, task, agent);
    launched.push(agent);
  };
  let lookUp: Promise<PullRequest | null> | undefined;
  const pullRequest = (): Promise<PullRequest | null> => lookUp ??= pinPullRequest(context, task, before, cause);

  const hops: { from: StateName; to: StateName }[] = [];
  for (let next: StateName | void = to; next;) {
    const from = task.state;
    checkGuards(context, task, next);
    if (next !== from) hops.push({ from, to: next });
    const resumesPause: boolean = from === "waiting" && next === task.state_before_waiting;
    task.state = next;
    task.state_entered_at = timestamp(host.now());
    if (next !== "waiting") task.state_before_waiting = null;
    // --no-trigger never skips the entry action of `waiting`, which notes the state to resume.
    if (cause.skipsEntryAction && next !== "waiting") break;
    next = await STATES[next].onEntry?.({ context, task, from, cause, resumesPause, pullRequest, launch });
  }

  // Pausing and resuming keep the old head, so that a commit pushed during the pause still counts as new work.
  if (to !== "waiting" && to !== before.state_before_waiting) task.state_entered_sha = task.head_sha;
  const pr = await lookUp ?? cause.pullRequest;
  if (pr) cacheReviews(task, pr, project.review);
  if (task.cached) updateCache(task, { agents: countAgents(task, runsOf(host, task)) });
  saveTask(host, task);
  if (cause.by === "command") wakeWatcher(host);
  for (const hop of hops) logEvent(host, { project: task.project, type: "state_entered", branch: task.branch, ...hop });
  for (const agent of launched) fireLaunch(context, task, agent, { pullRequest: pr });
  if (task.state !== before.state && hops.some((hop) => project.hooks.states.includes(hop.to))) {
    fireHook(host, project, { event: "transition", task, from: before.state, to: task.state });
  }
  const failure = pr && await makeOwedWrite(context, task, pr);
  if (failure) host.warn(`${failure}; the next poll tries again`);
  return { task, from: before.state, launched };
}

function checkGuards({ project }: ProjectContext, task: Task, to: StateName): void {
  if (to === "waiting" && STATES[task.state].cannotPause) {
    throw new PabloError(`Cannot pause "${task.branch}": in ${task.state}, someone is waiting for your answer`, {
      hint: "Ship the fix with /pablo-commit-and-pr, or choose another state with pablo task:state.",
    });
  }
  if (to === "needs-testing" && !project.testing.enabled) {
    throw new PabloError(`Cannot enter needs-testing: project "${project.name}" has no QA step`, {
      hint: `Set testing.enabled to true in ${project.file}, or choose another state.`,
    });
  }
}

async function pinPullRequest(
  context: ProjectContext,
  task: Task,
  before: Task,
  cause: Cause,
): Promise<PullRequest | null> {
  // Asked with the record as it was, since a task that leaves `closed` may have a new pull request.
  const pr = cause.pullRequest ?? await findPullRequest(context, before);
  if (pr) notePullRequest(task, pr, context.host.now());
  return pr;
}
