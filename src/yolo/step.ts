import { PabloError } from "../platform/errors.ts";
import type { Run } from "../runs/run.ts";
import type { SessionObserver, SessionOutcome } from "../runtimes/runtime.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task, YoloRound } from "../tasks/task.ts";
import { saveTask, withTask } from "../tasks/task_store.ts";

export type StepSession = (context: ProjectContext, observer: SessionObserver) => Promise<SessionOutcome>;

/** Works on the round that waits for this run, under the task's lock, and saves what that changed. */
export function withRound<T>(
  { host }: ProjectContext,
  run: Run,
  work: (round: YoloRound, task: Task) => T | Promise<T>,
): Promise<T> {
  return withTask(host, run, async (task) => {
    const round = task.yolo_round;
    if (!task.yolo_step || round?.runs.at(-1) !== run.run_id) throw new PabloError("no round is waiting for this run");
    const result = await work(round, task);
    saveTask(host, task);
    return result;
  });
}

/** Whether the session came to its own end, with an answer. If not, its supervisor records why. */
export function hasAnswered({ error, exitCode, answer }: SessionOutcome, signal: AbortSignal): boolean {
  return !signal.aborted && !error && exitCode === 0 && answer.trim() !== "";
}
