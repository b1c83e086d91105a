import type { Usage } from "../domain/usage.ts";
import { average, roundTo, sum } from "./figures.ts";
import type { LoggedRun } from "./logged_line.ts";

export interface RunTotals {
  runs: number;
  duration_s: number;
  avg_run_s: number;
  tokens_in: number;
  /** Output and reasoning. */
  tokens_out: number;
  cache_read: number;
  cache_write: number;
  tokens_total: number;
  /** Null when no run reported one, which is not the same as free. */
  cost: number | null;
}

export function runTotals(runs: readonly LoggedRun[]): RunTotals {
  const reported = (field: keyof Usage | "duration_s" | "cost"): number[] =>
    runs.map((run) => run[field]).filter((value) => typeof value === "number");
  const durations = reported("duration_s");
  const costs = reported("cost");
  const tokens = {
    tokens_in: sum(reported("input")),
    tokens_out: sum(reported("output")) + sum(reported("reasoning")),
    cache_read: sum(reported("cache_read")),
    cache_write: sum(reported("cache_write")),
  };
  return {
    runs: runs.length,
    duration_s: Math.round(sum(durations)),
    avg_run_s: average(durations),
    ...tokens,
    tokens_total: sum(Object.values(tokens)),
    cost: costs.length > 0 ? roundTo(4, sum(costs)) : null,
  };
}
