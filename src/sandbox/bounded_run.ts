import { SECOND_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { type Argv, ProgramTimeoutError } from "../platform/program.ts";

export interface ScriptResult {
  code: number;
  /** Both streams, in order. A long output keeps its two ends. */
  output: string;
  /** The limit that ended it, in words. */
  cutShort: string | null;
}

export interface ScriptLimits {
  timeoutSeconds: number;
  /** How much of the output is kept. */
  characters?: number;
  signal?: AbortSignal;
}

/** Below the 30,000 characters at which the runtimes begin to cut a command's output themselves. */
const KEPT_CHARACTERS = 24_000;
const ENDLESS_CHARACTERS = 100_000_000;
const EXIT_CUT_SHORT = 124;
const STARTED = "pablo: started";

/**
 * Runs a Bash script with no input, behind `wrapper` if there is one. A wrapper that fails exits with 1 as a test does,
 * so it is told apart by the mark that the script did not get to print.
 */
export async function runBounded(
  host: Host,
  { wrapper, script, cwd }: { wrapper?: Argv; script: string; cwd: string },
  { timeoutSeconds, characters = KEPT_CHARACTERS, signal }: ScriptLimits,
): Promise<ScriptResult | { notStarted: string }> {
  const start = `bash=$(command -v bash) || { echo "bash is not on PATH" >&2; exit 1; }
echo "${STARTED}" >&2; exec "$bash" --norc -c -- "$0" 2>&1`;
  const shell = ["/bin/sh", "-c", start, script] as const;
  const endless = new AbortController();
  let [head, tail, length, complaint] = ["", "", 0, ""];
  const headLength = Math.floor(characters / 4);
  const ending = await runInGroup(host, wrapper ? [...wrapper, ...shell] : shell, {
    cwd,
    timeoutMs: timeoutSeconds * SECOND_MS,
    graceMs: SECOND_MS,
    signal: AbortSignal.any(signal ? [endless.signal, signal] : [endless.signal]),
    onStderr: (text) => complaint = (complaint + text).slice(0, KEPT_CHARACTERS),
    onStdout(text): void {
      const room = headLength - head.length;
      head += text.slice(0, room);
      tail = (tail + text.slice(room)).slice(headLength - characters);
      length += text.length;
      if (length > ENDLESS_CHARACTERS) endless.abort();
    },
  }).catch((error) => {
    if (error instanceof ProgramTimeoutError) return null;
    throw error;
  });
  const leftOut = length - head.length - tail.length;
  const output = leftOut > 0 ? `${head}\n[${leftOut} characters left out]\n${tail}` : head + tail;
  const cut = (cutShort: string): ScriptResult => ({ code: EXIT_CUT_SHORT, output, cutShort });
  if (!ending) return cut(`it ran past sandbox.timeout_seconds (${timeoutSeconds})`);
  if (ending.aborted) return cut(endless.signal.aborted ? "it printed over 100 million characters" : "it was stopped");
  if (!complaint.includes(STARTED)) return { notStarted: complaint.trim() || `exit code ${ending.code}` };
  return { code: ending.code, output, cutShort: null };
}
