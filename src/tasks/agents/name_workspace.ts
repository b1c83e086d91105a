import { BACKENDS } from "../../backends/registry.ts";
import { messageOf } from "../../platform/errors.ts";
import { findProgram } from "../../platform/program.ts";
import { fallbackLogPath } from "../../runs/fallback_log.ts";
import { startInBackground } from "../../runs/start_run.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";

/** Has {@link nameWorkspace} run in the background, if the backend has workspaces. A failure only warns. */
export function nameWorkspaceLater({ host, config }: ProjectContext, { project, branch }: Task): void {
  try {
    const name = config.setting("agent_backend");
    const { loadTerminals, program } = BACKENDS[name];
    if (!loadTerminals || !findProgram(host, program(host.env) ?? "")) return;
    startInBackground(host, ["internal:name-workspace", `--project=${project}`, branch], fallbackLogPath(host, name));
  } catch (error) {
    host.warn(`Cannot name the workspace of "${branch}": ${messageOf(error)}`);
  }
}

/** Names the task's workspace after its issue, or else its branch. */
export async function nameWorkspace({ host, config }: ProjectContext, task: Task): Promise<void> {
  const key = task.issue?.key;
  const issueNumber = key && /^\d+$/.test(key) ? Number(key) : null;
  const terminals = await BACKENDS[config.setting("agent_backend")].loadTerminals?.();
  // For GitHub's issue 12, the branch "shop-12" is a better name than "12".
  const name = key && issueNumber === null ? key : task.branch;
  await terminals?.nameWorkspace(host, { worktree: task.worktree_path, name, issueNumber });
}
