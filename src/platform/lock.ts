import { dirname } from "node:path";
import { timestamp } from "./clock.ts";
import { PabloError } from "./errors.ts";
import { readText, unlessAbsent } from "./files.ts";
import type { Host } from "./host.ts";

const RETRY_MS = 200;

/** An exclusive `flock`. It ends when disposed of, or with its process, however that dies. */
export type Lock = Disposable;

export class LockTimeoutError extends PabloError {}

/** Takes the lock, trying until `waitMs` has passed. Null means that another holder kept it. */
export async function tryLock(host: Host, path: string, waitMs = 0): Promise<Lock | null> {
  const deadline = host.monotonicMs() + waitMs;
  // Most holders are done within milliseconds, so the first pauses are short.
  for (let pause = 10;; pause = Math.min(pause * 2, RETRY_MS)) {
    const lock = lockOnce(path);
    if (lock || host.monotonicMs() >= deadline) return lock;
    await host.sleep(pause);
  }
}

/** As {@link tryLock}, but a timeout is an error that names the holder. */
export async function acquireLock(host: Host, path: string, waitMs: number): Promise<Lock> {
  const lock = await tryLock(host, path, waitMs);
  if (lock) return lock;
  throw new LockTimeoutError(`Cannot lock "${path}": held by ${readText(path)?.trim() || "another process"}`, {
    hint: "Try again when that command has finished.",
  });
}

export function isLocked(path: string): boolean {
  using file = unlessAbsent(() => Deno.openSync(path));
  // A shared probe, so that two observers do not mistake each other for the holder.
  return file !== null && !file.tryLockSync(false);
}

function lockOnce(path: string): Lock | null {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const file = Deno.openSync(path, { write: true, create: true });
  if (!file.tryLockSync(true)) {
    file.close();
    return null;
  }
  // The previous holder may have deleted the file; a lock on a nameless file excludes nobody.
  if (unlessAbsent(() => Deno.statSync(path).ino) !== file.statSync().ino) {
    file.close();
    return lockOnce(path);
  }
  noteHolder(file);
  return file;
}

function noteHolder(file: Deno.FsFile): void {
  const holder = { pid: Deno.pid, argv: ["pablo", ...Deno.args.slice(0, 1)], acquired_at: timestamp(new Date()) };
  try {
    file.truncateSync();
    file.writeSync(new TextEncoder().encode(JSON.stringify(holder)));
  } catch {
    // The note only improves a message. On a full disk the lock itself still holds.
  }
}
