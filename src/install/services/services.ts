import { forgetWatcher } from "../../dispatch/watch/health.ts";
import type { Host } from "../../platform/host.ts";
import {
  type ChangeOutcome,
  holdsMarker,
  type InstallChange,
  isForeign,
  placeMarkedFile,
  removeMarkedFile,
} from "../changes.ts";
import type { Platform } from "../locations.ts";
import { LAUNCHD } from "./launchd.ts";
import { type ScheduledService, type Scheduler, SERVICE_NAMES, type ServiceName } from "./scheduler.ts";
import { SYSTEMD } from "./systemd.ts";

export function schedulerOf(platform: Platform): Scheduler {
  return platform === "darwin" ? LAUNCHD : SYSTEMD;
}

export function isJobInstalled(host: Host, scheduler: Scheduler, job: ServiceName): boolean {
  return scheduler.paths(host, job).every(holdsMarker);
}

/** Makes these jobs the installed and running ones, and removes PABLO's others. */
export async function installServices(
  host: Host,
  scheduler: Scheduler,
  { jobs, environment }: { jobs: readonly ScheduledService[]; environment: Record<string, string> },
): Promise<ChangeOutcome> {
  const changes = await removeServices(
    host,
    scheduler,
    SERVICE_NAMES.filter((name) => !jobs.some((j) => j.name === name)),
  );
  // The doctor, which ends every installation, says what to do without a scheduler.
  if (jobs.length === 0 || !await scheduler.isUsable(host)) return { changes, notes: [] };
  const placed: { job: ScheduledService; changed: boolean }[] = [];
  for (const job of jobs) {
    const files = scheduler.render(host, job, environment);
    // If one of a job's files is not PABLO's, write none: PABLO's timer would start someone else's service.
    const foreign = files.filter(isForeign);
    const written = (foreign.length > 0 ? foreign : files).map((file) => placeMarkedFile(host, file));
    changes.push(...written);
    if (foreign.length === 0) placed.push({ job, changed: written.some(({ kind }) => kind !== "unchanged") });
  }
  return { changes, notes: placed.length > 0 ? await scheduler.start(host, placed) : [] };
}

export async function removeServices(
  host: Host,
  scheduler: Scheduler,
  jobs: readonly ServiceName[],
): Promise<InstallChange[]> {
  const present = jobs.filter((job) => scheduler.paths(host, job).some(holdsMarker));
  if (present.length === 0) return [];
  const usable = await scheduler.isUsable(host);
  const changes: InstallChange[] = [];
  for (const job of present) {
    if (isJobInstalled(host, scheduler, job)) {
      if (usable) await scheduler.stop(host, job);
      scheduler.removeTraces(host, job);
      if (job === "watch") forgetWatcher(host);
    }
    changes.push(...scheduler.paths(host, job).flatMap(removeMarkedFile));
  }
  if (usable) await scheduler.forgetRemoved(host);
  else host.warn(`${scheduler.label} cannot be reached from here; services that it has loaded end when you log out`);
  return changes;
}
