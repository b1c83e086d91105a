import type { AgentName } from "../domain/agent_name.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import type { InteractiveCommand } from "../runtimes/runtime.ts";
import { noPlanError, noRunError, planOf } from "./plan.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Task } from "./task.ts";

/** Opens the user's own writable session on the task, starting from the latest plan. */
export async function workSession(context: ProjectContext, task: Task, agent?: AgentName): Promise<InteractiveCommand> {
  const { host, config, project } = context;
  const latest = planOf(host, task, agent);
  if (!latest) throw noRunError(task, agent);
  if (latest.plan === null) throw noPlanError(latest);
  const driver = await RUNTIMES[config.setting("agent_runtime")].loadDriver();
  return await driver.work(host, {
    worktree: task.worktree_path,
    model: project.models[latest.agent],
    prompt: `Carry out this plan, which ${latest.agent} wrote for this worktree.\n\n${latest.plan}`,
  });
}
