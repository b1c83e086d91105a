import { loadConfig } from "../../config/load_config.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import { unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { tryLock } from "../../platform/lock.ts";
import { watcherLockPath } from "../../platform/wake_watcher.ts";
import { tickMinutes } from "../schedule.ts";
import { Watcher, type WatcherWork } from "./watcher.ts";

const BEAT_MS = 500;

/** Watches until the host's signal ends it. While another watcher runs, it stands by to take over. */
export async function keepWatching(host: Host, work: WatcherWork): Promise<void> {
  let lastComplaint = "";
  const complain = (text: string): void => {
    if (text !== lastComplaint) work.print(lastComplaint = text);
  };
  for (; !host.signal?.aborted; await host.sleep(BEAT_MS, host.signal)) {
    try {
      using lock = await tryLock(host, watcherLockPath(host));
      if (lock) await watchWhileHeld(host, work, complain);
      else complain("Another watcher is running. This one takes over if it stops.");
    } catch (error) {
      complain(`⚠️ ${summaryOf(error)}`);
    }
  }
}

/** Returns when what it remembers can no longer be trusted: the lock's file was deleted, or the clock was set back. */
async function watchWhileHeld(host: Host, work: WatcherWork, complain: (text: string) => void): Promise<void> {
  const lockFile = (): unknown => unlessAbsent(() => Deno.statSync(watcherLockPath(host)).ino);
  const held = lockFile();
  const watcher = new Watcher(host, work);
  for (let before = host.now(); !host.signal?.aborted && lockFile() === held && host.now() >= before;) {
    before = host.now();
    // A full disk, say, must not end the watch.
    await watcher.step().catch((error) => complain(`⚠️ ${summaryOf(error)}`));
    await host.sleep(BEAT_MS, host.signal);
  }
  await watcher.settled();
}

/** Does the scheduler's part, for a machine that has none. Beside a timer it finds nothing due. */
export async function keepDispatching(host: Host, dispatch: (host: Host) => Promise<void>): Promise<void> {
  while (!host.signal?.aborted) {
    // The dispatcher reports a file that cannot be read.
    const tick = tickMinutes(await loadConfig(host).catch(() => null));
    await Promise.all([
      dispatch(host).catch((error) => host.warn(summaryOf(error))),
      host.sleep(tick * MINUTE_MS, host.signal),
    ]);
  }
}
