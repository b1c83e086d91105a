import { stripVTControlCharacters } from "node:util";
import { WRITE_UP_PROMPT } from "../../domain/agent_prompt.ts";
import { causeFromText } from "../../domain/failure_cause.ts";
import { messageOf } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Environment } from "../../platform/paths.ts";
import { lineSplitter } from "../../platform/process_group.ts";
import type { Argv } from "../../platform/program.ts";
import { runWithDescendants } from "../../platform/run_with_descendants.ts";
import type { SessionObserver, SessionOutcome, SessionRequest } from "../runtime.ts";
import { readRefusals, showingRefusals, silentGuardError } from "./run_guard.ts";
import { Transcript } from "./transcript.ts";

/** The write-up needs one turn. A second is for a model that first tries a tool which is no longer there. */
export const WRITE_UP_STEPS = 2;

const COMPLAINT_LINES = 5;

const FOLLOW_INTERVAL_MS = 200;

export interface ProgramStart {
  argv: Argv;
  env: Environment;
}

export type Totals = Pick<SessionOutcome, "usage" | "cost" | "models">;

/** What differs between the runtimes in an unattended session. Each takes its prompt on stdin and prints JSON lines. */
export interface Dialect {
  label: string;
  /** Whether a tool, as the events name it, runs shell commands. A call of one must have reached the guard. */
  isShell(tool: string): boolean;
  start: ProgramStart;
  /** Continues the session with no tools. */
  writeUp(handle: string): ProgramStart;
  read(event: unknown, transcript: Transcript): void;
  /** For a program that tells of its turns elsewhere. Called at intervals, before each event, and once it has ended. */
  follow?(transcript: Transcript): void;
  /** Recognises a line on stderr that tells the user nothing. */
  noise?: RegExp;
  /** Recognises a warning on stderr after which the session must not go on. */
  fatalWarning?: RegExp;
  /** For the whole session, write-up included. */
  totals(handle: string | null): Totals | Promise<Totals>;
}

interface Attempt {
  transcript: Transcript;
  exitCode: number;
  /** The end of what the program printed beside its events. */
  complaint: string;
}

/** Runs a session to its answer, stopping it at its step budget and then asking for the write-up. */
export async function runSession(
  host: Host,
  request: SessionRequest,
  observer: SessionObserver,
  dialect: Dialect,
): Promise<SessionOutcome> {
  const { agent, runDir } = request;
  const watcher = showingRefusals(observer, runDir);
  const first = await attempt(host, request, watcher, { dialect, launch: dialect.start, steps: agent.steps });
  const { handle, outOfSteps } = first.transcript;
  const unguarded = silentGuardError(host, request, first.transcript, dialect);
  let last = first;
  if (outOfSteps && handle && !first.transcript.error && !unguarded && !observer.signal.aborted) {
    watcher.onProgress(`The budget of ${agent.steps} steps is spent. Asking for the write-up.`);
    const writeUp = { dialect, launch: dialect.writeUp(handle), steps: WRITE_UP_STEPS };
    last = await attempt(host, { ...request, prompt: WRITE_UP_PROMPT }, { ...watcher, onHandle() {} }, writeUp);
  }
  const said = last.transcript.error ?? (last.transcript.outOfSteps ? null : last.complaint);
  return {
    exitCode: last.exitCode,
    answer: last.transcript.answer,
    error: observer.signal.aborted
      ? "The run was ended before it finished"
      : unguarded ?? failureOf(last, dialect.label),
    cause: unguarded ? null : causeFromText(said, request.worktree),
    ...await dialect.totals(handle),
    denied: readRefusals(runDir),
  };
}

async function attempt(
  host: Host,
  { worktree, prompt }: SessionRequest,
  observer: SessionObserver,
  { dialect, launch, steps }: { dialect: Dialect; launch: ProgramStart; steps: number | null },
): Promise<Attempt> {
  const transcript = new Transcript(steps, observer);
  const enough = new AbortController();
  let asides: string[] = [];
  const takeAside = (raw: string): void => {
    const line = stripVTControlCharacters(raw).trim();
    if (line === "" || dialect.noise?.test(line)) return;
    asides = [...asides, line].slice(-COMPLAINT_LINES);
    if (!dialect.fatalWarning?.test(line)) return observer.onProgress(line);
    transcript.fail(`${dialect.label} did not start PABLO's agent: ${line}`);
    enough.abort();
  };
  const follow = (): void => {
    try {
      dialect.follow?.(transcript);
    } catch (error) {
      transcript.fail(`Cannot follow the session of ${dialect.label}: ${messageOf(error)}`);
      enough.abort();
    }
    if (transcript.mustStop) enough.abort();
  };
  const stderr = lineSplitter(takeAside);
  const stdout = lineSplitter((line) => {
    const event = parseJson(line);
    if (event === undefined) return takeAside(line);
    follow();
    dialect.read(event, transcript);
    if (transcript.mustStop) enough.abort();
  });
  const timer = dialect.follow && setInterval(follow, FOLLOW_INTERVAL_MS);
  const { code } = await runWithDescendants(host, launch.argv, {
    cwd: worktree,
    env: launch.env,
    stdin: prompt,
    signal: enough.signal,
    stop: observer.signal,
    onStdout: stdout.write,
    onStderr: stderr.write,
  }).finally(() => clearInterval(timer));
  stdout.flush();
  follow();
  stderr.flush();
  return { transcript, exitCode: code, complaint: asides.join("\n") };
}

function failureOf({ transcript, exitCode, complaint }: Attempt, label: string): string | null {
  const cause = complaint && `: ${complaint}`;
  if (transcript.error) return transcript.error;
  if (transcript.outOfSteps) return "The agent spent its step budget and gave no write-up";
  if (exitCode !== 0) return `${label} exited with code ${exitCode}${cause}`;
  return transcript.answer.trim() === "" ? `${label} ended without an answer${cause}` : null;
}

/** The same request with no rules, so that every tool call is refused. */
export function withoutTools(request: SessionRequest): SessionRequest {
  return { ...request, agent: { ...request.agent, rules: [] } };
}
