import { isScript } from "../../domain/agent_name.ts";
import { timestamp } from "../../platform/clock.ts";
import { isFinal, type Run } from "../../runs/run.ts";
import { logRunFinished } from "../../runs/run_analytics.ts";
import { runFile } from "../../runs/run_store.ts";
import { updateCache } from "../cache.ts";
import { fireHook } from "../hooks.ts";
import { makeOwedWrite } from "../owed_write.ts";
import type { ProjectContext } from "../project_context.ts";
import { launchesIn, STATES } from "../states.ts";
import type { Task } from "../task.ts";
import { countAgents, runsOf } from "../task_runs.ts";
import { saveTask } from "../task_store.ts";
import { endYoloRound } from "./end_yolo_round.ts";

/**
 * Brings an ended run's result to its task, whose lock the caller holds. It acts once per run. If it fails, the run
 * stays unreported and the next poll tries again.
 */
export async function reportRun(context: ProjectContext, task: Task, run: Run): Promise<void> {
  const { host, project } = context;
  const { agent, status } = run;
  const launch = task.agent_launches[agent];
  if (!isFinal(status)) return;
  const finishedAt = run.finished_at ?? timestamp(host.now());
  // A newer launch of the same agent has taken its place on the record.
  if (launch?.run_id !== run.run_id) return logRunFinished(host, { ...run, finished_at: finishedAt });
  if (launch.reported) return;

  const isStillThere = launch.state ? launch.state === task.state : launchesIn(task.state, agent);
  if (status === "succeeded" && launchesIn(task.state, agent) && STATES[task.state].draftsAfterPlan) {
    task.owed_write = "draft";
    await makeOwedWrite(context, task);
  }
  Object.assign(launch, { status, finished_at: finishedAt, reported: true, ade: run.backend });
  if (run.handle) launch.session_id = run.handle;
  if (status === "stopped" || status === "timed-out") launch.stop_reason = status;
  if (task.yolo_step) {
    // Logged here so that the run's end precedes the round's in the timeline. It is never logged twice.
    logRunFinished(host, { ...run, finished_at: finishedAt });
    endYoloRound(host, task, run);
  }
  if (task.cached) updateCache(task, { agents: countAgents(task, runsOf(host, task)) });
  saveTask(host, task);

  logRunFinished(host, { ...run, finished_at: finishedAt });
  if (isScript(agent) || !isStillThere || !project.hooks.agent_finished) return;
  const plan = status === "succeeded" ? runFile(host, run.run_id, "plan.md") : "";
  fireHook(host, project, { event: "agent-finished", task, agent, runStatus: status, plan, detail: run.error ?? "" });
}
