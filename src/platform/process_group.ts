import { SECOND_MS } from "./clock.ts";
import { type Host, startTimer } from "./host.ts";
import { type Argv, type ProgramOptions, type ProgramResult, resolveStart, timeoutError } from "./program.ts";

export interface GroupOptions extends ProgramOptions {
  /** Ends the group. Unlike a timeout this is no error: the result says `aborted`. */
  signal?: AbortSignal;
  /** How long the group has between SIGTERM and SIGKILL. */
  graceMs?: number;
  /** In place of `stdin`, for a program that is spoken to while it runs. */
  input?: ReadableStream<Uint8Array>;
  /** Takes the output as it comes, which is then not collected. */
  onStdout?(text: string): void;
  onStderr?(text: string): void;
  /** From this call on, the group ends if PABLO is killed. For a few milliseconds before it, the group would live on. */
  onStart?(pid: number): void;
  /** Leaves alone what the program started in the background, such as a credential cache or a dev server. */
  keepChildren?: boolean;
}

export interface GroupResult extends ProgramResult {
  aborted: boolean;
}

const DEFAULT_GRACE_MS = 10 * SECOND_MS;
const DRAIN_MS = SECOND_MS;
const NO_LIMIT_MS = 2 ** 31 - 1;

/**
 * Runs a program that may hang or start others, in a session of its own with no terminal to prompt on. The whole group
 * is ended at the time limit (there is none by default), on abort, and when PABLO itself dies.
 */
export async function runInGroup(host: Host, argv: Argv, options: GroupOptions = {}): Promise<GroupResult> {
  const { path, ...start } = resolveStart(host, argv, options);
  host.signal?.throwIfAborted();
  const graceMs = options.graceMs ?? DEFAULT_GRACE_MS;
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(path, { ...start, ...streams, clearEnv: true, detached: true }).spawn();
  await using _watchdog = startWatchdog(child.pid, graceMs);
  options.onStart?.(child.pid);

  const collected = { stdout: "", stderr: "" };
  const stopReading = new AbortController();
  const output = Promise.all([
    readInto(child.stdout, options.onStdout ?? ((text) => collected.stdout += text), stopReading.signal),
    readInto(child.stderr, options.onStderr ?? ((text) => collected.stderr += text), stopReading.signal),
  ]);
  // A program may exit without reading its input.
  const exited = new AbortController();
  const input = (options.input?.pipeTo(child.stdin, { signal: exited.signal }) ??
    new Blob([options.stdin ?? ""]).stream().pipeTo(child.stdin)).catch(() => {});

  const status = child.status.finally(() => exited.abort());
  const wake = AbortSignal.any([exited.signal, options.signal, host.signal].filter((signal) => signal !== undefined));
  // A handler that throws ends the group too; its error surfaces when the output is awaited below.
  await Promise.race([output.then(() => status), host.sleep(options.timeoutMs ?? NO_LIMIT_MS, wake)]).catch(() => {});
  const cutShort = !exited.signal.aborted;
  if (cutShort || !options.keepChildren) await endGroup(host, child.pid, graceMs);
  const { code } = await status;

  // A process that left the group can hold the pipes open for ever.
  using _drain = startTimer(host, DRAIN_MS, () => stopReading.abort());
  await Promise.all([output, input]);
  if (cutShort) host.signal?.throwIfAborted();
  if (cutShort && !options.signal?.aborted) throw timeoutError(argv, options.timeoutMs ?? 0);
  return { code, ...collected, aborted: cutShort };
}

/** Adapts a handler of whole lines to `onStdout`. Call `flush` at the end for a last line without a newline. */
export function lineSplitter(onLine: (line: string) => void): { write(text: string): void; flush(): void } {
  let partial = "";
  return {
    write(text: string): void {
      const lines = (partial + text).split("\n");
      partial = lines.pop() ?? "";
      lines.forEach((line) => onLine(line));
    },
    flush(): void {
      if (partial) onLine(partial);
      partial = "";
    },
  };
}

async function readInto(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  take: (text: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const sink = new WritableStream<string>({ write: (text) => void take(text) });
  await stream.pipeThrough(new TextDecoderStream()).pipeTo(sink, { signal: stop }).catch((error) => {
    if (error !== stop.reason) throw error;
  });
}

export async function endGroup(host: Host, leader: number, graceMs = DEFAULT_GRACE_MS): Promise<void> {
  if (!signalGroup(leader, "SIGTERM")) return;
  const deadline = host.monotonicMs() + graceMs;
  // SIGCONT both probes the group and lets a stopped member act on the SIGTERM.
  while (signalGroup(leader, "SIGCONT") && host.monotonicMs() < deadline) await host.sleep(25);
  signalGroup(leader, "SIGKILL");
}

/** False once the group is gone. */
function signalGroup(leader: number, signal: Deno.Signal): boolean {
  try {
    Deno.kill(-leader, signal);
    return true;
  } catch {
    return false;
  }
}

/** Ends the group if PABLO is killed. A shell waits for "done" on a pipe; if the pipe closes first, PABLO has died. */
function startWatchdog(leader: number, graceMs: number): AsyncDisposable {
  const script = `read -r _ && exit
kill -s TERM -- "-$0" || exit
waited=0
while [ "$waited" -lt "$1" ]; do sleep 1; waited=$((waited + 1)); kill -s 0 -- "-$0" || exit; done
kill -s KILL -- "-$0"`;
  const watchdog = new Deno.Command("/bin/sh", {
    args: ["-c", script, String(leader), String(Math.ceil(graceMs / SECOND_MS))],
    cwd: "/",
    clearEnv: true,
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      await new Blob(["done\n"]).stream().pipeTo(watchdog.stdin).catch(() => {});
      await watchdog.status;
    },
  };
}
