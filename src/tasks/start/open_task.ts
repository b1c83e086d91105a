import { logEvent } from "../../analytics/log_event.ts";
import type { Host } from "../../platform/host.ts";
import { saveWithPorts } from "../ports.ts";
import type { Task } from "../task.ts";
import { newTask, type TaskFields } from "../task_codec.ts";

/** Saves a new task's first record, with its ports. The caller holds the task's lock. */
export function openTask(host: Host, fields: TaskFields): Task {
  const task = newTask(fields, host.now());
  saveWithPorts(host, task);
  logEvent(host, {
    project: task.project,
    type: "task_opened",
    branch: task.branch,
    initial_state: task.state,
    issue_provider: task.issue?.provider ?? null,
    issue_key: task.issue?.key ?? null,
    prompt_len: task.prompt === null ? null : [...task.prompt].length,
    worktree: task.worktree_path,
  });
  return task;
}
