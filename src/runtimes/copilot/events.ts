import * as z from "zod";
import { sumUsage } from "../../domain/usage.ts";
import { parseJson, readJson, readText } from "../../platform/files.ts";
import type { Totals } from "../shared/session.ts";
import type { Transcript } from "../shared/transcript.ts";

const Message = z.object({
  content: z.string().catch(""),
  toolRequests: z.array(z.object({ name: z.string(), arguments: z.unknown().optional() })).default([]),
});

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("user.message") }),
  z.object({ type: z.literal("model.call_start") }),
  z.object({ type: z.literal("assistant.message_delta"), data: z.object({ deltaContent: z.string() }) }),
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

const FilteredReply = z.object({ data: z.object({ usage: z.object({ contentFilterTriggered: z.literal(true) }) }) });

/** Copilot asks this often for the rest of a reply, and does not say whether the last piece was the end. */
const CONTINUATIONS = 2;

/** Reads `--output-format json`. */
export class CopilotEvents {
  #streamed = "";
  /** A reply that reached the output limit is only streamed. The message that follows holds just the rest of it. */
  #earlierPieces: string[] = [];

  /** The events do not name their session until it ends. */
  constructor(private readonly handle: string) {}

  read(raw: unknown, transcript: Transcript): void {
    const event = Event.safeParse(raw).data;
    switch (event?.type) {
      case "user.message":
        this.#earlierPieces = [];
        return transcript.session(this.handle);
      case "model.call_start":
        this.#streamed = "";
        return;
      case "assistant.message_delta":
        this.#streamed += event.data.deltaContent;
        return;
      case "assistant.message":
        return this.#takeMessage(event.data, transcript);
      case "assistant.turn_end":
        if (this.#streamed) this.#earlierPieces.push(this.#streamed);
        this.#streamed = "";
        return transcript.endTurn();
      case "session.error":
        return transcript.fail(event.data.message);
    }
  }

  #takeMessage({ content, toolRequests }: z.infer<typeof Message>, transcript: Transcript): void {
    const pieces = this.#earlierPieces.splice(0);
    this.#streamed = "";
    transcript.remark(pieces.join("") + content);
    for (const request of toolRequests) transcript.call(request.name, request.arguments);
    if (pieces.length >= CONTINUATIONS && toolRequests.length === 0) {
      transcript.fail("The answer kept reaching the model's output limit, and may be cut off");
    }
  }
}

/** Reads `--usage-output-file`, which after a resume covers the whole session. Copilot reports no cost in money. */
export function readCopilotTotals(path: string): Totals {
  const byModel = UsageFile.safeParse(readJson(path)).data?.modelMetrics ?? {};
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

/** Copilot prints nothing when a content filter cuts a reply short. Only its own record of the session says so. */
export function wasLastReplyFiltered(sessionFile: string): boolean {
  const record = readText(sessionFile)?.split("\n").findLast((line) => line.includes('"type":"session.usage_record"'));
  return FilteredReply.safeParse(parseJson(record ?? "")).success;
}
