import type { LoggedRun } from "./logged_line.ts";
import type { TaskLog } from "./read_log.ts";
import { type RunTotals, runTotals } from "./run_totals.ts";
import type { Grouping } from "./grouping.ts";

export interface Group extends RunTotals {
  name: string;
}

const GROUP_NAME: Record<Grouping, (run: LoggedRun, task: TaskLog) => string> = {
  agent: (run) => run.agent,
  project: (_, task) => task.project,
  model: (run) => run.models?.toSorted().join(", ") || "(unknown)",
  task: (_, task) => `${task.project}/${task.branch}`,
};

/** The finished runs, grouped. Most tokens first, then most runs, then by name. */
export function breakdown(tasks: readonly TaskLog[], by: Grouping): Group[] {
  const groups = new Map<string, LoggedRun[]>();
  for (const task of tasks) {
    for (const event of task.events) {
      if (event.type === "agent_run_finished") groups.getOrInsert(GROUP_NAME[by](event, task), []).push(event);
    }
  }
  return Array.from(groups, ([name, runs]) => ({ name, ...runTotals(runs) }))
    .sort((a, b) => b.tokens_total - a.tokens_total || b.runs - a.runs || (a.name < b.name ? -1 : 1));
}
