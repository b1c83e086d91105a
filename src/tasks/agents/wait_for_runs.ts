import { messageOf, PabloError } from "../../platform/errors.ts";
import { isFinal } from "../../runs/run.ts";
import { isSupervised } from "../../runs/run_store.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { runsOf, type TaskRun } from "../task_runs.ts";
import { readTask, type TaskId, withTask } from "../task_store.ts";
import { settleRuns } from "./settle_runs.ts";

const RECHECK_MS = 200;

const SETTLE_EVERY = 25;

/** Waits until none of the task's runs is queued or running, and their supervisors have reported. */
export async function waitForRuns(context: ProjectContext, id: TaskId): Promise<Task> {
  const { host } = context;
  const settle = (): Promise<void> =>
    withTask(host, id, (task) => settleRuns(context, task)).catch((error) => host.warn(messageOf(error)));
  const isBusy = (run: TaskRun): boolean => !isFinal(run.status) || isSupervised(host, run.run_id);
  for (let round = 0;; round++) {
    if (round % SETTLE_EVERY === 0) await settle();
    const task = readTask(host, id);
    if (!task) throw new PabloError(`Task "${id.branch}" was closed during the wait`);
    if (!runsOf(host, task).some(isBusy)) return task;
    await host.sleep(RECHECK_MS);
  }
}
