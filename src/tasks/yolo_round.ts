import type { Project } from "../config/project.ts";
import type { Task } from "./task.ts";

/** The task's own choice, or else its project's. */
export function isYolo(task: Task, project: Project): boolean {
  return typeof task.yolo === "boolean" ? task.yolo : project.yolo.enabled;
}

/** Notes for the inbox why yolo went no further than this run. The caller saves the task. */
export function noteYoloStop(task: Task, runId: string, reason: string): void {
  task.yolo_step = undefined;
  task.yolo_stopped = { reason, run_id: runId, state: task.state };
}
