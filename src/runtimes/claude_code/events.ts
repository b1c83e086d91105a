import * as z from "zod";
import { sumUsage } from "../../domain/usage.ts";
import type { Totals } from "../shared/session.ts";
import type { Transcript } from "../shared/transcript.ts";

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
});

const ModelUsage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  thinkingTokens: z.number().default(0),
  cacheReadInputTokens: z.number().default(0),
  cacheCreationInputTokens: z.number().default(0),
});

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).catch([]),
  total_cost_usd: z.number().nullable().catch(null),
  modelUsage: z.record(z.string(), ModelUsage).catch({}),
});

/** What Claude Code tells a model whose reply reached the output limit. */
const GO_ON = "Output token limit hit";

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), subtype: z.literal("init"), session_id: z.string() }),
  z.object({ type: z.literal("assistant"), message: z.object({ content: z.array(Block) }) }),
  z.object({ type: z.literal("user"), message: z.unknown() }),
  Result,
]);

export function isShell(tool: string): boolean {
  return tool === "Bash";
}

/** Reads `--output-format stream-json`. Claude Code counts the turns itself, and its last event holds the outcome. */
export class ClaudeEvents {
  #result: z.infer<typeof Result> | undefined;
  #lastText = "";
  /** The result of an answer that took several replies holds only the last of them. */
  #earlierPieces = "";

  read(raw: unknown, transcript: Transcript): void {
    const event = Event.safeParse(raw).data;
    if (event?.type === "system") transcript.session(event.session_id);
    if (event?.type === "assistant") {
      for (const { type, text = "", name = "", input } of event.message.content) {
        if (type === "text") transcript.remark(this.#lastText = text);
        if (type !== "tool_use") continue;
        transcript.call(name, input);
        this.#lastText = this.#earlierPieces = "";
      }
    }
    if (event?.type === "user" && this.#lastText && JSON.stringify(event.message).includes(GO_ON)) {
      this.#earlierPieces += this.#lastText;
      this.#lastText = "";
    }
    if (event?.type !== "result") return;
    this.#result = event;
    if (event.subtype === "error_max_turns") transcript.stoppedAtLimit = true;
    else if (event.is_error) transcript.fail(event.result || event.errors.join("; ") || event.subtype);
    else transcript.answer = this.#earlierPieces + (event.result ?? "");
  }

  /** After a resume, the last result covers the whole session. */
  totals(): Totals {
    const byModel = this.#result?.modelUsage ?? {};
    const usage = sumUsage(
      Object.values(byModel).map((used) => ({
        input: used.inputTokens,
        output: Math.max(0, used.outputTokens - used.thinkingTokens),
        reasoning: used.thinkingTokens,
        cache_read: used.cacheReadInputTokens,
        cache_write: used.cacheCreationInputTokens,
      })),
    );
    return { usage, cost: this.#result?.total_cost_usd ?? null, models: Object.keys(byModel) };
  }
}
