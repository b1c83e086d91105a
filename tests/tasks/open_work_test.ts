import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { buildInbox } from "../../src/inbox/inbox.ts";
import { createRun, runFile, saveRun } from "../../src/runs/run_store.ts";
import { openWork } from "../../src/tasks/agents/open_work.ts";
import { holdWorkSession } from "../../src/tasks/agents/work_sessions.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { readTask, saveTask } from "../../src/tasks/task_store.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a plan is sent once and only in its own state, and a resolver's report never", async () => {
  await using box = new Sandbox();
  box.standIn("copilot", "");
  box.writeConfig({ agent_runtime: "copilot" });
  box.writeProject({ name: "shop", path: box.root });
  const host = box.host();
  const config = await loadConfig(host);
  const id = { project: "shop", branch: "hat" };
  saveTask(host, newTask({ ...id, worktree_path: box.root }, host.now()));
  let runs = 0;
  const finish = (agent, from, to = from) => {
    const time = `2026-01-01T00:00:0${++runs}Z`;
    const run = createRun(host, {
      ...id,
      run_id: `run-${runs}`,
      worktree: box.root,
      agent,
      runtime: null,
      backend: "headless",
      model: null,
    }, "");
    saveRun(host, { ...run, status: "succeeded" });
    box.write(runFile(host, run.run_id, "plan.md"), `Plan ${runs}`);
    const task = readTask(host, id);
    task.agent_launches[agent] = { run_id: run.run_id, launched_at: time, finished_at: time, state: from };
    saveTask(host, { ...task, state: to });
  };
  const work = (choice = {}) =>
    openWork(projectContext(host, config, config.project("shop")), readTask(host, id), choice);
  const reason = () => buildInbox(host, config)[0].entry.attention?.reason;

  finish("task-analyst", "in-progress", "draft");
  assert.doesNotMatch((await work()).argv.join(), /Plan/);
  finish("ci-analyst", "ci-red");
  assert.equal(reason(), "ci-analyst has a plan");
  const { argv, env } = await work();
  assert.match(argv.at(-1), /Plan 2/);
  assert.equal(env.PABLO_PORT, String(readTask(host, id).port));
  assert.equal(reason(), "your work is not shipped yet");
  {
    using _session = await holdWorkSession(host, id);
    assert.equal(reason(), undefined);
  }
  finish("rebase-conflict-resolver", "ci-red");
  assert.deepEqual((await work()).argv, argv.slice(0, -1));
  assert.match((await work({ agent: "task-analyst" })).argv.at(-1), /Plan 1/);
});
