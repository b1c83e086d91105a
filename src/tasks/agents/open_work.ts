import { type AgentName, isAnalyst } from "../../domain/agent_name.ts";
import { incompleteNotice } from "../../domain/plan_sections.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { resolveStart } from "../../platform/program.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { RUNTIMES } from "../../runtimes/registry.ts";
import type { InteractiveCommand } from "../../runtimes/runtime.ts";
import { ensurePorts, taskEnvironment } from "../ports.ts";
import type { ProjectContext } from "../project_context.ts";
import { launchesIn } from "../states.ts";
import type { Task } from "../task.ts";
import { runsOf } from "../task_runs.ts";
import { saveTask, withTask } from "../task_store.ts";
import { type AgentPlan, applyCommand, noPlanError, noRunError, planOf } from "./plan.ts";

export interface WorkChoice {
  /** Sends this analyst's latest plan, even an old one. */
  agent?: AgentName;
  blank?: boolean;
}

export interface WorkSession extends InteractiveCommand {
  notes: string[];
  /** For a program that fails. It may have quit before it read the plan, as when the user does not trust the folder. */
  failureNote: string | null;
}

/** The user's own writable session: a new one on a plan that is news, else the last one, else a blank one. */
export async function openWork(
  context: ProjectContext,
  task: Task,
  choice: WorkChoice,
): Promise<WorkSession> {
  const { host, config, project } = context;
  if (!pathExists(task.worktree_path)) throw new PabloError(`The worktree "${task.worktree_path}" is missing`);
  const runtime = config.setting("agent_runtime");
  const last = !choice.blank && task.work_session?.runtime === runtime ? task.work_session.handle : undefined;
  const plan = choice.blank ? null : planToSend(host, task, choice.agent, last !== undefined);
  const continues = !plan && last !== undefined;
  const handle = continues ? last : crypto.randomUUID();
  const driver = await RUNTIMES[runtime].loadDriver();
  const command = await driver.work(host, {
    worktree: task.worktree_path,
    model: project.models[plan?.agent ?? "task-analyst"],
    prompt: plan && promptOf(plan),
    handle,
    continues,
  });
  // Throws if the program is missing, and the plan then stays unsent.
  resolveStart(host, command.argv, command);
  const env = await withTask(host, task, (fresh) => {
    const latestRuns = Object.values(fresh.agent_launches).map(({ run_id: id }) => id);
    const sent = fresh.work_session?.plans.filter((id) => latestRuns.includes(id) && id !== plan?.run_id) ?? [];
    fresh.work_session = { runtime, handle, plans: plan ? [...sent, plan.run_id] : sent };
    saveTask(host, ensurePorts(host, fresh));
    return taskEnvironment(fresh);
  });
  const notes = plan ? patchNotes(plan) : [
    `${continues ? "Continuing your last session" : "Opening a blank session"}. To send a plan, add --agent <agent>.`,
  ];
  const incomplete = incompleteNotice(plan?.missing_sections);
  return {
    ...command,
    env: { ...command.env, ...env },
    notes: incomplete ? [incomplete, ...notes] : notes,
    failureNote: plan && `If the session never got the plan, send it again with: ${workCommand(plan)}`,
  };
}

function planToSend(host: Host, task: Task, chosen: AgentName | undefined, canContinue: boolean): AgentPlan | null {
  if (chosen && !isAnalyst(chosen)) {
    throw new UsageError(`${chosen} writes a report, not a plan`, `Read it with: pablo task:plan --agent ${chosen}`);
  }
  const agent = chosen ?? analystWithNews(host, task);
  if (!agent) return null;
  const plan = planOf(host, task, agent);
  if (!plan) throw noRunError(task, agent);
  if (plan.plan !== null) return plan;
  const { message, hint } = noPlanError(plan);
  if (chosen || !canContinue) throw new PabloError(message, { hint: `${hint}\nTo work without a plan, add --blank.` });
  host.warn(message);
  return null;
}

/** The latest analyst, unless a session has had its plan, or the task has left the state that the plan was for. */
function analystWithNews(host: Host, task: Task): AgentName | undefined {
  const run = runsOf(host, task).findLast(({ agent }) => isAnalyst(agent));
  if (!run || !isAnalyst(run.agent) || task.work_session?.plans.includes(run.run_id)) return undefined;
  const state = task.state === "waiting" ? task.state_before_waiting ?? "in-progress" : task.state;
  const isCurrent = launchesIn(state, run.agent) || task.agent_launches[run.agent]?.state === task.state;
  return isCurrent ? run.agent : undefined;
}

function workCommand({ project, agent, branch }: AgentPlan): string {
  return shellQuote("pablo", "task:work", "--project", project, "--agent", agent, branch);
}

function patchNotes(plan: AgentPlan): string[] {
  if (!plan.patch) return [];
  return [`${plan.agent} also made a patch. Unless it is applied already, this applies it: ${applyCommand(plan)}`];
}

function promptOf(plan: AgentPlan): string {
  const order = `Carry out this plan, which ${plan.agent} wrote for this worktree.`;
  return [order, incompleteNotice(plan.missing_sections), plan.plan, ...patchNotes(plan)].filter(Boolean).join("\n\n");
}
