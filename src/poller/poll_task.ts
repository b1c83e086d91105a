import type { LaunchName } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import type { Run } from "../runs/run.ts";
import { retryPassingFailures, settleRuns } from "../tasks/agents/settle_runs.ts";
import { closeMergedTask } from "../tasks/close/close_task.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { latestAgentRun, runsOf } from "../tasks/task_runs.ts";
import { saveTask } from "../tasks/task_store.ts";
import { transition } from "../tasks/transition.ts";
import { ciVerdict } from "./ci_verdict.ts";
import { decide } from "./decide.ts";
import type { Observation } from "./observe.ts";
import { cacheObservation, isOvertaken, verdictsOf } from "./refresh_cache.ts";

export type PollOutcome =
  | { kind: "stayed" | "moved"; from: StateName; to: StateName; launched: LaunchName[]; note?: string }
  | { kind: "closed" }
  | { kind: "kept" | "skipped"; reason: string };

/** Applies an observation to a freshly read task, whose lock the caller holds. */
export async function pollTask(
  context: ProjectContext,
  task: Task,
  observation: Observation,
  supervised: readonly Run[],
): Promise<PollOutcome> {
  const { host, project, tracker } = context;
  if (isOvertaken(task, observation)) return { kind: "skipped", reason: "it changed during the poll" };
  const pr = observation.pullRequest.known ? observation.pullRequest.value : null;
  const issue = observation.issue.known ? observation.issue.value : null;
  const wasReady = task.cached?.pr?.state === "open";
  cacheObservation(context, task, observation, supervised);

  if (pr?.state === "merged") {
    task.merged = true;
    await settleRuns(context, task);
    const reason = await closeMergedTask(context, task, pr.headSha);
    return reason === null ? { kind: "closed" } : { kind: "kept", reason };
  }
  if (task.state !== "waiting") await settleRuns(context, task);

  // Settling a run may have drafted the pull request since it was observed.
  const pullRequest = pr && { ...pr, isDraft: task.cached?.pr?.draft ?? pr.isDraft };
  const decision = pullRequest && decide({
    task,
    pr: pullRequest,
    issue,
    signal: project.testing.failure_signal,
    signalKind: tracker.qaSignal,
    wasReady,
    feedbackRun: latestAgentRun(runsOf(host, task, supervised), "pr-feedback")?.status,
    ...verdictsOf(context, task, pullRequest),
  });
  if (issue && task.state === "needs-testing" && tracker.qaSignal === "status" && !decision) {
    task.last_seen_issue_status = issue.status;
  }
  // Saved before the move, so that what was learnt stays even if an entry action fails.
  saveTask(host, task);
  const from = task.state;
  if (!pullRequest || !decision) {
    const note = pullRequest ? graceNote(context, task, pullRequest) : undefined;
    return { kind: "stayed", from, to: from, launched: retryPassingFailures(context, task), note };
  }

  const cause = { by: "poller", pullRequest, issueStatus: issue?.status, keepsReviews: decision.keepsReviews } as const;
  const { task: { state: to }, launched } = await transition(
    context,
    { ...task, ...decision.marks },
    decision.to,
    cause,
  );
  return { kind: to === from ? "stayed" : "moved", from, to, launched };
}

/** Someone who has just seen the checks pass would otherwise wonder why nothing moved. */
function graceNote({ project: { ci } }: ProjectContext, task: Task, pr: PullRequest): string | undefined {
  const awaitsGreen = (task.state === "draft" || task.state === "ci-red") && task.cached?.ci === "pending";
  if (!awaitsGreen || ciVerdict(pr, ci, Infinity) !== "green") return undefined;
  return `green so far; a new commit waits ${ci.grace_seconds} s for late checks (ci.grace_seconds)`;
}
