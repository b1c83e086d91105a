import { dueAt, isSchedulerSilent } from "../dispatch/schedule.ts";
import { JOB_NAMES, readDispatchHealth, readJobHealth } from "../dispatch/stamps.ts";
import { watcherStatus } from "../dispatch/watch/health.ts";
import { formatAge, MINUTE_MS } from "../platform/clock.ts";
import { type Diagnosis, ok, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const RUN_BY_HAND = "To see what happens, run: pablo system:dispatch";

/** What the dispatcher's health files say: whether it runs, and which jobs keep failing. */
export function checkDispatcher(examination: Examination): Diagnosis[] {
  return [...checkLastRun(examination), ...checkWatcher(examination), ...checkFailingJobs(examination)];
}

function checkWatcher({ host, config }: Examination): Diagnosis[] {
  const status = watcherStatus(host, config.projects);
  if ("hint" in status) return [warn("watcher", status.message, status.hint)];
  return status.state === "watching" ? [ok("watcher", "running")] : [];
}

function checkLastRun({ host, config }: Examination): Diagnosis[] {
  const name = "dispatcher";
  const health = readDispatchHealth(host);
  const last = new Date(health?.finished_at ?? health?.started_at ?? NaN);
  if (!health || Number.isNaN(last.getTime())) {
    return config.projects.length > 0 ? [warn(name, "has not run yet", RUN_BY_HAND)] : [];
  }
  const age = formatAge(last, host.now());
  if (isSchedulerSilent(host, config)) return [warn(name, `last ran ${age}`, RUN_BY_HAND)];
  const detail = health.detail ? `: ${health.detail}` : "";
  if (health.outcome === "preflight-failed") {
    const hint = "If the tool works here, give the service this shell's PATH: pablo system:install";
    return [warn(name, `stopped at its tool check ${age}${detail}`, hint)];
  }
  if (health.outcome === "failed") return [warn(name, `failed ${age}${detail}`, RUN_BY_HAND)];
  return [ok(name, `${health.outcome === "running" ? "started" : "last ran"} ${age}`)];
}

function checkFailingJobs({ host, config }: Examination): Diagnosis[] {
  return config.projects.flatMap((project) =>
    JOB_NAMES.flatMap((job) => {
      const { consecutive_failures: failures, last_error: error } = readJobHealth(host, project.name, job);
      const due = dueAt(host, project, job);
      if (failures === 0 || !due) return [];
      const minutes = Math.ceil((due.getTime() - host.now().getTime()) / MINUTE_MS);
      const retry = `It is tried again ${
        minutes > 0 ? `in ${minutes} min` : "on the next run"
      } of: pablo system:dispatch`;
      const times = failures === 1 ? "once" : `${failures} times in a row`;
      return [warn(`${project.name} ${job}`, `failed ${times}: ${error ?? "no reason was recorded"}`, retry)];
    })
  );
}
