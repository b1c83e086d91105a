import { LockTimeoutError } from "../platform/lock.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { JOB_WAIT_MS, saveTask, withTaskIfPresent } from "../tasks/task_store.ts";
import { isOvertaken, noteObservation } from "./note_observation.ts";
import { gapIn, observe } from "./observe.ts";

/** Fetches what a listing shows of the tasks, and moves none of them. Returns the distinct errors. */
export async function refreshCache(context: ProjectContext, tasks: readonly Task[]): Promise<string[]> {
  const { host } = context;
  const observations = await observe(context, tasks);
  const supervised = listSupervisedRuns(host);
  for (const observation of observations) {
    await withTaskIfPresent(host, observation.task, (task) => {
      if (isOvertaken(task, observation)) return;
      noteObservation(context, task, observation, supervised);
      saveTask(host, task);
    }, JOB_WAIT_MS).catch((error) => {
      if (!(error instanceof LockTimeoutError)) throw error;
    });
  }
  return [...new Set(observations.flatMap((observation) => gapIn(observation) ?? []))];
}
