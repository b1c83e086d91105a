import { dispatchLockPath, pauseLockPath } from "../dispatch/stamps.ts";
import { MINUTE_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { acquireLock, type Lock, tryLock } from "../platform/lock.ts";

const WAIT_MS = 10 * MINUTE_MS;

/** Waits for a dispatch in progress, which may be half way through a rebase. Until released, no job or poll starts. */
export async function pauseDispatch(host: Host): Promise<Lock> {
  using locks = new DisposableStack();
  if (!locks.use(await tryLock(host, dispatchLockPath(host)))) {
    host.warn("Waiting for the dispatcher to finish its run");
    locks.use(await acquireLock(host, dispatchLockPath(host), WAIT_MS));
  }
  locks.use(await acquireLock(host, pauseLockPath(host), WAIT_MS));
  return locks.move();
}
