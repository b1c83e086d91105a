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

/** Per project: each opening in the period, and what became of it. */
export function taskStats(tasks: readonly TaskLog[]): TaskStats[] {
  const opened = tasks.filter(({ events }) => events.some((event) => event.type === "task_opened"));
  return Array.from(Map.groupBy(opened, (task) => task.project), ([project, ofProject]) => {
    const endings = ofProject.flatMap(endingsOf);
    const closings = endings.filter((ending) => ending !== null);
    const lives = closings.flatMap((closing) => closing.duration_s ?? []);
    const merged = closings.filter((closing) => closing.merged).length;
    return {
      project,
      opened: endings.length,
      closed: closings.length,
      merge_rate_pct: closings.length > 0 ? percentage(merged, closings.length) : 0,
      avg_life_s: average(lives),
      p50_life_s: percentile(lives, 0.5),
      p90_life_s: percentile(lives, 0.9),
    };
  });
}

/** For each opening of the branch, its close or null. A close before the first opening ended an older task. */
function endingsOf({ events }: TaskLog): (Logged<"task_closed"> | null)[] {
  const endings: (Logged<"task_closed"> | null)[] = [];
  for (const event of events) {
    if (event.type === "task_opened") endings.push(null);
    else if (event.type === "task_closed" && endings.length > 0) endings[endings.length - 1] = event;
  }
  return endings;
}
