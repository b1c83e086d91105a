import { average, percentage, sum } from "./figures.ts";
import type { LoggedLine, LoggedRun } from "./logged_line.ts";
import type { TaskLog } from "./read_log.ts";
import { runTotals } from "./run_totals.ts";

export interface AgentStats {
  agent: string;
  runs: number;
  starts: number;
  avg_run_s: number;
  tokens_in: number;
  tokens_out: number;
  reasoning: number;
  context_tokens: number;
  cache_read: number;
  cache_write: number;
  cache_hit_pct: number;
  cost: number | null;
  avg_user_wait_s: number;
}

interface Tally {
  starts: number;
  runs: LoggedRun[];
  waits: number[];
}

/** Most runs first. */
export function agentStats(tasks: readonly TaskLog[]): AgentStats[] {
  const tallies = new Map<string, Tally>();
  const tallyOf = (agent: string): Tally =>
    tallies.getOrInsertComputed(agent, () => ({ starts: 0, runs: [], waits: [] }));
  for (const { events } of tasks) {
    const turns = events.filter((event) => event.type === "state_entered" || event.type === "task_closed");
    for (const event of events) {
      if (event.type === "agent_run_started") tallyOf(event.agent).starts++;
      if (event.type !== "agent_run_finished") continue;
      const { runs, waits } = tallyOf(event.agent);
      runs.push(event);
      const wait = waitAfter(event, turns);
      if (wait !== null) waits.push(wait);
    }
  }
  return Array.from(tallies, ([agent, tally]) => summarise(agent, tally))
    .sort((a, b) => b.runs - a.runs || (a.agent < b.agent ? -1 : 1));
}

/** Seconds from the run's end to the next state change. Null when none has come yet, or the task was closed first. */
function waitAfter(run: LoggedRun, turns: readonly LoggedLine[]): number | null {
  const next = turns.find((turn) => turn.at >= run.finished);
  return next?.type === "state_entered" ? next.at - run.finished : null;
}

function summarise(agent: string, { starts, runs, waits }: Tally): AgentStats {
  const { avg_run_s, tokens_in, tokens_out, cache_read, cache_write, cost } = runTotals(runs);
  const context = tokens_in + cache_read + cache_write;
  return {
    agent,
    runs: runs.length,
    starts,
    avg_run_s,
    tokens_in,
    tokens_out,
    reasoning: sum(runs.map((run) => run.reasoning ?? 0)),
    context_tokens: context,
    cache_read,
    cache_write,
    cache_hit_pct: percentage(cache_read, context),
    cost,
    avg_user_wait_s: average(waits),
  };
}
