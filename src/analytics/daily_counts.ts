import { DAY_MS, isoDay, SECOND_MS } from "../platform/clock.ts";
import type { TaskLog } from "./read_log.ts";

export interface DailyCount {
  /** `YYYY-MM-DD`, in UTC. */
  day: string;
  opened: number;
  closed: number;
}

/** One entry for each day from `since`, or else from the first opening or close, until today. */
export function dailyCounts(tasks: readonly TaskLog[], since: Date | undefined, now: Date): DailyCount[] {
  const dayOf = (milliseconds: number): number => Math.floor(milliseconds / DAY_MS);
  const events = tasks.flatMap((task) => task.events.filter(({ type }) => type.startsWith("task_")));
  const byDay = Map.groupBy(events, (event) => dayOf(event.at * SECOND_MS));
  const today = dayOf(now.getTime());
  const first = since ? dayOf(since.getTime()) : Math.min(today, ...byDay.keys());
  return Array.from({ length: today - first + 1 }, (_, offset) => {
    const ofDay = byDay.get(first + offset) ?? [];
    const opened = ofDay.filter((event) => event.type === "task_opened").length;
    return {
      day: isoDay(new Date((first + offset) * DAY_MS)),
      opened,
      closed: ofDay.length - opened,
    };
  });
}
