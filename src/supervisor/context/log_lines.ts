import { truncate } from "./bounded_text.ts";

const LINE_LIMIT = 400;
/** Colour codes take room, so more than the final length is read. */
const RAW_LINE_LIMIT = 5 * LINE_LIMIT;

/** A step of a job. Its lines share this object, because only its end tells whether it failed. */
export interface JobStep {
  isCleanUp: boolean;
  hasFailed: boolean;
}

export interface LogLine {
  /** Counts the lines that are not blank, from 0. */
  place: number;
  text: string;
  step: JobStep;
  /** `script` is the runner repeating a step's source and settings. `verdict` is the runner reporting a failure. */
  role: "output" | "heading" | "script" | "verdict";
  isRed: boolean;
}

/** The time, as Actions and Gitea write it, with GitLab's stream number after it or `gh run view`'s names before it. */
const PREFIX = /^(?:[^\t]*\t[^\t]*\t)?\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)(?: [\da-f]{2}[OE][ +]| )?/;
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\0-\b\v-\x1f\x7f-\x9f\uFEFF]/g;
// deno-lint-ignore no-control-regex
const RED = /\x1b\[(?:\d;)*(?:31|91|41|38;5;[19])(?:;\d)?m/;
const SECTION = /section_(start|end):\d+:([\w.-]+)(?:\[[^\]]*\])?/;
const CLEAN_UP_SECTION = /^(?:after_script|cleanup_|upload_artifacts|archive_cache)/;
const CLEAN_UP =
  /^(?:Post job cleanup|Cleaning up orphan processes|Stop and remove container|(?:⭐ +|::group::)Run Post )/;
const HEADING = /^(?:##\[group\]|::group::|⭐ +)Run /;
const GROUP_END = /^(?:##\[endgroup\]|::endgroup::)/;
const VERDICT = /^(?:##\[error\]|::error\b| *❌ +Failure - |exitcode '\d+': failure)/;
/** These come after the clean-up, so they do not tell which step failed. */
const JOB_VERDICT = /^(?:ERROR: Job failed|🏁 +Job failed)/;

/** Turns the pieces of a raw log from Actions, GitLab or Gitea into plain lines. It holds one line's start at most. */
export class LogLineReader {
  #partial = "";
  #place = 0;
  #step: JobStep = { isCleanUp: false, hasFailed: false };
  #inScript = false;

  constructor(readonly onLine: (line: LogLine) => void) {}

  write(piece: string): void {
    const lines = (this.#partial + piece).split(/[\r\n]/);
    this.#partial = (lines.pop() ?? "").slice(0, RAW_LINE_LIMIT);
    for (const line of lines) if (line !== "") this.#read(line.slice(0, RAW_LINE_LIMIT));
  }

  #read(raw: string): void {
    let text = raw.replace(UNPRINTABLE, "").replace(PREFIX, "").trimEnd();
    const section = SECTION.exec(text);
    if (section) {
      if (section[1] === "start") this.#beginStep(CLEAN_UP_SECTION.test(section[2] ?? ""));
      text = text.replace(SECTION, "");
    }
    const role = this.#roleOf(text);
    if (text === "" || GROUP_END.test(text)) return;
    text = truncate(text, LINE_LIMIT);
    this.onLine({ place: this.#place++, text, step: this.#step, role, isRed: RED.test(raw) });
  }

  #roleOf(text: string): LogLine["role"] {
    if (CLEAN_UP.test(text)) this.#beginStep(true);
    else if (HEADING.test(text)) {
      this.#beginStep(false);
      // Gitea folds a step's output into the group too.
      this.#inScript = text.startsWith("##");
      return "heading";
    } else if (VERDICT.test(text)) {
      this.#step.hasFailed = true;
      return "verdict";
    } else if (JOB_VERDICT.test(text)) return "verdict";
    else if (GROUP_END.test(text)) this.#inScript = false;
    else if (text.startsWith("Complete job name: ")) return "heading";
    return this.#inScript ? "script" : "output";
  }

  #beginStep(isCleanUp: boolean): void {
    this.#step = { isCleanUp, hasFailed: false };
    this.#inScript = false;
  }
}
