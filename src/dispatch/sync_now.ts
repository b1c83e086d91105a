import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import type { Host } from "../platform/host.ts";
import { type SyncMode, syncProject, type SyncRun } from "../sync/sync_project.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { type JobResult, syncResult } from "./jobs.ts";
import { runJob } from "./run_job.ts";

/**
 * A sync on request, whatever the back-off says. It counts as the project's sync job, unless it is a dry run.
 * `run` is null when the sync itself could not be carried out.
 */
export async function syncNow(
  host: Host,
  config: Config,
  project: Project,
  { mode }: { mode: SyncMode },
): Promise<JobResult & { run: SyncRun | null }> {
  let run: SyncRun | null = null;
  const job = { run: async (context: ProjectContext) => syncResult(run = await syncProject(context, mode)) };
  const result = mode === "dry-run"
    ? await job.run(projectContext(host, config, project))
    : await runJob(host, { config, project, name: "sync", job });
  return { ...result, run };
}
