import { join } from "node:path";
import type { Host } from "./host.ts";

/** The watcher holds this lock, and takes a change of the file's time as a call to look at once. */
export function watcherLockPath(host: Host): string {
  return join(host.paths.stamps, "watch.lock");
}

/** Tells the watcher, if there is one, that something has just happened to a task. */
export function wakeWatcher(host: Host): void {
  try {
    Deno.utimeSync(watcherLockPath(host), host.now(), host.now());
  } catch {
    // No watcher has run here. One that cannot be woken looks again within seconds.
  }
}
