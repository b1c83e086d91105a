import { SECOND_MS, timestamp } from "../platform/clock.ts";
import { NO_DATA } from "./figures.ts";
import type { Logged, LoggedRun } from "./logged_line.ts";
import type { TaskLog } from "./read_log.ts";
import { type RunTotals, runTotals } from "./run_totals.ts";

/** The beginning of a stay in a state. Its length is `NO_DATA` until the next state or the close. */
type Stay =
  & { dwell_s: number }
  & (
    | { event: "task_opened"; initial_state: string | null }
    | { event: "state_entered"; from: string | null; to: string }
  );

/** A count is null when the runtime did not report it. */
interface RunEntry {
  event: "agent_run_finished";
  agent: string;
  status: string | null;
  started_at: string | null;
  models: string[];
  harvest: string | null;
  duration_s: number | null;
  tokens_in: number | null;
  tokens_out: number | null;
  cache_read: number | null;
  cache_write: number | null;
  cost: number | null;
}

export type HistoryEntry =
  & { ts: string }
  & (
    | Stay
    | RunEntry
    | { event: "yolo_round" } & Omit<Logged<"yolo_round">, "type" | "at">
    | { event: "task_closed"; final_state: string | null; merged: boolean; duration_s: number | null }
  );

export interface TaskHistory {
  project: string;
  branch: string;
  entries: HistoryEntry[];
  totals: Omit<RunTotals, "avg_run_s" | "tokens_total">;
}

export function taskHistory({ project, branch, events }: TaskLog): TaskHistory {
  const entries: HistoryEntry[] = [];
  let stay: { entry: Stay; since: number } | null = null;
  for (const event of events) {
    const { at } = event;
    const ts = timeOf(at);
    if (stay && (event.type === "state_entered" || event.type === "task_closed")) stay.entry.dwell_s = at - stay.since;
    switch (event.type) {
      case "task_opened": {
        const entry = { ts, event: event.type, initial_state: event.initial_state ?? null, dwell_s: NO_DATA };
        stay = { entry, since: at };
        entries.push(entry);
        break;
      }
      case "state_entered": {
        const entry = { ts, event: event.type, from: event.from ?? null, to: event.to, dwell_s: NO_DATA };
        stay = { entry, since: at };
        entries.push(entry);
        break;
      }
      case "agent_run_finished":
        entries.push({ ts, ...runEntry(event) });
        break;
      case "yolo_round": {
        const { type, at: _at, ...round } = event;
        entries.push({ ts, event: type, ...round });
        break;
      }
      case "task_closed": {
        const { final_state = null, merged, duration_s = null } = event;
        stay = null;
        entries.push({ ts, event: event.type, final_state, merged: merged ?? false, duration_s });
      }
    }
  }
  const { avg_run_s: _average, tokens_total: _total, ...totals } = runTotals(
    events.filter((event) => event.type === "agent_run_finished"),
  );
  return { project, branch, entries, totals };
}

function timeOf(seconds: number): string {
  return timestamp(new Date(seconds * SECOND_MS));
}

function runEntry(run: LoggedRun): RunEntry {
  const { output = null, reasoning = null } = run;
  return {
    event: run.type,
    agent: run.agent,
    status: run.status ?? null,
    started_at: run.started === null ? null : timeOf(run.started),
    models: run.models ?? [],
    harvest: run.harvest ?? null,
    duration_s: run.duration_s ?? null,
    tokens_in: run.input ?? null,
    tokens_out: reasoning === null ? output : reasoning + (output ?? 0),
    cache_read: run.cache_read ?? null,
    cache_write: run.cache_write ?? null,
    cost: run.cost ?? null,
  };
}
