import { messageOf, summaryOf, UsageError } from "../platform/errors.ts";
import { SetupError } from "./setup_error.ts";
import type { TurnResult } from "./turn.ts";

const BLANK = {
  schema_revision: "1",
  run_id: null,
  session_id: null,
  trace_id: null,
  outcome: null,
  text: null,
  output: null,
  error: null,
  denied: [],
  accounting: null,
};

const MOST_REFUSALS = 100;

type Envelope = Record<keyof typeof BLANK, unknown>;

/** What `--json` prints. Counts are decimal strings, which no JSON reader rounds. */
export function turnEnvelope(result: TurnResult, { hasSchema }: { hasSchema: boolean }): Envelope {
  const { usage, cost } = result;
  const decimal = (count: number | undefined): string | null => count === undefined ? null : BigInt(count).toString();
  const completed = result.outcome === "completed";
  return {
    ...BLANK,
    run_id: result.runId,
    session_id: result.sessionId,
    trace_id: result.traceId,
    outcome: result.outcome,
    text: completed ? result.answer : null,
    output: completed && hasSchema ? JSON.parse(result.answer) : null,
    error: result.error,
    denied: result.denied.slice(0, MOST_REFUSALS).map(({ command, reason }) => ({
      command: summaryOf(command),
      reason: summaryOf(reason),
    })),
    accounting: {
      model_calls: decimal(result.modelCalls),
      tool_calls: decimal(result.toolCalls),
      input_tokens: decimal(usage?.input),
      output_tokens: decimal(usage?.output),
      reasoning_tokens: decimal(usage?.reasoning),
      cache_read_tokens: decimal(usage?.cache_read),
      cache_write_tokens: decimal(usage?.cache_write),
      cost_micro_usd: cost === null ? null : decimal(Math.round(cost * 1e6)),
    },
  };
}

/** The envelope of a turn that never started. */
export function setupEnvelope(error: unknown): Envelope {
  const fallback = error instanceof UsageError ? "invalid_arguments" : "invalid_configuration";
  return { ...BLANK, error: { code: error instanceof SetupError ? error.code : fallback, message: messageOf(error) } };
}
