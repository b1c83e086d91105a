import { dispatchLockPath } from "../dispatch/stamps.ts";
import { MINUTE_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { acquireLock, type Lock, tryLock } from "../platform/lock.ts";

/** Waits for a dispatch in progress, which may be half way through a rebase, and keeps the next one from starting. */
export async function pauseDispatch(host: Host): Promise<Lock> {
  const path = dispatchLockPath(host);
  const lock = await tryLock(host, path);
  if (lock) return lock;
  host.warn("Waiting for the dispatcher to finish its run");
  return await acquireLock(host, path, 10 * MINUTE_MS);
}
