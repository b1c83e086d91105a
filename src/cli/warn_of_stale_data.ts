import type { Project } from "../config/project.ts";
import { readDispatchHealth, readJobHealth } from "../dispatch/stamps.ts";
import { watcherStatus } from "../dispatch/watch/health.ts";
import type { Host } from "../platform/host.ts";

export function warnOfStaleData(host: Host, projects: readonly Project[]): void {
  const dispatcher = readDispatchHealth(host);
  if (dispatcher?.outcome === "preflight-failed") host.warn(`The dispatcher is not polling: ${dispatcher.detail}`);
  const watcher = watcherStatus(host, projects);
  if ("hint" in watcher) host.warn(`The watcher ${watcher.message}. ${watcher.hint}`);
  for (const { name } of projects) {
    const { consecutive_failures: failures, last_error: error } = readJobHealth(host, name, "poll");
    if (failures > 0) host.warn(`The last poll of ${name} failed, so its tasks may be stale: ${error}`);
  }
}
