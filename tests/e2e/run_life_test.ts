import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../src/config/load_config.ts";
import { MINUTE_MS, SECOND_MS } from "../../src/platform/clock.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { isSupervised } from "../../src/runs/run_store.ts";
import { retryPassingFailures, settleRuns } from "../../src/tasks/agents/settle_runs.ts";
import { fireLaunch, noteLaunch } from "../../src/tasks/launch.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { openTask } from "../../src/tasks/start/open_task.ts";
import { readTask, saveTask, withTask } from "../../src/tasks/task_store.ts";
import { isAlive, openBench } from "../support/agent_bench.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually, needs, PABLO } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

/** The project as a poll would see it `aheadMs` from now. */
async function contextAt(box, aheadMs = 0) {
  const host = box.host({ env: { PABLO_SHIM: PABLO, ...box.env }, now: () => new Date(Date.now() + aheadMs) });
  const config = await loadConfig(host);
  return projectContext(host, config, config.project("shop"));
}

async function pollAt(box, task, aheadMs) {
  const context = await contextAt(box, aheadMs);
  await withTask(context.host, task, async (fresh) => {
    await settleRuns(context, fresh);
    retryPassingFailures(context, fresh);
  });
  return readTask(context.host, task).agent_launches["task-analyst"];
}

Deno.test("twenty launches at once never exceed agents.max_concurrent", async () => {
  await using bench = await openBench({ config: { agents: { max_concurrent: 3 } } });
  const { box, model, checkout } = bench;
  const allQueued = Promise.withResolvers();
  let [atWork, most] = [0, 0];
  model.script = [async () => {
    most = Math.max(most, ++atWork);
    await allQueued.promise;
    most = Math.max(most, bench.runs().filter(({ status }) => status === "running").length);
    atWork--;
    return { answer: "The plan." };
  }];
  const context = await contextAt(box);
  for (let index = 0; index < 20; index++) {
    const task = openTask(context.host, { project: "shop", branch: `shop-${index}`, worktree_path: checkout.path });
    noteLaunch(context, task, "task-analyst");
    saveTask(context.host, task);
    fireLaunch(context, task, "task-analyst");
  }
  try {
    await eventually(
      "a full queue",
      () => atWork >= 3 && bench.runs().every(({ run_id }) => isSupervised(context.host, run_id)),
    );
    const table = await box.pabloOk(["agent:list", "--project", "shop"]);
    assert.deepEqual([table.match(/ running /g).length, table.match(/ queued /g).length], [3, 17]);
  } finally {
    allQueued.resolve();
  }
  await eventually("every plan", () => bench.runs().every(({ status }) => status === "succeeded"), 10 * MINUTE_MS);
  assert.deepEqual([most, model.requests.length], [3, 20]);
});

Deno.test(
  "a killed supervisor takes its agent along, and a pid left in its files means nothing",
  needsRuntime("claude"),
  async () => {
    await using bench = await openBench({ program: "claude" });
    const { box, model } = bench;
    model.script = [{ hang: true }];
    const real = Deno.realPathSync(join(box.bin, "claude"));
    box.standIn("claude", `echo $$ >"$TMPDIR/pid"; exec "${real}" "$@"`);
    const task = await bench.start();
    await eventually("the model to be asked", () => model.requests.length > 0);
    const [run] = bench.runs();
    Deno.kill(bench.supervisorPid(run), "SIGKILL");
    await eventually("the agent to end", () => !isAlive(Number(readText(join(box.env.TMPDIR, "pid")))));

    const bystander = box.spawn(["sleep", "600"]);
    box.defer(() => (bystander.kill(), bystander.output()));
    box.write(box.data("agents/runs", run.run_id, "lock"), JSON.stringify({ pid: bystander.pid }));
    const { tasks: [{ agents }] } = await box.pabloJson(["task:list", "--format=json"]);
    assert.deepEqual([agents.running, agents.failed], [0, 1]);
    assert.match(await box.pabloOk(["agent:stop", "--yes", task.branch]), /Nothing is running/);
    model.script = [{ answer: "The plan." }];
    await box.pabloOk(["task:relaunch", task.branch]);
    assert.equal((await bench.finish(task)).status, "succeeded");
    assert.ok(isAlive(bystander.pid));
    const events = await box.succeed(["sh", "-c", "grep -h agent_run_finished *"], { cwd: box.data("analytics/shop") });
    assert.deepEqual(events.split("\n").map((line) => JSON.parse(line).status), ["failed", "succeeded"]);
  },
);

