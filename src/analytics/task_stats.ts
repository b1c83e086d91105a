import { average, percentage, percentile } from "./figures.ts";
import type { Logged } from "./logged_line.ts";
import type { TaskLog } from "./read_log.ts";

export interface TaskStats {
  project: string;
  opened: number;
  closed: number;
  merge_rate_pct: number;
  avg_life_s: number;
  p50_life_s: number;
  p90_life_s: number;
}

/** Per project: the branches opened in the period, and what became of those. */
export function taskStats(tasks: readonly TaskLog[]): TaskStats[] {
  const opened = tasks.filter(({ events }) => events.some((event) => event.type === "task_opened"));
  return Array.from(Map.groupBy(opened, (task) => task.project), ([project, ofProject]) => {
    const closings = ofProject.flatMap((task) => closingOf(task) ?? []);
    const lives = closings.flatMap((closing) => closing.duration_s ?? []);
    const merged = closings.filter((closing) => closing.merged).length;
    return {
      project,
      opened: ofProject.length,
      closed: closings.length,
      merge_rate_pct: closings.length > 0 ? percentage(merged, closings.length) : 0,
      avg_life_s: average(lives),
      p50_life_s: percentile(lives, 0.5),
      p90_life_s: percentile(lives, 0.9),
    };
  });
}

/** A close that precedes the first opening ended an older task of the same name. */
function closingOf({ events }: TaskLog): Logged<"task_closed"> | undefined {
  return events.slice(events.findIndex((event) => event.type === "task_opened"))
    .findLast((event) => event.type === "task_closed");
}
