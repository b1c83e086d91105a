// A turn is one prompt, carried through model calls and tool calls to its answer. Printed text calls it a task.
import type { Usage } from "../domain/usage.ts";
import type { Refusal } from "../policy/tool_call.ts";

/** Every way that a turn which has started can fail to complete, and the outcome it is reported under. */
export const OUTCOMES = {
  cancelled: "cancelled",
  deadline_exceeded: "timed_out",
  model_call_limit: "limit_reached",
  tool_call_limit: "limit_reached",
  authentication_failed: "failed",
  rate_limited: "failed",
  provider_error: "failed",
  network_error: "failed",
  output_truncated: "failed",
  content_filtered: "failed",
  empty_answer: "failed",
  output_invalid: "failed",
  internal_error: "failed",
} as const;

export type FailureCode = keyof typeof OUTCOMES;

export class TurnFailure extends Error {
  constructor(readonly code: FailureCode, message: string, readonly isTemporary = false) {
    super(message);
  }
}

/** What one model call used. Null where the provider did not say. */
export interface Spending {
  usage: Usage | null;
  /** In US dollars. */
  cost: number | null;
}

export interface TurnIds {
  runId: string;
  sessionId: string;
  traceId: string;
}

export interface TurnResult extends TurnIds, Spending {
  outcome: "completed" | typeof OUTCOMES[FailureCode];
  /** Empty unless the turn completed. Under an output schema it is valid JSON. */
  answer: string;
  error: { code: FailureCode; message: string } | null;
  /** Whether the error will pass, as a rate limit or an outage does. */
  isTemporary: boolean;
  modelCalls: number;
  toolCalls: number;
  models: string[];
  denied: Refusal[];
}

export type ToolKind = "read" | "search" | "execute" | "edit" | "other";

export interface ToolUse {
  id: string;
  name: string;
  kind: ToolKind;
  /** The call in one line, such as `read src/cart.ts`. */
  title: string;
  /** The call as a refusal records it: a shell command in full, or else the action and its subject. */
  command: string;
  input: unknown;
}

export interface ToolResult {
  status: "completed" | "failed" | "refused";
  output: string;
}

export type TurnEvent =
  | { type: "run_started"; prompt: string }
  | { type: "model_started"; call: number; model: string }
  | { type: "text" | "reasoning"; delta: string }
  | { type: "model_finished"; text: string } & Spending
  | { type: "context_shortened" }
  | { type: "tool_started"; tool: ToolUse }
  | { type: "tool_finished"; tool: ToolUse } & ToolResult
  | { type: "run_finished"; result: TurnResult };
