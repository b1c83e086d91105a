import type { SessionCounts } from "../../backends/backend.ts";
import { FALLBACK_BACKEND } from "../../backends/registry.ts";
import { isScript, LAUNCH_NAMES, type LaunchName } from "../../domain/agent_name.ts";
import { secondsBetween, timestamp } from "../../platform/clock.ts";
import { isFinal, newRunId, type Run, runSchema } from "../../runs/run.ts";
import { isClaimed, readRun, saveRun } from "../../runs/run_store.ts";
import { endUnstartedRun } from "../../runs/stop_run.ts";
import { fireLaunch, noteLaunch } from "../launch.ts";
import type { ProjectContext } from "../project_context.ts";
import { launchesIn } from "../states.ts";
import type { Launch, Task } from "../task.ts";
import { saveTask } from "../task_store.ts";
import { askForSessions } from "./backend_sessions.ts";
import { nameWorkspaceLater } from "./name_workspace.ts";
import { reportRun } from "./report_run.ts";

const START_LIMIT_SECONDS = 240;
const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MINUTES = [15, 60];
const NEVER_STARTED = "It never started";

/**
 * Deals with the launches that no supervisor will: it reports the dead, and fires the unstarted again or gives them up.
 * The caller holds the task's lock.
 */
export async function settleRuns(context: ProjectContext, task: Task): Promise<void> {
  const { host } = context;
  for (const agent of LAUNCH_NAMES) {
    const launch = task.agent_launches[agent];
    if (!launch || launch.finished_at) continue;
    const runId = launch.run_id ??= newRunId(host.now());
    const age = secondsBetween(launch.launched_at, host.now());
    if (age >= START_LIMIT_SECONDS && !isClaimed(host, runId)) {
      // The backend may have started the agent without claiming the run, and firing again would start a second one.
      const { busy, waiting } = await sessionsFor(context, task, launch);
      if (busy > 0 || (waiting > 0 && age < MAX_ATTEMPTS * START_LIMIT_SECONDS)) continue;
      if (waiting === 0 && launch.attempts < MAX_ATTEMPTS && launchesIn(task.state, agent) && !task.merged) {
        fireAgain(context, task, agent, launch);
        continue;
      }
      await endUnstartedRun(host, runId, "failed", NEVER_STARTED);
    }
    const run = readRun(host, runId) ?? (isClaimed(host, runId) ? lostRun(task, agent, launch) : null);
    if (!run || !isFinal(run.status)) continue;
    if (!run.finished_at) saveRun(host, Object.assign(run, { finished_at: timestamp(host.now()) }));
    await reportRun(context, task, run);
  }
}

/** Launches the state's agent again when it failed on a quota, a rate limit or the network, and has waited enough. */
export function retryPassingFailures(context: ProjectContext, task: Task): LaunchName[] {
  const { host } = context;
  return LAUNCH_NAMES.filter((agent) => {
    const { status, finished_at: finishedAt, run_id: runId, retries = 0 } = task.agent_launches[agent] ?? {};
    const delay = RETRY_DELAY_MINUTES[retries];
    if (status !== "failed" || !finishedAt || !runId || !delay || !launchesIn(task.state, agent)) return false;
    if (secondsBetween(finishedAt, host.now()) < delay * 60) return false;
    if (isScript(agent) || readRun(host, runId)?.cause !== "temporary") return false;
    noteLaunch(context, task, agent).retries = retries + 1;
    saveTask(host, task);
    fireLaunch(context, task, agent);
    return true;
  });
}

async function sessionsFor(context: ProjectContext, task: Task, launch: Launch): Promise<SessionCounts> {
  const shown = launch.ade === FALLBACK_BACKEND ? undefined : (await askForSessions(context, [task])).get(task.branch);
  return shown ?? { busy: 0, waiting: 0 };
}

function fireAgain(context: ProjectContext, task: Task, agent: LaunchName, launch: Launch): void {
  launch.attempts += 1;
  launch.launched_at = timestamp(context.host.now());
  saveTask(context.host, task);
  fireLaunch(context, task, agent);
  if (launch.ade !== FALLBACK_BACKEND) nameWorkspaceLater(context, task);
}

/** Stands in for a run whose `run.json` was never written, or cannot be read. */
function lostRun(task: Task, agent: LaunchName, launch: Launch): Run {
  return runSchema.parse({
    run_id: launch.run_id,
    project: task.project,
    branch: task.branch,
    worktree: task.worktree_path,
    agent,
    status: "failed",
    created_at: launch.launched_at,
    error: NEVER_STARTED,
    cause: null,
  });
}
