import { wordsOfLink } from "../forges/words.ts";
import type { AgentCounts, Cache, Task } from "./task.ts";

const PR_ICONS = { draft: "📝", open: "📖", merged: "✅", closed: "🚫" } as const;
const ACTIVITY_ICONS = { running: "🏃", waiting: "💭", queued: "⏳", failed: "❌" } as const;
const NO_ISSUE = "N/A";
const UNKNOWN = "?";

export const NO_AGENTS: AgentCounts = { total: 0, running: 0, waiting: 0, failed: 0, queued: 0 };

export function pullRequestCell(pr: Cache["pr"]): string {
  if (!pr) return "-";
  const number = pr.number === null ? "" : wordsOfLink(pr.url).reference(pr.number);
  return pr.state === "unknown" ? number : `${PR_ICONS[pr.state]} ${pr.state} ${number}`.trim();
}

export function activityCell(agents: AgentCounts): string {
  const kinds = Object.keys(ACTIVITY_ICONS) as (keyof typeof ACTIVITY_ICONS)[];
  return kinds.filter((kind) => agents[kind] > 0).map((kind) => `${ACTIVITY_ICONS[kind]} ${agents[kind]}`)
    .join(" · ") || "-";
}

export function trackerCell(task: Task): string {
  return task.issue ? task.cached?.tracker_status ?? UNKNOWN : NO_ISSUE;
}

/** Whether a listing has all it shows. `task:state`, for one, caches the pull request but not the issue's status. */
export function isCached({ cached, cached_at: cachedAt, issue }: Task): boolean {
  return cached !== undefined && (cachedAt !== null || !issue || cached.tracker_status !== null);
}

/** Updates the cache, and the rendered cells that are stored beside it. */
export function updateCache(task: Task, changes: Partial<Cache>): void {
  const cached = task.cached = { tracker_status: null, pr: null, agents: NO_AGENTS, ...task.cached, ...changes };
  task.cached_tracker_status = trackerCell(task);
  task.cached_pr_state = pullRequestCell(cached.pr);
  task.cached_agent_count = cached.agents.total;
  task.cached_agent_activity = activityCell(cached.agents);
}

/** The earlier tool stored only the rendered cells. */
export function cacheFromCells(task: Task): Cache | undefined {
  const { cached_tracker_status: status, cached_pr_state: prCell, cached_agent_activity: activity } = task;
  if (status === null && prCell === null && activity === null) return undefined;
  const counted = (icon: string): number => Number(activity?.match(new RegExp(`${icon}\\s*(\\d+)`))?.[1] ?? 0);
  return {
    tracker_status: status === NO_ISSUE || status === UNKNOWN ? null : status,
    pr: pullRequestFromCell(prCell ?? "-", task.pr_number),
    agents: {
      total: task.cached_agent_count ?? 0,
      running: counted(ACTIVITY_ICONS.running),
      waiting: counted(ACTIVITY_ICONS.waiting),
      failed: counted(ACTIVITY_ICONS.failed),
      queued: counted(ACTIVITY_ICONS.queued),
    },
  };
}

function pullRequestFromCell(cell: string, pinned: number | null): Cache["pr"] {
  const state = (Object.keys(PR_ICONS) as (keyof typeof PR_ICONS)[]).find((name) => cell.includes(name));
  const number = Number(cell.match(/#(\d+)/)?.[1]) || pinned;
  return state || number ? { number, url: null, state: state ?? "unknown", draft: state === "draft" } : null;
}
