import { tickMinutes } from "../dispatch/schedule.ts";
import { isForeign } from "../install/changes.ts";
import { readInstallRecord } from "../install/install_record.ts";
import { inHome } from "../install/locations.ts";
import { isServiceWanted, SERVICE_NAMES, type ServiceName } from "../install/services/scheduler.ts";
import { isJobInstalled, schedulerOf } from "../install/services/services.ts";
import { isInside, realPath } from "../platform/files.ts";
import { collapseHome } from "../platform/paths.ts";
import { type Diagnosis, MOVE_AND_REINSTALL, ok, REINSTALL, warn } from "./check.ts";
import { checkDispatcher } from "./dispatcher_checks.ts";
import type { Examination } from "./examination.ts";

const WATCH = "pablo system:dispatch --watch";

/** Warnings only: every command works without the background jobs. */
export async function checkScheduler(examination: Examination): Promise<Diagnosis[]> {
  return [...await checkServices(examination), ...checkPrivateFolders(examination), ...checkDispatcher(examination)];
}

/** macOS keeps background jobs out of these folders, and shows them no prompt. */
export function checkPrivateFolders({ host, config, platform }: Examination): Diagnosis[] {
  if (platform !== "darwin") return [];
  const folders = ["Documents", "Desktop", "Downloads"].map((name) => realPath(inHome(host, name)));
  return config.projects.flatMap(({ name, repo, worktrees_root: worktrees }) => {
    const closed = folders.find((folder) => [repo.path, worktrees].some((path) => isInside(realPath(path), folder)));
    if (!closed) return [];
    const hint = "Move the project out of it, or give PABLO Full Disk Access in System Settings.";
    return [warn(`folder of ${name}`, `launchd jobs cannot read ${collapseHome(closed, host.env)}`, hint)];
  });
}

async function checkServices(examination: Examination): Promise<Diagnosis[]> {
  const { host, config, platform } = examination;
  const record = readInstallRecord(host);
  const scheduler = schedulerOf(platform);
  const name = "scheduler";
  if (!record.scheduler) {
    return [warn(name, "turned off", `Run: pablo system:install --with-scheduler, or keep this running: ${WATCH}`)];
  }
  if (!await scheduler.isUsable(host)) {
    return [warn(name, `no ${scheduler.label} user session was found`, `Keep this running: ${WATCH}`)];
  }
  return await Promise.all(
    SERVICE_NAMES.filter((job) => isServiceWanted(job, config, record)).map((j) => checkJob(examination, j)),
  );
}

async function checkJob({ host, config, platform }: Examination, job: ServiceName): Promise<Diagnosis> {
  const scheduler = schedulerOf(platform);
  const name = `${job} service`;
  const foreign = scheduler.paths(host, job).find(isForeign);
  if (foreign) {
    const path = collapseHome(foreign.path, host.env);
    return warn(name, `${path} is not PABLO's`, MOVE_AND_REINSTALL);
  }
  if (!isJobInstalled(host, scheduler, job)) return warn(name, "not installed", REINSTALL);
  if (!await scheduler.isActive(host, job)) return warn(name, "installed, but not active", REINSTALL);
  if (job !== "dispatch") return ok(name, "active");
  const [installed, configured] = [scheduler.installedTickMinutes(host), tickMinutes(config)];
  return installed === configured
    ? ok(name, `active, every ${configured} min`)
    : warn(name, `runs every ${installed ?? "?"} min, but dispatch.tick_minutes is ${configured}`, REINSTALL);
}
