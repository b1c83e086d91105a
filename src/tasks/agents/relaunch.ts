import { isScript, type LaunchName } from "../../domain/agent_name.ts";
import { wordsOf } from "../../forges/words.ts";
import { timestamp } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { isClaimed } from "../../runs/run_store.ts";
import { fireLaunch, noteLaunch } from "../launch.ts";
import type { ProjectContext } from "../project_context.ts";
import { STATES } from "../states.ts";
import type { Task } from "../task.ts";
import { liveRunsOf } from "../task_runs.ts";
import { saveTask, type TaskId, withTask } from "../task_store.ts";

/** Fires the launches of the task's state again, or the one named. Returns what was launched. */
export function relaunch(context: ProjectContext, id: TaskId, only?: LaunchName): Promise<LaunchName[]> {
  const { host } = context;
  return withTask(host, id, (task) => {
    const live = liveRunsOf(host, task);
    const wanted = launchesFor(context, task, only);
    const agents = wanted.filter((agent) => !live.some((run) => run.agent === agent && isClaimed(host, run.run_id)));
    if (agents.length === 0) {
      throw new PabloError(`Cannot relaunch ${wanted.join(" and ")}: still queued or running`, {
        hint: "Wait with pablo task:plan --wait, or end it with pablo agent:stop.",
      });
    }
    for (const agent of agents) {
      const launch = task.agent_launches[agent];
      // An unstarted run keeps its id, so that it cannot start late beside its replacement.
      if (launch && live.some((run) => run.run_id === launch.run_id)) {
        Object.assign(launch, { launched_at: timestamp(host.now()), attempts: 1 });
      } else noteLaunch(context, task, agent);
      if (agent === "task-analyst") task.task_analyst_ran = true;
      if (isScript(agent)) task.startup_script_ran = true;
    }
    saveTask(host, task);
    for (const agent of agents) fireLaunch(context, task, agent);
    return agents;
  });
}

function launchesFor({ project }: ProjectContext, task: Task, only: LaunchName | undefined): LaunchName[] {
  const refuse = (cause: string, hint: string): PabloError => new PabloError(`Cannot relaunch: ${cause}`, { hint });
  if (only && isScript(only) && !project.startup_script) {
    throw refuse(`project "${project.name}" has no startup script`, `Set startup_script in ${project.file}.`);
  }
  const agents: LaunchName[] = only ? [only] : (STATES[task.state].launches ?? [])
    .filter((agent) => !isScript(agent) || project.startup_script);
  if (agents.length === 0) throw refuse(`${task.state} launches nothing`, "Name an agent with --only.");
  if (task.pr_number === null && agents.some((agent) => agent !== "task-analyst" && !isScript(agent))) {
    throw refuse(
      `no ${wordsOf(project).request} is known for "${task.branch}"`,
      "Open one, then run: pablo system:poll",
    );
  }
  return agents;
}
