import type { PullRequest } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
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
export function qaFailure({ task, pr, issue, signal, signalKind }: QaFacts): Partial<Task> | null {
  if (signal === null) return null;
  if (signalKind === "status") {
    const isNew = issue?.status === signal && task.last_seen_issue_status !== signal;
    return isNew ? { last_seen_issue_status: signal } : null;
  }
  const events = signalKind === "label"
    ? pr.labelEvents.filter(({ label }) => label === signal)
    : issue?.history.filter(({ status }) => status === signal) ?? [];
  const newest = events.map(({ at }) => at).sort((a, b) => Date.parse(a) - Date.parse(b)).at(-1);
  // The baseline is stored in whole seconds, so an event in that same second counts.
  if (!newest || isLater(task.needs_testing_entered_at ?? task.state_entered_at, newest)) return null;
  const isHandled = task.last_handled_signal_at !== null && !isLater(newest, task.last_handled_signal_at);
  return isHandled ? null : { last_handled_signal_at: newest };
}
