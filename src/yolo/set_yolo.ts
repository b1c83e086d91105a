import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { saveTask, type TaskId, withTask } from "../tasks/task_store.ts";
import { beginRound } from "./advance.ts";

/** Sets the task's own choice, or with null leaves it to the project, and resets the count. `true` takes up a ready plan. */
export function setYolo(context: ProjectContext, id: TaskId, choice: boolean | null): Promise<Task> {
  return withTask(context.host, id, async (task) => {
    Object.assign(task, { yolo: choice, yolo_rounds: 0, yolo_failures: undefined, yolo_stopped: undefined });
    saveTask(context.host, task);
    if (choice) await beginRound(context, task);
    return task;
  });
}
