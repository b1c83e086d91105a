import { isScript, type LaunchName } from "../../domain/agent_name.ts";
import { secondsBetween } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";
import { resumeCommand } from "../../runs/resume_command.ts";
import { isFinal, oldestFirst, type RunStatus } from "../../runs/run.ts";
import { listSupervisedRuns, readStoredRun } from "../../runs/run_store.ts";
import { runsOf } from "../task_runs.ts";
import { listTasks } from "../task_store.ts";

/** A run as `agent:list --format=json` gives it. */
export interface LiveRun {
  project: string;
  branch: string;
  agent: LaunchName;
  run_id: string;
  status: RunStatus;
  ade: string | null;
  runtime: string | null;
  handle: string | null;
  started_at: string | null;
  /** Since it started, or since it was queued. */
  elapsed_s: number;
  /** For once it has ended. Null until it has a session. */
  resume_command: string | null;
}

/** The queued and running runs of every task, oldest first. It reads local files only. */
export function listLiveRuns(host: Host, projectName?: string): LiveRun[] {
  const supervised = listSupervisedRuns(host);
  const live = listTasks(host, projectName).flatMap((task) =>
    runsOf(host, task, supervised).filter(({ status }) => !isFinal(status)).map((run) => ({ ...run, task }))
  );
  return live.sort(oldestFirst).map(({ task, agent, run_id: runId, status, created_at: createdAt }) => {
    const { project, branch } = task;
    const stored = runId ? readStoredRun(host, runId) : null;
    const launch = task.agent_launches[agent];
    const canResume = stored?.handle && !isScript(agent);
    return {
      project,
      branch,
      agent,
      run_id: runId,
      status,
      ade: stored?.backend ?? launch?.ade ?? null,
      runtime: stored?.runtime ?? launch?.runtime ?? null,
      handle: stored?.handle ?? null,
      started_at: stored?.started_at ?? null,
      elapsed_s: Math.max(0, Math.floor(secondsBetween(stored?.started_at ?? createdAt, host.now()))),
      resume_command: canResume ? resumeCommand({ project, branch, agent }) : null,
    };
  });
}
