import Handlebars from "handlebars";
import { join } from "node:path";
import template from "../../../templates/services/launchd.plist.hbs" with { type: "text" };
import { SECOND_MS } from "../../platform/clock.ts";
import { readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Argv } from "../../platform/program.ts";
import type { MarkedFile, MarkedPath } from "../changes.ts";
import { inHome, installedExecutable } from "../locations.ts";
import type { ScheduledService, Scheduler, ServiceName } from "./scheduler.ts";
import { demand, succeeds } from "./service_manager.ts";

const UNLOAD_WAIT_MS = 10 * SECOND_MS;
const LOAD_TRIES = 5;
const PAUSE_MS = 250;

export const LAUNCHD: Scheduler = {
  label: "launchd",
  isUsable: (host) => succeeds(host, ["launchctl", "print", domain()]),
  paths: (host, job) => [plist(host, job)],
  render,
  async start(host, jobs): Promise<string[]> {
    Deno.mkdirSync(host.paths.logs, { recursive: true });
    for (const { job, changed } of jobs) {
      // Unloading ends a run in progress. A timed job starts the new executable by itself, so it is spared.
      if (!changed && job.schedule.kind !== "always" && await isLoaded(host, job.name)) continue;
      await unload(host, job.name);
      await load(host, job.name);
    }
    return [];
  },
  stop: unload,
  removeTraces: () => {},
  forgetRemoved: () => Promise.resolve(),
  isActive: isLoaded,
  installedTickMinutes(host): number | null {
    const interval = /<key>StartInterval<\/key>\s*<integer>(\d+)/.exec(readText(plist(host, "dispatch").path) ?? "");
    return interval && Number(interval[1]) / 60;
  },
};

function domain(): string {
  return `gui/${Deno.uid()}`;
}

function label(job: ServiceName): string {
  return `com.pablo.${job}`;
}

function plist(host: Host, job: ServiceName): MarkedPath {
  return { path: inHome(host, "Library/LaunchAgents", `${label(job)}.plist`), marker: label(job) };
}

function render(
  host: Host,
  { name, command, schedule }: ScheduledService,
  environment: Record<string, string>,
): MarkedFile[] {
  // Handlebars' HTML escaping is valid XML too.
  const content = Handlebars.compile(template, { strict: true })({
    label: label(name),
    executable: installedExecutable(host),
    command,
    environment,
    intervalSeconds: schedule.kind === "every" ? schedule.minutes * 60 : null,
    daily: schedule.kind === "daily" ? schedule : null,
    keepAlive: schedule.kind === "always",
    logStem: join(host.paths.logs, name),
  });
  return [{ ...plist(host, name), content }];
}

function isLoaded(host: Host, job: ServiceName): Promise<boolean> {
  return succeeds(host, ["launchctl", "print", `${domain()}/${label(job)}`]);
}

/** `bootout` returns before the job is gone, and may report an error for a job that is on its way out. */
async function unload(host: Host, job: ServiceName): Promise<void> {
  if (!await isLoaded(host, job)) return;
  const bootout: Argv = ["launchctl", "bootout", `${domain()}/${label(job)}`];
  await succeeds(host, bootout);
  const deadline = host.monotonicMs() + UNLOAD_WAIT_MS;
  while (await isLoaded(host, job)) {
    if (host.monotonicMs() >= deadline) return await demand(host, bootout);
    await host.sleep(PAUSE_MS);
  }
}

/** `bootstrap` fails for a moment after a `bootout`. */
async function load(host: Host, job: ServiceName): Promise<void> {
  const bootstrap: Argv = ["launchctl", "bootstrap", domain(), plist(host, job).path];
  for (let attempt = 1; attempt < LOAD_TRIES; attempt++) {
    if (await succeeds(host, bootstrap)) return;
    await host.sleep(attempt * PAUSE_MS);
  }
  await demand(host, bootstrap);
}
