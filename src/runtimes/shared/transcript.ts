import type { SessionObserver } from "../runtime.ts";

const SHOWN_LENGTH = 200;

/** The fields that say most about a tool call, in order of preference. */
const TELLING_FIELDS = ["command", "pattern", "file_path", "filePath", "path", "url"];

/** What one start of a runtime has reported so far, in no runtime's terms. */
export class Transcript {
  handle: string | null = null;
  /** The text of the last turn, if that turn called no tool. */
  answer = "";
  error: string | null = null;
  /** Set when the runtime reports that it stopped at a step limit of its own. */
  stoppedAtLimit = false;
  readonly calledTools = new Set<string>();
  #turnsWithCalls = 0;
  #turn = { remarks: [] as string[], calledTools: false };

  constructor(private readonly budget: number | null, private readonly observer: Omit<SessionObserver, "signal">) {}

  /** The turns counted here have reached the budget, so the runtime must be stopped. */
  get mustStop(): boolean {
    return this.budget !== null && this.#turnsWithCalls >= this.budget;
  }

  get outOfSteps(): boolean {
    return this.mustStop || this.stoppedAtLimit;
  }

  session(handle: string): void {
    if (this.handle === null) this.observer.onHandle(this.handle = handle);
  }

  remark(text: string): void {
    if (text.trim() === "") return;
    this.#turn.remarks.push(text);
    this.observer.onProgress(text.trimEnd());
  }

  call(tool: string, input: unknown): void {
    this.#turn.calledTools = true;
    this.answer = "";
    this.calledTools.add(tool);
    const fields = new Map(Object.entries(input ?? {}));
    const subject = TELLING_FIELDS.map((name) => fields.get(name)).find((value) => typeof value === "string") ?? "";
    this.observer.onProgress(`> ${tool} ${subject.replace(/\s+/g, " ").slice(0, SHOWN_LENGTH)}`.trimEnd());
  }

  endTurn(): void {
    const { remarks, calledTools } = this.#turn;
    this.#turn = { remarks: [], calledTools: false };
    this.answer = calledTools ? "" : remarks.join("\n\n");
    if (calledTools) this.#turnsWithCalls++;
  }

  fail(message: string): void {
    // What a program says while it is being stopped is no failure of the run.
    if (this.outOfSteps) return;
    this.error ??= message;
    this.observer.onProgress(`Error: ${message}`);
  }
}
