import type { ModelMessage, ToolCallPart, ToolResultPart } from "ai";
import { WRITE_UP_PROMPT } from "../domain/agent_prompt.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Refusal } from "../policy/tool_call.ts";
import { callModel, type ModelReply } from "./model/call_model.ts";
import { totalSpending } from "./model/spending.ts";
import { type Session, toolboxOf } from "./session.ts";
import { DEFAULT_CONTEXT_TOKENS, shortenConversation, soundsTooLong, tokensIn } from "./shorten_conversation.ts";
import { describeUse, useTool } from "./tools/use_tool.ts";
import { randomId, startSpan, type TraceContext, traceHeaders } from "./trace_context.ts";
import { OUTCOMES, type TurnEvent, TurnFailure, type TurnResult } from "./turn.ts";

/** For one model call. */
const MOST_SHORTENINGS = 5;

export interface TurnRequest {
  prompt: string;
  /** The conversation so far. The turn adds to it, and leaves it fit to be continued however it ends. */
  messages?: ModelMessage[];
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
}

/** Calls the model and its tools in turn until it answers. It never throws, and returns once no child is left. */
export function runTurn(session: Session, request: TurnRequest): Promise<TurnResult> {
  return new Turn(session, request).run();
}

class Turn {
  readonly #runId = randomId(16);
  readonly #span: TraceContext;
  readonly #messages: ModelMessage[];
  readonly #stop = new AbortController();
  readonly #replies: ModelReply[] = [];
  readonly #denied: Refusal[] = [];
  #modelCalls = 0;
  #toolCalls = 0;
  #contextTokens: number;

  constructor(readonly session: Session, readonly request: TurnRequest) {
    this.#span = startSpan(session.traceParent ?? null);
    this.#messages = request.messages ?? [];
    this.#contextTokens = session.limits.contextTokens ?? DEFAULT_CONTEXT_TOKENS;
  }

