import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { MINUTE_MS, SECOND_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { JOB_NAMES, type JobHealth, type JobName, lastSuccess, readDispatchHealth, readJobHealth } from "./stamps.ts";

const DEFAULT_TICK_MINUTES = 5;
const LONGEST_SILENCE_MINUTES = 15;
const BACK_OFF_UNIT_MINUTES = 5;

/** A timer that fires a moment early would otherwise put every job off by a whole tick. */
export const TIMER_SLACK_MS = 5 * SECOND_MS;

/** Null when the job is switched off. */
const INTERVAL_MINUTES: Record<JobName, (project: Project) => number | null> = {
  poll: (project) => project.state_polling.interval_minutes,
  sync: (project) => project.sync.interval_minutes,
  main: (project) => project.main_update.enabled ? project.main_update.interval_minutes : null,
};

/** An invalid value is the installer's to refuse; everything else carries on with the default. */
export function tickMinutes(config: Config | null): number {
  try {
    return config?.setting("dispatch.tick_minutes") ?? DEFAULT_TICK_MINUTES;
  } catch {
    return DEFAULT_TICK_MINUTES;
  }
}

/** When a failing job may be tried again. Null if it need not wait, as after a single failure. */
export function backOffUntil(health: JobHealth, intervalMinutes: number): Date | null {
  const { consecutive_failures: failures, last_attempt_at: attemptedAt } = health;
  if (failures < 2 || !attemptedAt || Number.isNaN(Date.parse(attemptedAt))) return null;
  const longest = Math.max(intervalMinutes, BACK_OFF_UNIT_MINUTES);
  return new Date(Date.parse(attemptedAt) + Math.min(longest, BACK_OFF_UNIT_MINUTES * 2 ** (failures - 1)) * MINUTE_MS);
}

/** When the job is next due, which may be in the past. Null when it is switched off. */
export function dueAt(host: Host, project: Project, job: JobName): Date | null {
  const interval = INTERVAL_MINUTES[job](project);
  if (interval === null) return null;
  const health = readJobHealth(host, project.name, job);
  // A time in the future was written before the clock was set back, and would stall the job until then.
  const isPast = (time: number): boolean => time <= host.now().getTime() + MINUTE_MS;
  const ranAt = lastSuccess(host, project.name, job)?.getTime();
  const afterInterval = ranAt !== undefined && isPast(ranAt) ? ranAt + interval * MINUTE_MS : 0;
  const backOff = isPast(Date.parse(health.last_attempt_at ?? "")) ? backOffUntil(health, interval) : null;
  return new Date(Math.max(afterInterval, backOff?.getTime() ?? 0));
}

export function dueJobs(host: Host, project: Project): JobName[] {
  return JOB_NAMES.filter((job) =>
    (dueAt(host, project, job)?.getTime() ?? Infinity) <= host.now().getTime() + TIMER_SLACK_MS
  );
}

export function isSchedulerSilent(host: Host, config: Config): boolean {
  const health = readDispatchHealth(host);
  const lastSign = Date.parse(health?.finished_at ?? health?.started_at ?? "") || 0;
  return host.now().getTime() - lastSign > Math.max(LONGEST_SILENCE_MINUTES, 3 * tickMinutes(config)) * MINUTE_MS;
}
