import { isLater } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";
import type { Run } from "../../runs/run.ts";
import { listRuns } from "../../runs/run_store.ts";
import type { Task } from "../../tasks/task.ts";

/** Oldest first, and without the runs of an earlier or later task of the same branch name. */
export function runsOfLife(host: Host, { project, branch, created_at: from }: Task, until?: string): Run[] {
  return listRuns(host).filter((run) =>
    run.project === project && run.branch === branch && !isLater(from, run.created_at) &&
    !(until && isLater(run.created_at, until))
  );
}
