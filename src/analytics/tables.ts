import { capitalise } from "../platform/wording.ts";
import type { AgentStats } from "./agent_stats.ts";
import type { Group } from "./breakdown.ts";
import { formatCost, formatCount, formatDuration, formatPercentage } from "./figures.ts";
import type { Grouping } from "./grouping.ts";
import type { StateStats } from "./state_stats.ts";
import type { TaskStats } from "./task_stats.ts";

/** A column of a statistics table, for the terminal and the dashboard. The first of each table names the row. */
export interface Figure<Row> {
  title: string;
  cell(row: Row): string;
  /** A phone leaves out every column that has one; a narrow terminal, the highest number first. */
  dropOrder?: number;
}

export const TASK_FIGURES: readonly Figure<TaskStats>[] = [
  { title: "Project", cell: (row) => row.project },
  { title: "Opened", cell: (row) => String(row.opened) },
  { title: "Closed", cell: (row) => String(row.closed) },
  { title: "Merged", cell: (row) => row.closed > 0 ? formatPercentage(row.merge_rate_pct) : "-" },
  { title: "Avg life", cell: (row) => formatDuration(row.avg_life_s) },
  { title: "Median", cell: (row) => formatDuration(row.p50_life_s), dropOrder: 1 },
  { title: "p90", cell: (row) => formatDuration(row.p90_life_s), dropOrder: 2 },
];

export const AGENT_FIGURES: readonly Figure<AgentStats>[] = [
  { title: "Agent", cell: (row) => row.agent },
  { title: "Runs", cell: (row) => String(row.runs) },
  { title: "Starts", cell: (row) => String(row.starts), dropOrder: 3 },
  { title: "Avg run", cell: (row) => formatDuration(row.avg_run_s) },
  { title: "In", cell: (row) => formatCount(row.tokens_in) },
  { title: "Out", cell: (row) => formatCount(row.tokens_out) },
  { title: "Context", cell: (row) => formatCount(row.context_tokens), dropOrder: 4 },
  { title: "Cache hit", cell: (row) => formatPercentage(row.cache_hit_pct), dropOrder: 1 },
  { title: "Cost", cell: (row) => formatCost(row.cost) },
  { title: "Until next step", cell: (row) => formatDuration(row.avg_user_wait_s), dropOrder: 2 },
];

export const STATE_FIGURES: readonly Figure<StateStats>[] = [
  { title: "State", cell: (row) => row.state },
  { title: "Entries", cell: (row) => String(row.entries) },
  { title: "Avg stay", cell: (row) => formatDuration(row.avg_dwell_s) },
];

export function groupFigures(by: Grouping): Figure<Group>[] {
  return [
    { title: capitalise(by), cell: (row) => row.name },
    { title: "Runs", cell: (row) => String(row.runs) },
    { title: "Run time", cell: (row) => formatDuration(row.duration_s), dropOrder: 3 },
    { title: "Avg run", cell: (row) => formatDuration(row.avg_run_s), dropOrder: 4 },
    { title: "In", cell: (row) => formatCount(row.tokens_in), dropOrder: 2 },
    { title: "Out", cell: (row) => formatCount(row.tokens_out), dropOrder: 1 },
    { title: "Cache read", cell: (row) => formatCount(row.cache_read), dropOrder: 5 },
    { title: "Cache write", cell: (row) => formatCount(row.cache_write), dropOrder: 6 },
    { title: "Tokens", cell: (row) => formatCount(row.tokens_total) },
    { title: "Cost", cell: (row) => formatCost(row.cost) },
  ];
}
