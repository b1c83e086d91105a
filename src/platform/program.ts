import { resolve } from "node:path";
import { MINUTE_MS, SECOND_MS } from "./clock.ts";
import { PabloError } from "./errors.ts";
import { pathExists, unlessUnreadable } from "./files.ts";
import { type Host, type SpawnProgram, startTimer } from "./host.ts";
import type { Environment } from "./paths.ts";

export type Argv = readonly [program: string, ...args: string[]];

export interface StartOptions {
  cwd?: string;
  /** Added to the user's environment. An undefined value removes the variable. */
  env?: Environment;
}

export interface ProgramOptions extends StartOptions {
  stdin?: string;
  timeoutMs?: number;
}

export interface ProgramResult {
  code: number;
  stdout: string;
  stderr: string;
}

export class ProgramNotFoundError extends PabloError {}
export class ProgramTimeoutError extends PabloError {}

/** These would colour output that PABLO parses, or point git and gh at another repository. */
const WITHHELD_VARIABLES = [
  "CLICOLOR_FORCE",
  "FORCE_COLOR",
  "GH_FORCE_TTY",
  "GH_REPO",
  "GIT_COMMON_DIR",
  "GIT_DIR",
  "GIT_INDEX_FILE",
  "GIT_NAMESPACE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_WORK_TREE",
];

/** The absolute path of a program, searched for on the host's PATH. */
export function findProgram(host: Host, name: string): string | null {
  const folders = name.includes("/") ? [""] : (host.env.PATH ?? "").split(":").filter(Boolean);
  return folders.map((folder) => resolve(host.cwd, folder, name)).find(isExecutable) ?? null;
}

export interface ResolvedStart {
  path: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** Settles the executable, folder and environment. Every way of starting a program goes through it. */
export function resolveStart(host: Host, [program, ...args]: Argv, options: StartOptions): ResolvedStart {
  const path = findProgram(host, program);
  if (!path) {
    throw new ProgramNotFoundError(`Cannot run "${program}": it is not installed, or not on PATH`, {
      hint: `Install ${program}, then check with: pablo doctor`,
    });
  }
  // The user may be in a worktree that this very command has just removed.
  const cwd = options.cwd ?? (pathExists(host.cwd) ? host.cwd : "/");
  if (!pathExists(cwd)) throw new PabloError(`Cannot run "${program}": the folder "${cwd}" does not exist`);
  const withheld = Object.fromEntries(WITHHELD_VARIABLES.map((name) => [name, undefined]));
  const env: Record<string, string> = {};
  // Some programs trust PWD over their real working directory.
  for (const [name, value] of Object.entries({ ...host.env, ...withheld, PWD: cwd, ...options.env })) {
    if (value !== undefined) env[name] = value;
  }
  return { path, args, cwd, env };
}

/**
 * Runs an ordinary, short-lived program and collects its output. A non-zero exit is a result; a missing program or a
 * passed time limit is thrown. For programs that may ignore signals or leave children behind, see `runInGroup`.
 */
export async function runProgram(host: Host, argv: Argv, options: ProgramOptions = {}): Promise<ProgramResult> {
  const start = resolveStart(host, argv, options);
  const timeoutMs = options.timeoutMs ?? 2 * MINUTE_MS;
  const spawn = host.spawn ?? await loadDax();
  host.signal?.throwIfAborted();
  const child = spawn(start, options.stdin ?? "");

  const ended = Promise.withResolvers<never>();
  // Rejecting here, rather than waiting for dax, returns even while a grandchild holds the output open.
  const end = (reason: unknown): void => {
    ended.reject(reason);
    child.kill();
  };
  const abort = (): void => end(host.signal?.reason);
  using _limit = startTimer(host, timeoutMs, () => end(timeoutError(argv, timeoutMs)));
  host.signal?.addEventListener("abort", abort);
  try {
    const { code, stdout, stderr } = await Promise.race([child, ended.promise]);
    return { code, stdout, stderr };
  } finally {
    host.signal?.removeEventListener("abort", abort);
  }
}

async function loadDax(): Promise<SpawnProgram> {
  const { CommandBuilder } = await import("dax");
  return ({ path, args, cwd, env }, stdin) =>
    new CommandBuilder().command([path, ...args]).cwd(cwd).clearEnv().env(env)
      .stdinText(stdin).stdout("piped").stderr("piped").noThrow().spawn();
}

export function timeoutError(argv: Argv, timeoutMs: number): ProgramTimeoutError {
  return new ProgramTimeoutError(`${argv.slice(0, 2).join(" ")} timed out after ${timeoutMs / SECOND_MS} s`);
}

/** What a failed program said, for use as the cause in a message. */
export function complaintOf({ code, stdout, stderr }: ProgramResult): string {
  return stderr.trim() || stdout.trim() || `exit code ${code}`;
}

/** Hands the terminal to a program and returns its exit code. */
export async function runAttached(host: Host, argv: Argv, options: StartOptions = {}): Promise<number> {
  const { path, ...start } = resolveStart(host, argv, options);
  // Ctrl-C is the program's to handle; PABLO must outlast it to report the exit code.
  const ignore = (): void => {};
  Deno.addSignalListener("SIGINT", ignore);
  try {
    const streams = { stdin: "inherit", stdout: "inherit", stderr: "inherit" } as const;
    return (await new Deno.Command(path, { ...start, ...streams, clearEnv: true }).spawn().status).code;
  } finally {
    Deno.removeSignalListener("SIGINT", ignore);
  }
}

/** Starts a program in its own session, so that it outlives PABLO. Its output is appended to `log`. */
export function startDetached(host: Host, argv: Argv, options: StartOptions & { log: string }): void {
  const { path, args, cwd, env } = resolveStart(host, argv, options);
  Deno.mkdirSync(resolve(options.log, ".."), { recursive: true });
  new Deno.Command("/bin/sh", {
    args: ["-c", 'exec "$@" >>"$0" 2>&1', options.log, path, ...args],
    cwd,
    env,
    clearEnv: true,
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn().unref();
}

function isExecutable(path: string): boolean {
  // A folder on PATH that is missing or unreadable simply holds no program.
  const info = unlessUnreadable(() => Deno.statSync(path));
  return info !== null && info.isFile && ((info.mode ?? 0) & 0o111) !== 0;
}
