import * as z from "zod";

const Detail = z.record(z.string(), z.json());
const Chunk = z.object({ choices: z.array(z.object({ delta: z.object({ reasoning_details: z.array(Detail) }) })) });

export type ReasoningDetail = z.infer<typeof Detail>;

/** The field that arrives in pieces, by the type of block. */
const STREAMED_FIELDS: Record<string, string> = { "reasoning.text": "text", "reasoning.summary": "summary" };

/**
 * Both providers stream signed reasoning blocks that a model needs back, whole, to carry on after a tool call. The
 * library does not know the field, so it is gathered from the raw chunks.
 */
export function gatherReasoningDetails(details: ReasoningDetail[], chunk: unknown): void {
  for (const piece of Chunk.safeParse(chunk).data?.choices[0]?.delta.reasoning_details ?? []) {
    const last = details.at(-1);
    const field = STREAMED_FIELDS[String(piece.type)];
    if (field && last && last.type === piece.type && last.index === piece.index) {
      const filled = Object.fromEntries(Object.entries(piece).filter(([, value]) => value));
      Object.assign(last, filled, { [field]: `${last[field] ?? ""}${piece[field] ?? ""}` });
    } else details.push(piece);
  }
}
