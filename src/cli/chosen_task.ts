import { loadConfig } from "../config/load_config.ts";
import { type SelectedTask, selectTask, type TaskSelector } from "../tasks/select_task.ts";
import type { Call } from "./command.ts";

/** The task that a command's `[branch]`, `--project` and `--worktree` point to. */
export async function chosenTask(call: Call, overrides: TaskSelector = {}): Promise<SelectedTask> {
  const selector = { branch: call.text("branch"), project: call.text("project"), worktree: call.text("worktree") };
  return await selectTask(call.host, await loadConfig(call.host), { ...selector, ...overrides });
}
