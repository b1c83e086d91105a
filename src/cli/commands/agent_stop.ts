import { LAUNCH_NAMES } from "../../domain/agent_name.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import { readRun } from "../../runs/run_store.ts";
import { stopRuns } from "../../tasks/agents/stop_runs.ts";
import { liveRunsOf } from "../../tasks/task_runs.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { confirm } from "../questions.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<number | void> {
  const { host, terminal } = call;
  const { context, task } = await chosenTask(call);
  const chosen = call.choice("agent", LAUNCH_NAMES);
  const runs = liveRunsOf(host, task).filter(({ agent }) => !chosen || agent === chosen);
  if (runs.length === 0) {
    return terminal.print(`${chosen ?? "Nothing"} is ${chosen ? "not " : ""}running for ${task.branch}.`);
  }
  if (!await confirm(call, `Stop ${runs.map(({ agent }) => agent).join(" and ")} of "${task.branch}"?`)) {
    terminal.note("Nothing was stopped.");
    return EXIT_FAILURE;
  }
  await withProgress(terminal, "Stopping", () => stopRuns(context, task, runs));
  // One may have ended by itself while the question was open.
  for (const { agent, run_id: runId } of runs) {
    terminal.print(`${task.branch}: ${agent} ${(runId && readRun(host, runId)?.status) || "stopped"}`);
  }
}
