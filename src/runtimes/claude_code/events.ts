import * as z from "zod";
import type { Totals } from "../shared/session.ts";
import { sumUsage } from "../shared/sum_usage.ts";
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

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), subtype: z.literal("init"), session_id: z.string() }),
  z.object({ type: z.literal("assistant"), message: z.object({ content: z.array(Block) }) }),
  Result,
]);

/** Reads `--output-format stream-json`. Claude Code counts the turns itself, and its last event holds the outcome. */
export class ClaudeEvents {
  #result: z.infer<typeof Result> | undefined;

  read(raw: unknown, transcript: Transcript): void {
    const event = Event.safeParse(raw).data;
    if (event?.type === "system") transcript.session(event.session_id);
    if (event?.type === "assistant") {
      for (const { type, text = "", name = "", input } of event.message.content) {
        if (type === "text") transcript.remark(text);
        if (type === "tool_use") transcript.call(name, input);
      }
    }
    if (event?.type !== "result") return;
    this.#result = event;
    if (event.subtype === "error_max_turns") transcript.stoppedAtLimit = true;
    else if (event.is_error) transcript.fail(event.result || event.errors.join("; ") || event.subtype);
    else transcript.answer = event.result ?? "";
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
