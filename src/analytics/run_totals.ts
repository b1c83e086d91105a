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
  const tokens = { tokens_in: 0, tokens_out: 0, cache_read: 0, cache_write: 0 };
  const durations: number[] = [];
  let cost: number | null = null;
  for (const run of runs) {
    tokens.tokens_in += run.input ?? 0;
    tokens.tokens_out += (run.output ?? 0) + (run.reasoning ?? 0);
    tokens.cache_read += run.cache_read ?? 0;
    tokens.cache_write += run.cache_write ?? 0;
    if (typeof run.duration_s === "number") durations.push(run.duration_s);
    if (typeof run.cost === "number") cost = (cost ?? 0) + run.cost;
  }
  return {
    runs: runs.length,
    duration_s: Math.round(sum(durations)),
    avg_run_s: average(durations),
    ...tokens,
    tokens_total: sum(Object.values(tokens)),
    cost: cost === null ? null : roundTo(4, cost),
  };
}
