import { MINUTE_MS } from "../platform/clock.ts";
import { describePoll, pollProject } from "../poller/poll_project.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { JobName } from "./stamps.ts";

export interface JobResult {
  lines: string[];
  /** One for each task that had an error. Any error fails the job. */
  errors: string[];
}

export interface Job {
  run(context: ProjectContext): Promise<JobResult>;
  limitMs?: number;
}

export const JOBS: Partial<Record<JobName, Job>> & Record<"poll", Job> = {
  poll: {
    limitMs: 10 * MINUTE_MS,
    async run(context: ProjectContext): Promise<JobResult> {
      const reports = await pollProject(context);
      return { lines: describePoll(reports), errors: reports.flatMap(({ error }) => error ?? []) };
    },
  },
};
