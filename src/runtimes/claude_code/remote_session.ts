import { join } from "node:path";
import * as z from "zod";
import { fileTail } from "../../platform/file_tail.ts";
import { parseJson, readJson } from "../../platform/files.ts";
import { lineSplitter } from "../../platform/process_group.ts";
import type { SessionObserver } from "../runtime.ts";
import type { Totals } from "../shared/session.ts";
import { Transcript } from "../shared/transcript.ts";
import { ClaudeEvents } from "./events.ts";

const SUBMITTED_FILE = "submitted.json";
const ENDED_FILE = "ended.json";

const Submitted = z.object({ transcript_path: z.string() });
const Ended = z.object({
  hook_event_name: z.string(),
  last_assistant_message: z.string().catch(""),
  error: z.string().catch(""),
});
const CostState = z.object({ type: z.literal("cost-state"), totalCostUSD: z.unknown(), modelUsage: z.unknown() });

function hookRunning(command: string): unknown[] {
  return [{ hooks: [{ type: "command", command }] }];
}

const END_SESSION = hookRunning(`cat >"$PABLO_RUN_DIR/${ENDED_FILE}"; kill -TERM "$CLAUDE_PID"`);

/** An interactive session prints a screen, not events. These hooks say when it took the prompt and how it ended. */
export const REMOTE_HOOKS = {
  UserPromptSubmit: hookRunning(`cat >"$PABLO_RUN_DIR/${SUBMITTED_FILE}"`),
  Stop: END_SESSION,
  StopFailure: END_SESSION,
};

/** Follows an interactive session through its hooks' files and its transcript. */
export class RemoteSession {
  readonly transcript: Transcript;
  #events = new ClaudeEvents();
  #readTranscript: (() => string) | undefined;
  #cost: z.infer<typeof CostState> | undefined;
  #lines = lineSplitter((line) => {
    const entry = parseJson(line);
    this.#cost = CostState.safeParse(entry).data ?? this.#cost;
    this.#events.read(entry, this.transcript);
  });

  constructor(readonly id: string, private readonly runDir: string, observer: SessionObserver) {
    this.transcript = new Transcript(null, observer);
  }

  get tookPrompt(): boolean {
    return this.#readTranscript !== undefined;
  }

  get hasEnded(): boolean {
    return this.#hookInput(ENDED_FILE, Ended) !== undefined;
  }

  /** Shows what has happened since the last call. */
  catchUp(): void {
    if (!this.#readTranscript) {
      const submitted = this.#hookInput(SUBMITTED_FILE, Submitted);
      if (!submitted) return;
      this.#readTranscript = fileTail(submitted.transcript_path);
      this.transcript.session(this.id);
    }
    this.#lines.write(this.#readTranscript());
  }

  /** Once the program has exited: puts the answer or the error into the transcript, as the last event of `-p` would. */
  conclude(): Totals {
    const ended = this.#hookInput(ENDED_FILE, Ended);
    const hasAnswered = ended?.hook_event_name === "Stop";
    this.#events.read({
      type: "result",
      subtype: "The session ended before the agent answered",
      is_error: !hasAnswered,
      result: hasAnswered ? ended.last_assistant_message : ended && `${ended.error}: ${ended.last_assistant_message}`,
      total_cost_usd: this.#cost?.totalCostUSD,
      modelUsage: this.#cost?.modelUsage,
    }, this.transcript);
    return this.#events.totals();
  }

  #hookInput<Input>(file: string, shape: z.ZodType<Input>): Input | undefined {
    return shape.safeParse(readJson(join(this.runDir, file))).data;
  }
}
