import { type AgentName, isScript, LAUNCH_NAMES, type LaunchName } from "../domain/agent_name.ts";
import type { Host } from "../platform/host.ts";
import { hasFailed, isFinal, oldestFirst, type Run, type RunStatus } from "../runs/run.ts";
import { listSupervisedRuns, readRun } from "../runs/run_store.ts";
import type { AgentCounts, Launch, Task } from "./task.ts";

/** A run as its task knows it. There may be no run folder: it was pruned, or never written. */
export interface TaskRun {
  agent: LaunchName;
  run_id: string;
  created_at: string;
  status: RunStatus;
}

type AgentRun = TaskRun & { agent: AgentName };

/**
 * The latest run of each agent, and any earlier one that is still live; oldest first.
 * A caller with many tasks lists the supervised runs once and passes them in.
 */
export function runsOf(host: Host, task: Task, supervised: readonly Run[] = listSupervisedRuns(host)): TaskRun[] {
  const launched = LAUNCH_NAMES.flatMap((agent): TaskRun[] => {
    const launch = task.agent_launches[agent];
    if (!launch) return [];
    return [{ agent, run_id: launch.run_id ?? "", created_at: launch.launched_at, status: statusOf(host, launch) }];
  });
  const superseded = supervised.filter((run) =>
    run.project === task.project && run.branch === task.branch && task.agent_launches[run.agent]?.run_id !== run.run_id
  );
  return [...superseded, ...launched].sort(oldestFirst);
}

/** The queued and running ones, the startup script included. */
export function liveRunsOf(host: Host, task: Task): TaskRun[] {
  return runsOf(host, task).filter((run) => !isFinal(run.status));
}

export function latestAgentRun(runs: readonly TaskRun[], agent?: AgentName): AgentRun | undefined {
  return runs.findLast((run): run is AgentRun => agent ? run.agent === agent : !isScript(run.agent));
}

export function countAgents(task: Task, runs: readonly TaskRun[]): AgentCounts {
  const having = (status: RunStatus): number =>
    runs.filter((run) => !isScript(run.agent) && run.status === status).length;
  const latest = latestAgentRun(runs);
  const failed = latest && hasFailed(latest.status) ? 1 : 0;
  const running = having("running") + (task.cached?.sessions?.busy ?? 0);
  const [queued, waiting] = [having("queued"), task.cached?.agents.waiting ?? 0];
  return { total: running + waiting + failed + queued, running, waiting, failed, queued };
}

function statusOf(host: Host, launch: Launch): RunStatus {
  if (launch.finished_at) return launch.status ?? launch.stop_reason ?? "succeeded";
  return (launch.run_id ? readRun(host, launch.run_id)?.status : undefined) ?? "queued";
}
