import * as z from "zod";
import { SECOND_MS } from "../platform/clock.ts";
import { parseJson } from "../platform/files.ts";

const amount = z.number().nonnegative().nullish();
const text = z.string().nullish();
const common = { ts: z.string(), branch: z.string() };

/** Only the fields that reports use, and more lenient than the writer, since older logs lack some of them. */
const LINE = z.compile(z.discriminatedUnion("type", [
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
  z.object({
    ...common,
    type: z.literal("yolo_round"),
    round: z.number(),
    stop_reason: text,
    diff: text,
    diff_file: text,
    cost: amount,
    undo: text,
  }),
]));

type Line<Type> = Extract<z.infer<typeof LINE>, { type: Type }>;

type Kept<Type> = Omit<Line<Type>, "ts" | "branch" | "started_at" | "finished_at"> & { at: number };

export type LoggedRun = Kept<"agent_run_finished"> & { started: number | null; finished: number };

/** What is kept of a line of the log. Times are Unix seconds; `at` is its `ts`. */
export type LoggedLine =
  | Kept<"task_opened">
  | Kept<"state_entered">
  | Kept<"agent_run_started">
  | LoggedRun
  | Kept<"yolo_round">
  | Kept<"task_closed">;

export type Logged<Type extends LoggedLine["type"]> = Extract<LoggedLine, { type: Type }>;

/** A report holds a whole log in memory, so the events of one parser share their names and lists of models. */
export class LineParser {
  #names = new Map<string | null | undefined, unknown>();
  #modelLists = new Map<string, string[]>();

  /** Null for a line that is torn, or that is not one of PABLO's events. */
  parse(text: string): { branch: string; event: LoggedLine } | null {
    const line = parseJson(text);
    if (!z.validate(LINE, line)) return null;
    const at = secondsOf(line.ts);
    return at === null ? null : { branch: line.branch, event: this.#keep(line, at) };
  }

  #keep(line: z.infer<typeof LINE>, at: number): LoggedLine {
    switch (line.type) {
      case "task_opened":
        return { type: "task_opened", at, initial_state: this.#share(line.initial_state) };
      case "state_entered":
        return { type: "state_entered", at, from: this.#share(line.from), to: this.#share(line.to) };
      case "agent_run_started":
        return { type: "agent_run_started", at, agent: this.#share(line.agent) };
      case "agent_run_finished":
        return {
          type: "agent_run_finished",
          at,
          agent: this.#share(line.agent),
          status: this.#share(line.status),
          started: secondsOf(line.started_at),
          // A run may be logged a poll after it ended.
          finished: secondsOf(line.finished_at) ?? at,
          duration_s: line.duration_s,
          input: line.input,
          output: line.output,
          reasoning: line.reasoning,
          cache_read: line.cache_read,
          cache_write: line.cache_write,
          cost: line.cost,
          models: line.models && this.#modelLists.getOrInsert(line.models.join("\n"), line.models),
          harvest: this.#share(line.harvest),
        };
      case "yolo_round": {
        const { type, round, stop_reason, diff, diff_file, cost, undo } = line;
        return { type, at, round, stop_reason, diff, diff_file, cost, undo };
      }
      case "task_closed": {
        const { merged, duration_s } = line;
        return { type: "task_closed", at, final_state: this.#share(line.final_state), merged, duration_s };
      }
    }
  }

  #share<Name extends string | null | undefined>(name: Name): Name {
    return this.#names.getOrInsert(name, name) as Name;
  }
}

function secondsOf(time: string | null | undefined): number | null {
  const milliseconds = Date.parse(time ?? "");
  return Number.isNaN(milliseconds) ? null : Math.floor(milliseconds / SECOND_MS);
}
