import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { issueReference } from "../domain/issue_reference.ts";
import type { ProjectType } from "../domain/project_type.ts";
import type { StateName } from "../domain/state_name.ts";
import { formatAge } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import { hasWorkSession } from "../tasks/agents/work_sessions.ts";
import { activityCell, isCached, pullRequestCell, trackerCell } from "../tasks/cache.ts";
import { STATES } from "../tasks/states.ts";
import type { AgentCounts, Cache, Task } from "../tasks/task.ts";
import { countAgents, runsOf } from "../tasks/task_runs.ts";
import { listTasks } from "../tasks/task_store.ts";
import { isYolo } from "../tasks/yolo_round.ts";
import { type Attention, attentionOf, type Situation } from "./attention.ts";
import { type StackPlace, stackPlaceOf } from "./stacks.ts";

export interface InboxFilter {
  project?: string;
  type?: ProjectType;
  states?: readonly StateName[];
}

/** A task as `task:list --format=json` gives it. */
export interface InboxEntry {
  project: string;
  branch: string;
  state: StateName;
  state_label: string;
  waiting_for_feedback: boolean;
  summary: string | null;
  issue: { provider: string; key: string; title: string; url: string } | null;
  tracker_status: string | null;
  pr: Cache["pr"];
  ci: { red: boolean; ignored: boolean };
  agents: AgentCounts;
  attention: Attention | null;
  stack: StackPlace | null;
  /** Absent while it is off. */
  yolo?: true;
  /** The first of its ten ports. */
  port: number | null;
  close_blocked: string | null;
  /** What the conflict resolver wants checked. Absent when there is nothing. */
  resolver_doubt?: string;
  worktree_path: string;
  state_entered_at: string;
  created_at: string;
  updated_at: string;
  cached_at: string | null;
}

export const INBOX_COLUMNS = [
  "Project",
  "Task",
  "State",
  "Agents",
  "Activity",
  "Issue",
  "Tracker",
  "PR",
  "Since",
] as const;

export interface InboxRow {
  entry: InboxEntry;
  cells: Record<typeof INBOX_COLUMNS[number], string>;
  /** False until its pull request and its issue have been looked up once. */
  isCached: boolean;
  /** See {@link needKeyOf}. Null while the task does not need the user. */
  needKey: string | null;
}

export function projectsMatching(config: Config, { project, type }: InboxFilter): Project[] {
  return (project === undefined ? config.projects : [config.project(project)])
    .filter((candidate) => type === undefined || candidate.type === type);
}

/** Every task that passes the filter, furthest along first. It reads local files only. */
export function buildInbox(host: Host, config: Config, filter: InboxFilter = {}): InboxRow[] {
  const projects = new Map(projectsMatching(config, filter).map((project) => [project.name, project]));
  const tasks = listTasks(host);
  const situationOf = situationReader(host, tasks);
  const now = host.now();
  return tasks.filter((task) => !filter.states?.length || filter.states.includes(task.state)).sort(listOrder)
    .flatMap((task) => {
      const project = projects.get(task.project);
      if (!project) return [];
      const situation = situationOf(task, project);
      const entry = entryOf(situation);
      const needKey = entry.attention && needKeyOf(entry.attention, situation);
      return [{ entry, cells: cellsOf(task, entry, now), isCached: isCached(task), needKey }];
    });
}

/** Reads once what the situations of all tasks share. `everyTask` holds those of all projects. */
export function situationReader(host: Host, everyTask: readonly Task[]): (task: Task, project: Project) => Situation {
  const byBranch = Map.groupBy(everyTask, (task) => task.branch);
  const supervised = listSupervisedRuns(host);
  return (task, project) => {
    const runs = runsOf(host, task, supervised);
    return {
      task,
      project,
      runs,
      agents: countAgents(task, runs),
      isAmbiguous: byBranch.get(task.branch)?.length !== 1,
      stack: stackPlaceOf(task, byBranch.get(task.base_branch ?? "")),
      isWorkedOn: () => hasWorkSession(host, task),
    };
  };
}

/**
 * Stays the same for as long as a need is no news. A task leaves the inbox while an agent runs, so after a new run the
 * same words are news, even if nobody looked in between.
 */
export function needKeyOf({ reason }: Attention, { runs }: Situation): string {
  return `${reason} (after run ${runs.at(-1)?.run_id ?? "none"})`;
}

/** The tasks that need the user, failed runs first, and the rest. */
export function splitInbox(rows: readonly InboxRow[]): { waiting: InboxRow[]; others: InboxRow[] } {
  const waiting = rows.filter(({ entry }) => entry.waiting_for_feedback);
  return {
    waiting: waiting.sort((a, b) => b.entry.agents.failed - a.entry.agents.failed),
    others: rows.filter(({ entry }) => !entry.waiting_for_feedback),
  };
}

function listOrder(a: Task, b: Task): number {
  return STATES[a.state].rank - STATES[b.state].rank || Date.parse(a.state_entered_at) - Date.parse(b.state_entered_at);
}

function entryOf(situation: Situation): InboxEntry {
  const { task, agents } = situation;
  const attention = attentionOf(situation);
  const { issue, cached } = task;
  return {
    project: task.project,
    branch: task.branch,
    state: task.state,
    state_label: STATES[task.state].label,
    ...isYolo(task, situation.project) ? { yolo: true } : {},
    waiting_for_feedback: attention !== null,
    summary: task.summary,
    issue: issue && { provider: issue.provider, key: issue.key, title: issue.title, url: issue.url },
    tracker_status: cached?.tracker_status ?? null,
    pr: pullRequestOf(task),
    ci: { red: cached?.ci ? cached.ci === "red" : task.state === "ci-red", ignored: task.ci_ignored },
    agents,
    attention,
    stack: situation.stack ?? null,
    port: task.port ?? null,
    close_blocked: task.close_blocked ?? null,
    ...task.resolver_doubt ? { resolver_doubt: task.resolver_doubt } : {},
    worktree_path: task.worktree_path,
    state_entered_at: task.state_entered_at,
    created_at: task.created_at,
    updated_at: task.updated_at,
    cached_at: task.cached_at,
  };
}

function pullRequestOf({ cached, pr_number: number, merged }: Task): Cache["pr"] {
  if (cached?.pr) return { ...cached.pr, state: merged ? "merged" : cached.pr.state };
  return number !== null || merged ? { number, url: null, state: merged ? "merged" : "unknown", draft: false } : null;
}

function cellsOf(task: Task, entry: InboxEntry, now: Date): InboxRow["cells"] {
  const { issue } = task;
  return {
    Project: task.project,
    Task: task.branch,
    State: entry.state_label,
    Agents: String(entry.agents.total),
    Activity: activityCell(entry.agents),
    Issue: issue ? `${issueReference(issue)} ${issue.title}` : task.summary ?? "-",
    Tracker: trackerCell(task),
    PR: pullRequestCell(entry.pr),
    Since: formatAge(task.state_entered_at, now),
  };
}
