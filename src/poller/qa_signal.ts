import type { PullRequest } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
import type { ReviewVerdict } from "../tasks/review_verdict.ts";
import type { Task } from "../tasks/task.ts";
import type { IssueStatus, Tracker } from "../trackers/tracker.ts";

export interface QaFacts {
  task: Task;
  pr: PullRequest;
  /** Null when the task has no issue, or its status could not be read. */
  issue: IssueStatus | null;
  signal: string | null;
  signalKind: Tracker["qaSignal"];
}

/** If QA has newly failed the task: the fields that mark this failure as handled. Otherwise null. */
export function qaFailure(facts: QaFacts): Partial<Task> | null {
  const { task, issue, signal, signalKind } = facts;
  if (signal === null) return null;
  if (signalKind === "status") {
    const isNew = issue?.status === signal && task.last_seen_issue_status !== signal && !task.qa_signal_came_early;
    return isNew ? { last_seen_issue_status: signal } : null;
  }
  const at = unhandledSignal(facts, task.needs_testing_entered_at ?? task.state_entered_at);
  return at ? { last_handled_signal_at: at } : null;
}

/** Whether QA's signal still shows and had no plan, as when it came while the task was in another state. */
export function isQaFailureOpen(facts: QaFacts): boolean {
  const { task, pr, issue, signal, signalKind } = facts;
  if (signal === null) return false;
  const stillShows = signalKind === "label" ? pr.labels?.includes(signal) ?? true : issue?.status === signal;
  if (signalKind === "status") return stillShows && (task.last_seen_issue_status ?? signal) !== signal;
  return stillShows && unhandledSignal(facts, task.created_at) !== null;
}

/** For a tracker without a history. A change to the signal is left for {@link qaFailure} to find. */
export function noteIssueStatus({ task, issue, signal, signalKind }: QaFacts, { verdict }: ReviewVerdict): void {
  if (signalKind !== "status" || signal === null || !issue) return;
  if (issue.status !== signal || task.last_seen_issue_status === null) task.last_seen_issue_status = issue.status;
  if (issue.status === task.last_seen_issue_status) task.qa_signal_came_early = undefined;
  else if (verdict !== "approved" && (task.state_before_waiting ?? task.state) !== "needs-testing") {
    task.qa_signal_came_early = true;
  }
}

/** The time of the newest signal, unless it was handled or came before `since`. */
function unhandledSignal({ task, pr, issue, signal, signalKind }: QaFacts, since: string): string | null {
  const events = signalKind === "label"
    ? pr.labelEvents.filter(({ label }) => label === signal)
    : issue?.history.filter(({ status }) => status === signal) ?? [];
  const newest = events.map(({ at }) => at).sort((a, b) => Date.parse(a) - Date.parse(b)).at(-1);
  // `since` is stored in whole seconds, so an event in that same second counts.
  if (!newest || isLater(since, newest)) return null;
  return task.last_handled_signal_at === null || isLater(newest, task.last_handled_signal_at) ? newest : null;
}
