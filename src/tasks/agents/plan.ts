import { type AgentName, isYoloAgent, type LaunchName, RESOLVER } from "../../domain/agent_name.ts";
import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { Refusal } from "../../policy/tool_call.ts";
import { isFinal, type RunStatus } from "../../runs/run.ts";
import { readPatch, type RunPatch } from "../../runs/run_patch.ts";
import { readPlan, readRun } from "../../runs/run_store.ts";
import type { Task } from "../task.ts";
import { latestAgentRun, runsOf, type TaskRun } from "../task_runs.ts";

export interface AgentPlan extends RunPatch {
  project: string;
  branch: string;
  agent: AgentName;
  run_id: string;
  status: RunStatus;
  /** Null unless the run succeeded: half an answer is not a plan. */
  plan: string | null;
  /** The sections that its template asks for and the plan lacks. With any, it is incomplete. */
  missing_sections: string[];
  error: string | null;
  denied: Refusal[];
}

/** The deliverable of the task's latest agent run, or of that agent's latest. Null when there was no such run. */
export function planOf(host: Host, task: Task, agent?: AgentName): AgentPlan | null {
  const latest = latestAgentRun(runsOf(host, task), agent);
  if (!latest) return null;
  const { run_id: runId, status } = latest;
  const run = runId ? readRun(host, runId) : null;
  const plan = run && status === "succeeded" ? readPlan(host, runId) : null;
  const error = run?.error ?? (status === "succeeded" && plan === null ? "Its plan is no longer on disk" : null);
  const { project, branch } = task;
  const patch = plan === null ? { patch: null, patch_error: null } : readPatch(host, runId);
  return {
    project,
    branch,
    agent: latest.agent,
    run_id: runId,
    status,
    plan,
    missing_sections: plan === null ? [] : run?.missing_sections ?? [],
    error,
    denied: run?.denied ?? [],
    ...patch,
  };
}

export function applyCommand({ project, agent, branch }: AgentPlan): string {
  return shellQuote("pablo", "task:apply", "--project", project, "--agent", agent, branch);
}

/** The run that `agent:logs` and the like act on. */
export function requiredRun(host: Host, task: Task, agent?: LaunchName): TaskRun {
  const runs = runsOf(host, task);
  const run = agent ? runs.findLast((one) => one.agent === agent) : latestAgentRun(runs);
  if (!run) throw noRunError(task, agent);
  return run;
}

export function noRunError(task: Task, agent?: LaunchName): PabloError {
  return new PabloError(`${agent ? `${agent} has not run` : "No agent has run"} for "${task.branch}"`, {
    hint: `Launch one with: ${relaunchCommand(task.branch, agent ?? "task-analyst")}`,
  });
}

/** Why there is no plan to read, and what to do about it. */
export function noPlanError({ agent, status, error, branch }: AgentPlan): PabloError {
  if (!isFinal(status)) {
    return new PabloError(`${agent} is still ${status} for "${branch}"`, {
      hint: `Wait for it with: ${shellQuote("pablo", "task:plan", "--wait", branch)}`,
    });
  }
  const ending = { succeeded: "finished", failed: "failed", "timed-out": "timed out", stopped: "was stopped" }[status];
  return new PabloError(`${agent} ${ending} for "${branch}"${error ? `: ${error}` : ""}`, {
    hint: `Read its log with: ${shellQuote("pablo", "agent:logs", "--agent", agent, branch)}\n` +
      `Try again with: ${relaunchCommand(branch, agent)}`,
  });
}

/** Only a sync starts the resolver, and only a round starts the agents of yolo. */
function relaunchCommand(branch: string, agent: LaunchName): string {
  if (isYoloAgent(agent)) return shellQuote("pablo", "task:yolo", "on", branch);
  return agent === RESOLVER
    ? "pablo sync:run --apply"
    : shellQuote("pablo", "task:relaunch", `--only=${agent}`, branch);
}
