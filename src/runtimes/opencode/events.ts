import * as z from "zod";
import { sumUsage, type Usage } from "../../domain/usage.ts";
import type { Totals } from "../shared/session.ts";
import type { Transcript } from "../shared/transcript.ts";
import { CUT_OFF, ErrorMessage, Tokens } from "./session_fields.ts";

const Step = z.object({
  reason: z.string().optional(),
  cost: z.number().optional(),
  tokens: Tokens.optional(),
});

const Failure = ErrorMessage.or(z.unknown().transform((error) => JSON.stringify(error) ?? "unknown error"));

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("tool_use"),
    part: z.object({ tool: z.string(), state: z.object({ input: z.unknown().optional() }) }),
  }),
  z.object({ type: z.literal("step_finish"), part: Step }),
  z.object({ type: z.literal("error"), error: Failure }),
]);

const InSession = z.object({ sessionID: z.string().min(1) });

/** Reads `run --format json`, which both generations print alike. */
export class OpenCodeEvents {
  #usage: Usage[] = [];
  #cost: number | null = null;

  read(raw: unknown, transcript: Transcript): void {
    const session = InSession.safeParse(raw).data?.sessionID;
    if (session) transcript.session(session);
    const event = Event.safeParse(raw).data;
    if (event?.type === "text") transcript.remark(event.part.text);
    if (event?.type === "tool_use") transcript.call(event.part.tool, event.part.state.input);
    if (event?.type === "error") transcript.fail(event.error);
    if (event?.type !== "step_finish") return;
    const { reason, cost, tokens } = event.part;
    if (cost !== undefined) this.#cost = (this.#cost ?? 0) + cost;
    if (tokens) this.#usage.push(tokens);
    transcript.endTurn();
    if (reason === "length" && transcript.answer) transcript.fail(CUT_OFF);
  }

  totals(): Omit<Totals, "models"> {
    return { usage: sumUsage(this.#usage), cost: this.#cost };
  }
}