Deno.test("a dispatcher passes a stale lock and old pid files, and its agent outlives it", needs("gh"), async () => {
  await using shop = await openShop({ config: { agent_runtime: "builtin", default_model: "scripted" } });
  const { box, model } = shop;
  delete box.env.PABLO_SHIM;
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  const release = Promise.withResolvers();
  box.defer(() => release.resolve({ answer: "" }));
  model.script = [() => release.promise];
  const task = await shop.start("--no-analyst", "--project=shop", "Round totals");
  await shop.push(task);
  shop.repository.openPullRequest(task.branch, { draft: true }).check("test", "FAILURE", {
    log: `错误\0 Error: ${"坏".repeat(300)}\n`.repeat(3500),
  });
  await box.pabloOk(["task:state", "draft", task.branch]);

  const bystander = box.spawn(["sleep", "600"]);
  box.defer(() => (bystander.kill(), bystander.output()));
  const stale = JSON.stringify({ pid: bystander.pid });
  box.write(box.data("stamps/dispatch.lock"), stale);
  const pidFiles = [stale, "{}", "{cut", '{"pid":2147483646}'].map((text, index) =>
    box.write(box.data(`agents/${index + 1}.json`), text)
  );
  await box.pabloOk(["system:dispatch"]);
  assert.deepEqual(pidFiles.map(pathExists), [true, true, false, false]);

  const { runs } = await box.pabloJson(["agent:list", "--format=json"]);
  assert.deepEqual(runs.map(({ agent }) => agent), ["ci-analyst"]);
  const { prompt } = await eventually("the model to be asked", () => model.requests[0]);
  assert.ok(prompt.includes("坏坏") && prompt.length < 25_000 && !/[\0\uFFFD]/.test(prompt));
  const { pid } = JSON.parse(readText(box.data("agents/runs", runs[0].run_id, "lock")));
  assert.equal(Number(await box.succeed(["ps", "-o", "pgid=", "-p", String(pid)])), pid);
  release.resolve({ answer: "The fix." });
  assert.equal(await box.pabloOk(["task:plan", "--wait", task.branch]), "The fix.");
  assert.ok(isAlive(bystander.pid));
});

Deno.test("a launch that never starts is fired three times under one id, and then has failed", async () => {
  await using bench = await openBench();
  const { box } = bench;
  box.env.PABLO_SHIM = box.standIn("no-supervisor", 'echo "$2" >>"$TMPDIR/fired"');
  const task = await bench.start();
  const seen = [];
  for (const seconds of [0, 245, 250, 490, 735]) {
    const { attempts, status } = await pollAt(box, task, seconds * SECOND_MS);
    seen.push([attempts, status]);
  }
  assert.deepEqual(seen, [[1, undefined], [2, undefined], [2, undefined], [3, undefined], [3, "failed"]]);
  const { error, run } = await bench.finish(task);
  assert.deepEqual([error, run.backend], ["It never started", "unknown"]);
  const folder = box.data("agents/runs", run.run_id);
  await eventually("three launches", () => readText(join(box.env.TMPDIR, "fired")) === `${folder}\n`.repeat(3));
  await box.pabloOk(["internal:run", folder]);
  assert.equal(bench.model.requests.length, 0);
});

Deno.test("an unstarted launch is not fired again while its worktree shows a session, but can be relaunched", async () => {
  await using bench = await openBench({ backend: "orca" });
  const { box, orca } = bench;
  box.env.PABLO_SHIM = box.standIn("no-supervisor", "");
  const task = await bench.start();
  for (const [state, minutes] of [["working", 60], ["done", 5]]) {
    orca.agents[task.worktree_path] = [state];
    const { attempts, finished_at } = await pollAt(box, task, minutes * MINUTE_MS);
    assert.deepEqual([attempts, finished_at], [1, null]);
  }
  delete box.env.PABLO_SHIM;
  await box.pabloOk(["task:relaunch", task.branch]);
  const { status, run_id } = await bench.finish(task);
  assert.deepEqual([status, run_id], ["succeeded", task.agent_launches["task-analyst"].run_id]);
});

Deno.test(
  "a rate limit is tried again after 15 and 60 minutes, and no other failure is",
  needsRuntime("claude"),
  async () => {
    await using bench = await openBench({ program: "claude" });
    const { box, model } = bench;
    model.script = [{ httpError: 429 }];
    const task = await bench.start("Fix the network");
    const runsAfter = async (minutes) => {
      await bench.finish(task);
      await pollAt(box, task, minutes * MINUTE_MS);
      return bench.runs().length;
    };
    const counts = [];
    for (const minutes of [10, 16, 50, 61, 6000]) counts.push(await runsAfter(minutes));
    assert.deepEqual(counts, [1, 2, 2, 3, 3]);

    Deno.renameSync(task.worktree_path, `${task.worktree_path}-moved`);
    await box.pabloOk(["task:relaunch", task.branch]);
    assert.equal(await runsAfter(16), 4);
    assert.ok(bench.runs().some(({ error }) => /network" is missing/.test(error)));
  },
);
