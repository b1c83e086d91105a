import { join } from "node:path";
import * as z from "zod";
import { sumUsage, type Usage } from "../../domain/usage.ts";
import { DAY_MS, isoDay } from "../../platform/clock.ts";
import { piecesOf } from "../../platform/file_pieces.ts";
import { listFolder, parseJson } from "../../platform/files.ts";
import { lineSplitter } from "../../platform/process_group.ts";
import type { Totals } from "../shared/session.ts";
import type { Transcript } from "../shared/transcript.ts";

/** The tool that runs a command. In code mode the script of the tool `exec` calls it. */
export const SHELL_TOOL = "exec_command";

const count = z.number().default(0);

const Item = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message"),
    role: z.literal("assistant"),
    content: z.array(z.object({ text: z.string().default("") })),
  }),
  z.object({ type: z.literal("function_call"), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("custom_tool_call"), name: z.string(), input: z.string() }),
]);

const Reply = z.object({
  model: z.string().optional(),
  usage: z.object({
    input_tokens: count,
    cached_input_tokens: count,
    cache_write_input_tokens: count,
    output_tokens: count,
    reasoning_output_tokens: count,
  }),
});

const Line = z.discriminatedUnion("type", [
  z.object({ type: z.literal("response_item"), payload: Item }),
  z.object({ type: z.literal("token_usage_record"), payload: Reply }),
  z.object({ type: z.literal("event_msg"), payload: z.object({ type: z.enum(["token_count", "task_complete"]) }) }),
]);

const ToolInput = z.looseObject({ cmd: z.string().optional() }).catch({});

/** Follows the file in which Codex records a thread. Its printed events mark no steps and leave out refused calls. */
export class Rollout {
  path: string | null = null;
  #offset = 0;
  #decoder = new TextDecoder();
  #lines: string[] = [];
  #splitter = lineSplitter((line) => this.#lines.push(line));
  #replies: z.infer<typeof Reply>[] = [];
  #isTurnOpen = false;

  constructor(readonly folder: string) {}

  /** Takes what was written since the last call. */
  catchUp(thread: string, transcript: Transcript): void {
    this.path ??= this.#find(thread);
    if (!this.path) return;
    using file = Deno.openSync(this.path);
    file.seekSync(this.#offset, Deno.SeekMode.Start);
    for (const piece of piecesOf(file)) {
      this.#offset += piece.length;
      this.#splitter.write(this.#decoder.decode(piece, { stream: true }));
      for (const line of this.#lines.splice(0)) this.#take(line, transcript);
    }
  }

  /** Codex reports no cost in money. */
  totals(): Totals {
    const usages = this.#replies.map(({ usage }): Usage => ({
      input: Math.max(0, usage.input_tokens - usage.cached_input_tokens - usage.cache_write_input_tokens),
      output: Math.max(0, usage.output_tokens - usage.reasoning_output_tokens),
      reasoning: usage.reasoning_output_tokens,
      cache_read: usage.cached_input_tokens,
      cache_write: usage.cache_write_input_tokens,
    }));
    const models = new Set(this.#replies.flatMap(({ model }) => model ?? []));
    return { usage: sumUsage(usages), cost: null, models: [...models] };
  }

  /** Its folder is named for the local date, which is within a day of the date in UTC. */
  #find(thread: string): string | null {
    const days = [-1, 0, 1].map((shift) => isoDay(new Date(Date.now() + shift * DAY_MS)));
    return days.map((day) => join(this.folder, ...day.split("-")))
      .flatMap((folder) => listFolder(folder).map(({ name }) => join(folder, name)))
      .find((path) => path.endsWith(`${thread}.jsonl`)) ?? null;
  }

  #take(text: string, transcript: Transcript): void {
    const line = Line.safeParse(parseJson(text)).data;
    if (line?.type === "response_item") {
      this.#isTurnOpen = true;
      takeItem(line.payload, transcript);
    } else if (line?.type === "token_usage_record") {
      this.#isTurnOpen = true;
      this.#replies.push(line.payload);
    } else if (line && this.#isTurnOpen) {
      // Unlike the record of usage, these follow the results of the turn's calls.
      this.#isTurnOpen = false;
      transcript.endTurn();
    }
  }
}

function takeItem(item: z.infer<typeof Item>, transcript: Transcript): void {
  if (item.type === "message") return transcript.remark(item.content.map(({ text }) => text).join(""));
  if (item.type === "custom_tool_call") {
    const isShell = item.name === "exec" && item.input.includes(SHELL_TOOL);
    return transcript.call(isShell ? SHELL_TOOL : item.name, { command: item.input });
  }
  const input = ToolInput.parse(parseJson(item.arguments));
  transcript.call(item.name, { ...input, command: input.cmd });
}