  async run(): Promise<TurnResult> {
    const { keys } = this.session.endpoint;
    let answer = "";
    let error: TurnResult["error"] = null;
    let isTemporary = false;
    try {
      using _watch = this.#watchForStop();
      const prompt = keys.redact(this.request.prompt);
      this.#emit({ type: "run_started", prompt });
      this.#messages.push({ role: "user", content: prompt });
      answer = keys.redact(await this.#converse());
    } catch (thrown) {
      isTemporary = thrown instanceof TurnFailure && thrown.isTemporary;
      const code = thrown instanceof TurnFailure ? thrown.code : "internal_error";
      error = { code, message: keys.redact(thrown instanceof TurnFailure ? thrown.message : summaryOf(thrown)) };
    }
    const result: TurnResult = {
      runId: this.#runId,
      sessionId: this.session.id,
      traceId: this.#span.traceId,
      outcome: error ? OUTCOMES[error.code] : "completed",
      answer,
      error,
      isTemporary,
      modelCalls: this.#modelCalls,
      toolCalls: this.#toolCalls,
      models: [...new Set(this.#replies.map(({ model }) => model))],
      denied: this.#denied,
      ...totalSpending(this.#replies),
    };
    this.#emit({ type: "run_finished", result });
    return result;
  }

  #watchForStop(): Disposable {
    const { signal } = this.request;
    const { timeoutMs } = this.session.limits;
    const cancel = (): void => this.#stop.abort(new TurnFailure("cancelled", "The task was cancelled"));
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => {
      this.#stop.abort(new TurnFailure("deadline_exceeded", `The task timed out after ${timeoutMs / SECOND_MS} s`));
    }, timeoutMs);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    return {
      [Symbol.dispose](): void {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
      },
    };
  }

  async #converse(): Promise<string> {
    const { limits, outputSchema } = this.session;
    let corrected = false;
    for (;;) {
      const outOfSteps = this.#modelCalls >= (limits.steps ?? Infinity);
      if (outOfSteps) this.#messages.push({ role: "user", content: WRITE_UP_PROMPT });
      const reply = await this.#askModel({ withTools: !outOfSteps && limits.toolCalls !== 0 });
      if (reply.toolCalls.length > 0) {
        if (outOfSteps) throw new TurnFailure("model_call_limit", `No answer within ${limits.steps} steps`);
        await this.#useTools(reply);
        continue;
      }
      if (!reply.text.trim()) throw new TurnFailure("empty_answer", "The model ended without an answer");
      this.#messages.push(reply.message);
      const checked = outputSchema?.check(reply.text) ?? { json: reply.text };
      if ("json" in checked) return checked.json;
      const complaint = `The answer does not match the schema: ${checked.problem}`;
      if (corrected || this.#modelCalls === limits.modelCalls) throw new TurnFailure("output_invalid", complaint);
      corrected = true;
      this.#messages.push({ role: "user", content: `${complaint}. Answer again, with the JSON value alone.` });
    }
  }

  async #askModel({ withTools }: { withTools: boolean }): Promise<ModelReply> {
    const { endpoint, instructions, tools, limits, traceParent } = this.session;
    this.#stop.signal.throwIfAborted();
    if (this.#modelCalls === limits.modelCalls) {
      throw new TurnFailure("model_call_limit", `The limit on model calls (${limits.modelCalls}) was reached`);
    }
    const span = startSpan(this.#span);
    this.#emit({ type: "model_started", call: ++this.#modelCalls, model: endpoint.model }, span);
    const reply = await this.#withinContext(() =>
      callModel(endpoint, {
        instructions,
        messages: this.#messages,
        tools: withTools ? tools : [],
        headers: traceParent ? traceHeaders(span) : {},
        signal: this.#stop.signal,
        onEvent: this.request.onEvent,
      })
    );
    this.#replies.push(reply);
    const { text, usage, cost, finishReason } = reply;
    this.#emit({ type: "model_finished", text: endpoint.keys.redact(text), usage, cost }, span);
    if (finishReason === "length") throw new TurnFailure("output_truncated", "The model's reply hit its token limit");
    if (finishReason === "content-filter") throw new TurnFailure("content_filtered", "The model's reply was withheld");
    if (finishReason === "error") throw new TurnFailure("provider_error", `${endpoint.label} failed in mid-reply`);
    return reply;
  }

  /** Shortens by half at a time, so that the provider's cache of the conversation is seldom spoilt. */
  async #withinContext(ask: () => Promise<ModelReply>): Promise<ModelReply> {
    const shorten = (): boolean => {
      const isShorter = shortenConversation(this.#messages, this.#contextTokens / 2);
      if (isShorter) this.#emit({ type: "context_shortened" });
      return isShorter;
    };
    if (tokensIn(this.#messages) > this.#contextTokens) shorten();
    for (let refusals = 1;; refusals++) {
      try {
        return await ask();
      } catch (error) {
        const isTooLong = error instanceof TurnFailure && error.code === "provider_error" &&
          soundsTooLong(error.message);
        if (!isTooLong || refusals > MOST_SHORTENINGS) throw error;
        this.#contextTokens = tokensIn(this.#messages) * 0.9;
        if (!shorten()) throw error;
      }
    }
  }

  /** One at a time, since a later call may rest on an earlier edit. */
  async #useTools({ message, toolCalls }: ModelReply): Promise<void> {
    const outputs: string[] = [];
    try {
      for (const call of toolCalls) outputs.push(await this.#useTool(call));
    } finally {
      // Providers reject a conversation in which a call has no result.
      const content = toolCalls.map(({ toolCallId, toolName }, index): ToolResultPart => {
        const value = outputs[index] ?? "Not run: the task had ended.";
        return { type: "tool-result", toolCallId, toolName, output: { type: "text", value } };
      });
      this.#messages.push(message, { role: "tool", content });
    }
  }

  async #useTool(call: ToolCallPart): Promise<string> {
    const { toolCalls: limit } = this.session.limits;
    this.#stop.signal.throwIfAborted();
    if (this.#toolCalls === limit) {
      throw new TurnFailure("tool_call_limit", `The limit on tool calls (${limit}) was reached`);
    }
    this.#toolCalls++;
    const toolbox = toolboxOf(this.session, this.#stop.signal);
    const tool = describeUse(toolbox, call);
    const span = startSpan(this.#span);
    this.#emit({ type: "tool_started", tool }, span);
    const { status, output } = await useTool(toolbox, tool);
    if (status === "refused") this.#denied.push({ command: tool.command, reason: output });
    this.#emit({ type: "tool_finished", tool, status, output }, span);
    return status === "completed" ? output : `${status === "refused" ? "Refused" : "Failed"}: ${output}`;
  }

  #emit(event: TurnEvent, span = this.#span): void {
    const { id, trace, traceParent } = this.session;
    trace?.record({
      run_id: this.#runId,
      session_id: id,
      trace_id: span.traceId,
      span_id: span.spanId,
      parent_span_id: (span === this.#span ? traceParent : this.#span)?.spanId ?? null,
      tracestate: span.state ?? undefined,
    }, event);
    this.request.onEvent(event);
  }
}
