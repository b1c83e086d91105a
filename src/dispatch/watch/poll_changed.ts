import { loadConfig } from "../../config/load_config.ts";
import type { Host } from "../../platform/host.ts";
import { isLocked } from "../../platform/lock.ts";
import { describePoll, pollProject } from "../../poller/poll_project.ts";
import { recoverRewrites } from "../../sync/recover_rewrites.ts";
import { projectContext } from "../../tasks/project_context.ts";
import { listTasks } from "../../tasks/task_store.ts";
import { pauseLockPath } from "../stamps.ts";
import type { ChangedPoll } from "./child_processes.ts";

/** The ordinary poll, for these tasks alone. It leaves the stamps, so the scheduled poll of all of them stays due. */
export async function pollChanged(host: Host, name: string, branches: readonly string[]): Promise<ChangedPoll> {
  if (isLocked(pauseLockPath(host))) return { lines: [], tasks: [], rateLimited: false };
  const config = await loadConfig(host);
  const context = projectContext(host, config, config.project(name));
  (await recoverRewrites(context)).forEach(host.warn);
  const reports = await pollProject(context, listTasks(host, name).filter(({ branch }) => branches.includes(branch)));
  return {
    // The totals would fill the log with polls that moved nothing.
    lines: describePoll(reports).slice(0, -1),
    tasks: reports.map(({ branch, outcome, error }) => ({
      branch,
      error,
      isDone: !error && outcome?.kind !== "skipped",
    })),
    rateLimited: reports.some(({ rateLimited }) => rateLimited),
  };
}
