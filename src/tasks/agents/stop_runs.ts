import { timestamp } from "../../platform/clock.ts";
import { readRun } from "../../runs/run_store.ts";
import { stopRun } from "../../runs/stop_run.ts";
import type { ProjectContext } from "../project_context.ts";
import type { TaskRun } from "../task_runs.ts";
import { saveTask, type TaskId, withTaskIfPresent } from "../task_store.ts";
import { reportRun } from "./report_run.ts";

/** Ends the runs and records that on the task. The caller must not hold the task's lock, which a supervisor needs. */
export async function stopRuns(context: ProjectContext, id: TaskId, runs: readonly TaskRun[]): Promise<void> {
  const { host } = context;
  const stops = await Promise.allSettled(runs.filter((run) => run.run_id).map((run) => stopRun(host, run.run_id)));
  await withTaskIfPresent(host, id, async (task) => {
    for (const { agent, run_id: runId } of runs) {
      const launch = task.agent_launches[agent];
      // A newer launch has replaced this one on the task, so its own supervisor logs its end.
      if (!launch || (launch.run_id ?? "") !== runId) continue;
      const run = runId ? readRun(host, runId) : null;
      if (run) await reportRun(context, task, run);
      else if (!launch.finished_at) {
        // It has no run folder, so nothing ever ran.
        const ending = {
          status: "stopped",
          stop_reason: "stopped",
          finished_at: timestamp(host.now()),
          reported: true,
        };
        Object.assign(launch, ending);
        saveTask(host, task);
      }
    }
  });
  for (const stop of stops) if (stop.status === "rejected") throw stop.reason;
}
