// The work that a command asks for now, whether or not it is due.

import pMap from "p-map";
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import type { Host } from "../platform/host.ts";
import { refreshCache } from "../poller/refresh_cache.ts";
import { type SyncMode, syncProject, type SyncRun } from "../sync/sync_project.ts";
import { isCached } from "../tasks/cache.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { listTasks } from "../tasks/task_store.ts";
import { type JobResult, JOBS, syncResult } from "./jobs.ts";
import { runJob } from "./run_job.ts";

/**
 * Brings a listing up to date. `poll` may move tasks. `all` only fetches what the listing shows, and `uncached` does so
 * for the tasks that were never looked up. Returns a line for each thing that could not be had.
 */
export async function freshenProjects(
  host: Host,
  config: Config,
  projects: readonly Project[],
  mode: "poll" | "all" | "uncached",
): Promise<string[]> {
  const errors = await pMap(projects, async (project) => {
    if (mode === "poll") return (await runJob(host, { config, project, name: "poll", job: JOBS.poll })).errors;
    const tasks = listTasks(host, project.name).filter((task) => mode === "all" || !isCached(task));
    const gaps = await refreshCache(projectContext(host, config, project), tasks);
    return gaps.map((gap) => `Cannot fetch everything for ${project.name}: ${gap}`);
  }, { concurrency: config.setting("dispatch.poll_concurrency") });
  return errors.flat();
}

/**
 * Syncs even while the dispatcher is waiting out earlier failures. It counts as the project's sync job, unless it is a dry run or is
 * only for the task on `branch`. `run` is null when the sync itself could not be carried out.
 */
export async function syncNow(
  host: Host,
  config: Config,
  project: Project,
  { mode, branch }: { mode: SyncMode; branch?: string },
): Promise<JobResult & { run: SyncRun | null }> {
  let run: SyncRun | null = null;
  const job = { run: async (context: ProjectContext) => syncResult(run = await syncProject(context, mode, branch)) };
  const result = mode === "dry-run" || branch !== undefined
    ? await job.run(projectContext(host, config, project))
    : await runJob(host, { config, project, name: "sync", job });
  return { ...result, run };
}
