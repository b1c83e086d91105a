import { MINUTE_MS } from "../platform/clock.ts";
import { describePoll, pollProject } from "../poller/poll_project.ts";
import { describeReports } from "../sync/describe_reports.ts";
import { recoverRewrites } from "../sync/recover_rewrites.ts";
import { syncProject, type SyncRun } from "../sync/sync_project.ts";
import { describeMainUpdate, updateMain } from "../sync/update_main.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { JobName } from "./stamps.ts";

export interface JobResult {
  lines: string[];
  /** One for each task that had an error. Any error fails the job. */
  errors: string[];
  rateLimited?: boolean;
}

export interface ProjectJob {
  run(context: ProjectContext): Promise<JobResult>;
  limitMs?: number;
}

/** Sync and main have no limit of their own: each of their git calls has one, and is rolled back when it passes. */
export const JOBS: Record<JobName, ProjectJob> = {
  poll: {
    limitMs: 10 * MINUTE_MS,
    async run(context: ProjectContext): Promise<JobResult> {
      const unrecovered = await recoverRewrites(context);
      const reports = await pollProject(context);
      return {
        lines: [...unrecovered.map((error) => `❌ ${error}`), ...describePoll(reports)],
        errors: [...unrecovered, ...reports.flatMap(({ error }) => error ?? [])],
        rateLimited: reports.some(({ rateLimited }) => rateLimited),
      };
    },
  },
  sync: { run: async (context) => syncResult(await syncProject(context, "default")) },
  main: {
    run: async (context) => ({ lines: [describeMainUpdate(await updateMain(context, { dryRun: false }))], errors: [] }),
  },
};

export function syncResult({ project, reports, resolving, errors }: SyncRun): JobResult {
  const started = resolving.map((branch) => `started the conflict resolver on ${branch}`);
  return { lines: [...describeReports(project, reports), ...started], errors };
}
