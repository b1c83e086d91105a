import * as z from "zod";
import { SECOND_MS } from "../platform/clock.ts";
import { parseJson } from "../platform/files.ts";

const amount = z.number().nonnegative().nullish();
const text = z.string().nullish();
const common = { ts: z.string(), branch: z.string() };

/** Only the fields that reports use, and more lenient than the writer, since older logs lack some of them. */
const LINE = z.discriminatedUnion("type", [
  z.object({ ...common, type: z.literal("task_opened"), initial_state: text }),
  z.object({ ...common, type: z.literal("state_entered"), from: text, to: z.string() }),
  z.object({ ...common, type: z.literal("agent_run_started"), agent: z.string() }),
  z.object({
    ...common,
    type: z.literal("agent_run_finished"),
    agent: z.string(),
    status: text,
    started_at: text,
    finished_at: text,
    duration_s: amount,
    input: amount,
    output: amount,
    reasoning: amount,
    cache_read: amount,
    cache_write: amount,
    cost: amount,
    models: z.array(z.string()).nullish(),
    harvest: text,
  }),
  z.object({
    ...common,
    type: z.literal("task_closed"),
    final_state: text,
    merged: z.boolean().nullish(),
    duration_s: amount,
  }),
]);

/** A line of the log as read back. `at` is its `ts` in Unix seconds. */
export type LoggedLine = z.infer<typeof LINE> & { at: number };

export type Logged<Type extends LoggedLine["type"]> = Extract<LoggedLine, { type: Type }>;

export type LoggedRun = Logged<"agent_run_finished">;

/** Null for a line that is torn, or that is not one of PABLO's events. */
export function parseLine(line: string): LoggedLine | null {
  const { data } = LINE.safeParse(parseJson(line));
  const at = data ? Date.parse(data.ts) / SECOND_MS : NaN;
  return data && !Number.isNaN(at) ? Object.assign(data, { at }) : null;
}
