import type { LaunchName } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import { summaryOf } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import type { Run } from "../runs/run.ts";
import { retryPassingFailures, settleRuns } from "../tasks/agents/settle_runs.ts";
import { updateCache } from "../tasks/cache.ts";
import { closeMergedTask } from "../tasks/close/close_task.ts";
import { makeOwedWrite } from "../tasks/owed_write.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { latestAgentRun, runsOf } from "../tasks/task_runs.ts";
import { readTask, saveTask } from "../tasks/task_store.ts";
import { transition } from "../tasks/transition.ts";
import { ciVerdict } from "./ci_verdict.ts";
import { decide, type Decision, type Facts } from "./decide.ts";
import { isOvertaken, noteObservation, verdictsOf } from "./note_observation.ts";
import type { Observation } from "./observe.ts";
import { noteIssueStatus } from "./qa_signal.ts";

interface Step {
  kind: "stayed" | "moved";
  from: StateName;
  to: StateName;
  launched: LaunchName[];
  note?: string;
  /** A write to the forge that failed without stopping the rest. */
  error?: string;
}

export type PollOutcome =
  | Step
  | { kind: "closed"; hadWorktree: boolean }
  | { kind: "kept" | "skipped"; reason: string };

/** Gathers the facts, decides once, then acts. `task` is freshly read, and the caller holds its lock. */
export async function pollTask(
  context: ProjectContext,
  task: Task,
  observation: Observation,
  supervised: readonly Run[],
): Promise<PollOutcome> {
  if (isOvertaken(task, observation)) return { kind: "skipped", reason: "it changed during the poll" };
  const facts = await gatherFacts(context, task, observation, supervised);
  if (facts?.pr.state === "merged") {
    const hadWorktree = pathExists(task.worktree_path);
    const reason = await closeMergedTask(context, task, facts.pr.headSha);
    return reason === null ? { kind: "closed", hadWorktree } : { kind: "kept", reason };
  }
  const decision = facts && decide(facts);
  if (facts && decision) return await move(context, facts, decision);

  if (facts) noteIssueStatus(facts, facts.reviews);
  const error = facts && await makeOwedWrite(context, task, facts.pr) || undefined;
  saveTask(context.host, task);
  const note = facts ? graceNote(context, facts) : undefined;
  const launched = retryPassingFailures(context, task);
  return { kind: "stayed", from: task.state, to: task.state, launched, note, error };
}

/** Brings the record up to date with the observation and with the runs that ended. Null without a pull request. */
async function gatherFacts(
  context: ProjectContext,
  task: Task,
  observation: Observation,
  supervised: readonly Run[],
): Promise<Facts | null> {
  const observed = observation.pullRequest.known ? observation.pullRequest.value : null;
  const wasReady = task.pr_state === "open";
  noteObservation(context, task, observation, supervised);
  const isMerged = observed?.state === "merged";
  task.merged ||= isMerged;
  if (isMerged || task.state !== "waiting") await settleRuns(context, task);
  if (!observed) return null;

  // Settling a finished review analysis turns the pull request into a draft, which the observation cannot know.
  const pr = { ...observed, isDraft: task.pr_state === "draft" };
  return {
    task,
    pr,
    issue: observation.issue.known ? observation.issue.value : null,
    signal: context.project.testing.failure_signal,
    signalKind: context.tracker.qaSignal,
    wasReady,
    feedbackRun: latestAgentRun(runsOf(context.host, task, supervised), "pr-feedback")?.status,
    ...verdictsOf(context, task, pr),
  };
}

async function move(context: ProjectContext, facts: Facts, { to, marks, keepsReviews }: Decision): Promise<Step> {
  const { task, pr, issue, reviews: { approvedAt } } = facts;
  const { host } = context;
  noteIssueStatus(facts, facts.reviews);
  // Saved before the move, so that what was learnt stays even if an entry action fails.
  saveTask(host, task);
  const cause = { by: "poller", pullRequest: pr, issueStatus: issue?.status, approvedAt, keepsReviews } as const;
  const { task: moved, from, launched } = await transition(context, { ...task, ...marks }, to, cause).catch((error) => {
    const unmoved = readTask(host, task);
    if (unmoved?.state === task.state) {
      updateCache(unmoved, { forge_error: summaryOf(error) });
      saveTask(host, unmoved);
    }
    throw error;
  });
  // QA may have failed it already, if the approval is older than this poll.
  const next = moved.state === "needs-testing" ? decide({ ...facts, task: moved }) : null;
  if (next) return { ...await move(context, { ...facts, task: moved }, next), from };
  // Marking it ready takes up the request for reviews that an earlier attempt left owed. Any other move drops a write.
  const isDropped = task.owed_write && !(task.owed_write === "review-request" && to === "ready-to-review");
  const note = isDropped && task.cached?.forge_error ? `gave up on: ${task.cached.forge_error}` : undefined;
  return { kind: moved.state === from ? "stayed" : "moved", from, to: moved.state, launched, note };
}

/** Someone who has just seen the checks pass would otherwise wonder why nothing moved. */
function graceNote({ project }: ProjectContext, { task, pr, ci }: Facts): string | undefined {
  const awaitsGreen = (task.state === "draft" || task.state === "ci-red") && ci === "pending";
  if (!awaitsGreen || ciVerdict(pr, project.ci, Infinity) !== "green") return undefined;
  return `green so far; a new commit waits ${project.ci.grace_seconds} s for late checks (ci.grace_seconds)`;
}
