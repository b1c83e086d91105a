import type { SessionCounts } from "../backends/backend.ts";
import type { Snapshot } from "../forges/forge.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { type Known, known, unknownBecause } from "../platform/known.ts";
import { askForSessions } from "../tasks/agents/backend_sessions.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { fetchSnapshots, subjectOf } from "../tasks/task_pull_request.ts";
import type { IssueStatus } from "../trackers/tracker.ts";

/** What GitHub and the tracker say of one task. */
export interface Observation {
  /** The record as it was before they were asked. */
  task: Task;
  pullRequest: Known<PullRequest | null>;
  issue: Known<IssueStatus | null>;
  /** What the agent backend shows in its worktree; absent when that is unknown. */
  sessions?: SessionCounts;
}

const NO_ANSWER = unknownBecause("no answer");

/** Asks about all the tasks at once. It never throws: what could not be had is unknown. */
export async function observe(context: ProjectContext, tasks: readonly Task[]): Promise<Observation[]> {
  if (tasks.length === 0) return [];
  const { project, tracker } = context;
  // An issue of a tracker that the project no longer uses cannot be asked about.
  const keyOf = ({ issue }: Task): string | null =>
    issue && (!issue.provider || issue.provider === project.issue_tracker.provider) ? issue.key : null;
  const watchedLabel = tracker.qaSignal === "label" ? project.testing.failure_signal : null;
  const subjects = tasks.map((task) => ({
    ...subjectOf(task, tracker.keyStyle === "number" && Number(keyOf(task)) || null),
    watchedLabel,
  }));
  const keys = [...new Set(tasks.flatMap((task) => keyOf(task) ?? []))];
  const allUnknown = (error: unknown): Map<string, Snapshot> =>
    new Map(tasks.map(({ branch }) => [branch, { pullRequest: unknownBecause(error), issueStatus: null }]));

  const [snapshots, statuses, sessions] = await Promise.all([
    fetchSnapshots(context, subjects).catch(allUnknown),
    keys.length > 0 ? tracker.fetchStatuses?.(context, keys) : undefined,
    askForSessions(context, tasks),
  ]);
  return tasks.map((task) => {
    const snapshot = snapshots.get(task.branch);
    const key = keyOf(task);
    const issue = key === null ? known(null) : statuses ? statuses.get(key) ?? NO_ANSWER : issueInSnapshot(snapshot);
    return { task, pullRequest: snapshot?.pullRequest ?? NO_ANSWER, issue, sessions: sessions.get(task.branch) };
  });
}

/** Why an observation is incomplete, if it is. */
export function gapIn({ pullRequest, issue }: Observation): string | null {
  if (!pullRequest.known) return pullRequest.error;
  return pullRequest.value?.checksError ?? (issue.known ? null : issue.error);
}

function issueInSnapshot(snapshot: Snapshot | undefined): Known<IssueStatus> {
  const status = snapshot?.issueStatus ?? NO_ANSWER;
  return status.known ? known({ status: status.value, history: [] }) : status;
}
