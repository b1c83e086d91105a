import type { FC } from "hono/jsx";
import { dueAt, isSchedulerSilent } from "../../dispatch/schedule.ts";
import { JOB_NAMES, type JobName, readDispatchHealth, readJobHealth } from "../../dispatch/stamps.ts";
import { watcherStatus } from "../../dispatch/watch/health.ts";
import { Command } from "../components/controls.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import { Time } from "../components/time.tsx";
import type { Visit } from "../visit.ts";

const JOB_TITLES: Record<JobName, string> = { poll: "poll", sync: "sync", main: "primary checkout update" };

/** Shows nothing while all is well. With `only`, it leaves out the failing jobs of other projects. */
export const Banners: FC<{ visit: Visit; hasTasks: boolean; only?: string }> = (
  { visit: { host, config, warnings }, hasTasks, only },
) => {
  const dispatcher = readDispatchHealth(host);
  const watcher = watcherStatus(host, config.projects);
  const failing = config.projects.filter(({ name }) => name === (only ?? name)).flatMap((project) =>
    // A job that was switched off can never clear its failures.
    JOB_NAMES.filter((job) => dueAt(host, project, job) !== null)
      .map((job) => ({ project: project.name, job, health: readJobHealth(host, project.name, job) }))
  ).filter(({ health }) => health.consecutive_failures > 0);
  return (
    <>
      {config.broken.length > 0 && (
        <Notice tone="bad">
          <strong>These project files are broken, so their tasks are neither shown nor polled</strong>
          {config.broken.map(({ error }) => <p>{error}</p>)}
        </Notice>
      )}
      {dispatcher?.outcome === "preflight-failed" && (
        <Notice tone="bad">
          <strong>The last scheduled run stopped at its tool check</strong>
          <p>{dispatcher.detail}</p>
          <Command text="pablo doctor" />
        </Notice>
      )}
      {failing.map(({ project, job, health: { failing_since: since, consecutive_failures: count, last_error } }) => (
        <Notice tone="bad">
          <p>
            <strong>The {JOB_TITLES[job]} of {project} has failed {count === 1 ? "once" : `${count} times`}</strong>
            {since && (
              <span class="muted">
                {" since "}
                <Time at={since} />
              </span>
            )}
          </p>
          <p>{last_error}</p>
        </Notice>
      ))}
      {hasTasks && isSchedulerSilent(host, config) && (
        <Notice tone="warn">
          <div class="inline">
            <p>
              <strong>The scheduler has not run lately,</strong> so these tasks may be out of date.
            </p>
            <Command text="pablo doctor" />
          </div>
        </Notice>
      )}
      {"hint" in watcher && (
        <Notice tone="warn">
          <strong>The watcher {watcher.message}</strong>
          <p>{watcher.hint}</p>
        </Notice>
      )}
      <Warnings messages={warnings} />
    </>
  );
};
