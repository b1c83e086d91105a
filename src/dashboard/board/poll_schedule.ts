import type { Config } from "../../config/config.ts";
import type { Project } from "../../config/project.ts";
import { dueAt, isSchedulerSilent, tickMinutes, TIMER_SLACK_MS } from "../../dispatch/schedule.ts";
import { readDispatchHealth } from "../../dispatch/stamps.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";

/** The first scheduler tick at which one of the projects is due. Null when no scheduler seems to be running. */
export function nextPoll(host: Host, config: Config, projects: readonly Project[]): Date | null {
  if (projects.length === 0 || isSchedulerSilent(host, config)) return null;
  const tick = tickMinutes(config) * MINUTE_MS;
  const due = Math.min(...projects.map((project) => dueAt(host, project, "poll")?.getTime() ?? 0));
  // launchd and --watch count ticks from whenever they were started, not from the full hour.
  const lastTick = Date.parse(readDispatchHealth(host)?.started_at ?? "") || 0;
  const wait = Math.max(due - TIMER_SLACK_MS, host.now().getTime()) - lastTick;
  return new Date(lastTick + Math.ceil(wait / tick) * tick);
}
