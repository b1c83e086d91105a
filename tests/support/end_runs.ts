import assert from "node:assert/strict";
import { runFolder } from "../../src/runs/run_store.ts";
import { noOutcome } from "../../src/runtimes/runtime.ts";
import { superviseRun } from "../../src/supervisor/supervise.ts";
import { liveRunsOf } from "../../src/tasks/task_runs.ts";

/** Supervises the task's unstarted runs in this process. They end with a plan, or with `error`. */
export async function endRuns({ host }, task, error = null) {
  const outcome = error ? noOutcome(error) : { ...noOutcome(null), exitCode: 0, answer: "Plan" };
  for (const { run_id: runId } of liveRunsOf(host, task)) {
    const supervision = { inTerminal: true, print() {}, perform: () => Promise.resolve(outcome) };
    const { run: ended } = await superviseRun(host, runFolder(host, runId), supervision);
    assert.equal(ended.error, error);
  }
}
