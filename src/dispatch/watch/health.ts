import { join } from "node:path";
import * as z from "zod";
import type { Project } from "../../config/project.ts";
import { writeJsonAtomically } from "../../platform/atomic_file.ts";
import { formatAge, MINUTE_MS, SECOND_MS, secondsBetween } from "../../platform/clock.ts";
import { readJson, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { isLocked } from "../../platform/lock.ts";
import { watcherLockPath } from "../../platform/wake_watcher.ts";

export const HEARTBEAT_MS = MINUTE_MS;
const LONGEST_SILENCE_MS = 5 * HEARTBEAT_MS;

const healthSchema = z.object({
  seen_at: z.string(),
  problems: z.array(z.string()),
  /** By forge host. A watcher that starts later keeps to them. */
  pauses: z.record(z.string(), z.object({ until: z.number(), reason: z.string() })),
});

export type WatchHealth = z.infer<typeof healthSchema>;

/** `message` follows the words "The watcher". */
export type WatcherStatus =
  | { state: "watching" | "off" }
  | { state: "stopped" | "backed-off"; message: string; hint: string };

export function readWatchHealth(host: Host): WatchHealth | null {
  return healthSchema.safeParse(readJson(healthPath(host))).data ?? null;
}

export function writeWatchHealth(host: Host, health: WatchHealth): void {
  writeJsonAtomically(healthPath(host), health);
}

/** A watcher that was taken away on purpose is not reported as stopped. */
export function forgetWatcher(host: Host): void {
  removePath(healthPath(host));
}

/** `off`: none has run here, or none of the projects wants one. */
export function watcherStatus(host: Host, projects: readonly Project[]): WatcherStatus {
  const health = projects.some(({ state_polling }) => state_polling.watch) ? readWatchHealth(host) : null;
  if (!health) return { state: "off" };
  const age = formatAge(health.seen_at, host.now());
  if (!isLocked(watcherLockPath(host))) {
    const hint = "Run: pablo system:install, or keep this running: pablo system:dispatch --watch";
    return { state: "stopped", message: `has stopped (last seen ${age})`, hint };
  }
  if (secondsBetween(health.seen_at, host.now()) * SECOND_MS > LONGEST_SILENCE_MS) {
    const hint = "Restart it: pablo system:install, or in the terminal where it runs";
    return { state: "stopped", message: `does not respond (last seen ${age})`, hint };
  }
  if (health.problems.length === 0) return { state: "watching" };
  const hint = "It tries again by itself. To poll now: pablo system:poll";
  return { state: "backed-off", message: `has backed off: ${health.problems.join("; ")}`, hint };
}

function healthPath(host: Host): string {
  return join(host.paths.stamps, "watch.health");
}
