import { resolve } from "node:path";
import { sleep } from "./clock.ts";
import { type Environment, expandHome, type Paths, resolvePaths } from "./paths.ts";

export type SpawnProgram = (
  start: { path: string; args: string[]; cwd: string; env: Record<string, string> },
  stdin: string,
) => Promise<{ code: number; stdout: string; stderr: string }> & { kill(): void };

/** All that a function may take from its surroundings. Passing it keeps the environment and the clock out of globals. */
export interface Host {
  readonly env: Environment;
  readonly cwd: string;
  readonly paths: Paths;
  /** Ends the programs started through this host, as when a job passes its time limit. */
  readonly signal?: AbortSignal;
  /** Starts ordinary programs in place of dax. */
  readonly spawn?: SpawnProgram;
  now(): Date;
  /** Milliseconds from an arbitrary start. Use it for deadlines: unlike `now`, it never jumps when the clock is set. */
  monotonicMs(): number;
  /** Resolves after the delay, or as soon as the signal is aborted. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
  /** Tells the user of a problem that does not stop the work. */
  warn(message: string): void;
}

export interface HostOptions extends Partial<Pick<Host, "signal" | "spawn" | "now" | "monotonicMs" | "sleep">> {
  env: Environment;
  cwd: string;
  warn(message: string): void;
}

export function createHost(options: HostOptions): Host {
  let paths: Paths | undefined;
  return {
    now: () => new Date(),
    monotonicMs: () => performance.now(),
    sleep,
    ...options,
    // Resolved on first use, so that commands which store nothing work without a home folder.
    get paths(): Paths {
      return paths ??= resolvePaths(options.env, options.cwd);
    },
  };
}

/** A path as the user typed it: relative to the working directory, and perhaps starting with `~`. */
export function absolutePath(host: Host, typed: string): string {
  return resolve(host.cwd, expandHome(typed, host.env));
}

/** Calls `act` after the delay on the host's clock, unless the result is disposed of first. */
export function startTimer(host: Host, milliseconds: number, act: () => void): Disposable {
  const cancel = new AbortController();
  host.sleep(milliseconds, cancel.signal).then(() => cancel.signal.aborted || act());
  return { [Symbol.dispose]: () => cancel.abort() };
}
