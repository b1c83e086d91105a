import * as z from "zod";
import { parseJson, readText } from "../../platform/files.ts";
import type { Totals } from "../shared/session.ts";
import { sumUsage } from "../shared/sum_usage.ts";
import type { Transcript } from "../shared/transcript.ts";

const Message = z.object({
  content: z.string().catch(""),
  toolRequests: z.array(z.object({ name: z.string(), arguments: z.unknown().optional() })).default([]),
});

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("user.message") }),
  z.object({ type: z.literal("assistant.message"), data: Message }),
  z.object({ type: z.literal("assistant.turn_end") }),
  z.object({ type: z.literal("session.error"), data: z.object({ message: z.string().catch("unknown error") }) }),
]);

const count = z.number().default(0);

const UsageFile = z.object({
  modelMetrics: z.record(
    z.string(),
    z.object({
      usage: z.object({
        inputTokens: z.number(),
        outputTokens: z.number(),
        reasoningTokens: count,
        cacheReadTokens: count,
        cacheWriteTokens: count,
      }),
    }),
  ),
});

/** Reads one line of `--output-format json`. The events do not name their session until it ends. */
export function readCopilotEvent(raw: unknown, transcript: Transcript, handle: string): void {
  const event = Event.safeParse(raw).data;
  if (event?.type === "user.message") transcript.session(handle);
  if (event?.type === "assistant.turn_end") transcript.endTurn();
  if (event?.type === "session.error") transcript.fail(event.data.message);
  if (event?.type !== "assistant.message") return;
  transcript.remark(event.data.content);
  for (const request of event.data.toolRequests) transcript.call(request.name, request.arguments);
}

/** Reads `--usage-output-file`, which after a resume covers the whole session. Copilot reports no cost in money. */
export function readCopilotTotals(path: string): Totals {
  const byModel = UsageFile.safeParse(parseJson(readText(path) ?? "")).data?.modelMetrics ?? {};
  const usage = sumUsage(
    Object.values(byModel).map(({ usage: used }) => ({
      input: Math.max(0, used.inputTokens - used.cacheReadTokens - used.cacheWriteTokens),
      output: Math.max(0, used.outputTokens - used.reasoningTokens),
      reasoning: used.reasoningTokens,
      cache_read: used.cacheReadTokens,
      cache_write: used.cacheWriteTokens,
    })),
  );
  return { usage, cost: null, models: Object.keys(byModel) };
}
