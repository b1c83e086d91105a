import pMap from "p-map";
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { summaryOf } from "../platform/errors.ts";
import { realPath } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { type JobResult, JOBS } from "./jobs.ts";
import { runJob } from "./run_job.ts";
import type { JobName } from "./stamps.ts";

export interface DueWork {
  project: Project;
  jobs: JobName[];
}

export interface DispatchRun {
  config: Config;
  startedAt: Date;
  print(line: string): void;
}

/** Runs each project's due jobs in order, and returns a line for each job that failed. */
export async function runDueJobs(host: Host, due: readonly DueWork[], run: DispatchRun): Promise<string[]> {
  const { config, startedAt, print } = run;
  const pacePoll = pollPacer();
  const failures: string[] = [];

  const runProject = async ({ project, jobs }: DueWork): Promise<void> => {
    const lines: string[] = [];
    const projectHost = createHost({ ...host, warn: (message) => lines.push(`⚠️ ${message}`) });
    for (const name of jobs) {
      const job = JOBS[name];
      const start = (): Promise<JobResult> =>
        runJob(projectHost, { config, project, name, job, startedAt })
          // Not being able to record one project's result must not stop the others.
          .catch((error) => ({ lines: [`❌ ${summaryOf(error)}`], errors: [summaryOf(error)] }));
      const result = await (name === "poll" ? pacePoll(start) : start());
      lines.push(...result.lines);
      if (result.errors.length > 0) failures.push(`${project.name} ${name}: ${result.errors[0]}`);
    }
    for (const line of lines.flatMap((text) => text.split("\n"))) print(`[${project.name}] ${line}`);
  };

  // Projects that share a repository take turns, since git locks its refs.
  const repositories = [...Map.groupBy(due, ({ project }) => realPath(project.repo.path)).values()];
  await pMap(repositories, async (sharing) => {
    for (const work of sharing) await runProject(work);
  }, { concurrency: config.setting("dispatch.poll_concurrency") });
  return failures;
}

/** Lets polls run side by side until one meets a rate limit, and one at a time from then on. */
function pollPacer(): (poll: () => Promise<JobResult>) => Promise<JobResult> {
  let isLimited = false;
  let earlierPolls: Promise<unknown> = Promise.resolve();
  return async (poll) => {
    const running = isLimited ? earlierPolls.then(poll) : poll();
    earlierPolls = Promise.all([earlierPolls, running]);
    const result = await running;
    isLimited ||= result.rateLimited === true;
    return result;
  };
}
