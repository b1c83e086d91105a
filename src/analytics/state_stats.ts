import { average } from "./figures.ts";
import type { TaskLog } from "./read_log.ts";

export interface StateStats {
  state: string;
  entries: number;
  avg_dwell_s: number;
}

/** Most entries first. Opening a task enters its first state. A stay that still goes on has no length. */
export function stateStats(tasks: readonly TaskLog[]): StateStats[] {
  const tallies = new Map<string, { entries: number; dwells: number[] }>();
  for (const { events } of tasks) {
    let stay: { since: number; dwells: number[] } | null = null;
    for (const event of events) {
      if (event.type === "task_closed") stay?.dwells.push(event.at - stay.since);
      if (event.type === "task_opened" || event.type === "task_closed") stay = null;
      const state = event.type === "task_opened" ? event.initial_state : event.type === "state_entered" && event.to;
      if (!state) continue;
      stay?.dwells.push(event.at - stay.since);
      const tally = tallies.getOrInsert(state, { entries: 0, dwells: [] });
      tally.entries++;
      stay = { since: event.at, dwells: tally.dwells };
    }
  }
  return Array.from(tallies, ([state, { entries, dwells }]) => ({ state, entries, avg_dwell_s: average(dwells) }))
    .sort((a, b) => b.entries - a.entries || (a.state < b.state ? -1 : 1));
}
