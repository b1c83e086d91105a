import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { sleep } from "../../src/platform/clock.ts";
import { readText } from "../../src/platform/files.ts";
import { runInGroup } from "../../src/platform/process_group.ts";
import { newRunId } from "../../src/runs/run.ts";
import { createRun, isSupervised, readPlan, readRun, runFolder } from "../../src/runs/run_store.ts";
import { stopRun } from "../../src/runs/stop_run.ts";
import { noOutcome } from "../../src/runtimes/runtime.ts";
import { superviseRun } from "../../src/supervisor/supervise.ts";
import { isAlive } from "../support/agent_bench.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

const ANSWER = { ...noOutcome(null), exitCode: 0, answer: "The plan." };

let created = 0;

function queueRun(host, agent = "task-analyst") {
  const fields = { project: "shop", branch: "shop-1", worktree: "/w", runtime: null, backend: "headless", model: null };
  return createRun(host, { ...fields, agent, run_id: newRunId(new Date(++created)) }, "Plan it").run_id;
}

function shopHost(box, overrides = {}) {
  box.writeConfig({ agents: { max_concurrent: 1 } });
  box.writeProject({ name: "shop", path: box.root });
  return box.host(overrides);
}

async function supervise(host, runId, act) {
  const perform = (_context, run, observer) => act(run, observer);
  return (await superviseRun(host, runFolder(host, runId), { inTerminal: false, print() {}, perform }))?.run ?? null;
}

Deno.test("a run succeeds only with exit code 0, no error and an answer", async () => {
  await using box = new Sandbox();
  const host = shopHost(box);
  const endings = [
    [() => ANSWER, "succeeded", null],
    [() => ({ ...ANSWER, exitCode: 3 }), "failed", "It exited with code 3"],
    [() => ({ ...ANSWER, error: "Quota\nspent" }), "failed", "Quota spent"],
    [() => ({ ...ANSWER, answer: " \n" }), "failed", "It ended without an answer"],
    [() => Promise.reject(new Error("Refused")), "failed", "Refused"],
  ];
  for (const [perform, status, error] of endings) {
    const runId = queueRun(host);
    await supervise(host, runId, perform);
    assert.deepEqual([readRun(host, runId).status, readRun(host, runId).error], [status, error]);
  }
});

Deno.test("of several supervisors for one run, one performs it", async () => {
  await using box = new Sandbox();
  const host = shopHost(box);
  const runId = queueRun(host);
  let performed = 0;
  const ended = await Promise.all([1, 2, 3].map(() => supervise(host, runId, () => (performed++, ANSWER))));
  assert.deepEqual([performed, ended.filter(Boolean).length, readPlan(host, runId)], [1, 1, "The plan.\n"]);
});

Deno.test("the queue serves the oldest first, skips a stopped run, and lets the startup script by", async () => {
  await using box = new Sandbox();
  const host = shopHost(box);
  const [first, ...later] = [1, 2, 3, 4].map(() => queueRun(host));
  const order = [];
  const release = Promise.withResolvers();
  const perform = (run) => (order.push(run.run_id), release.promise);
  const supervising = [supervise(host, first, perform)];
  await eventually("the first run", () => order.length > 0);
  supervising.push(...later.toReversed().map((runId) => supervise(host, runId, perform)));
  await eventually("the rest to queue", () => later.every((runId) => isSupervised(host, runId)));
  assert.equal((await supervise(host, queueRun(host, "startup-script"), () => ANSWER)).status, "succeeded");
  await stopRun(host, later[1]);
  release.resolve(ANSWER);
  await Promise.all(supervising);
  assert.deepEqual(order, [first, later[0], later[2]]);
  assert.deepEqual([readRun(host, later[1]).status, readRun(host, later[1]).started_at], ["stopped", null]);
});

Deno.test("a queued run does not look through the old runs again while it waits", async () => {
  await using box = new Sandbox();
  let waits = 0;
  const host = shopHost(box, { sleep: (ms, signal) => ms === 400 ? (waits++, delay(5)) : sleep(ms, signal) });
  const release = Promise.withResolvers();
  const [first, second] = [queueRun(host), queueRun(host)];
  const running = supervise(host, first, () => release.promise);
  await eventually("the first run", () => readRun(host, first).status === "running");
  const queued = supervise(host, second, () => ANSWER);
  await eventually("the second to wait", () => waits > 0);
  // A lock that is a link to itself fails whoever opens it.
  const trap = box.data("agents/runs/old");
  Deno.mkdirSync(trap);
  Deno.symlinkSync("lock", join(trap, "lock"));
  waits = 0;
  await eventually("more waiting", () => waits > 3 || readRun(host, second).status !== "queued");
  Deno.removeSync(trap, { recursive: true });
  release.resolve(ANSWER);
  assert.deepEqual([(await running).status, (await queued).status], ["succeeded", "succeeded"]);
});

Deno.test("a run that is stopped before any supervisor takes it never starts", async () => {
  await using box = new Sandbox();
  const host = shopHost(box);
  const runId = queueRun(host);
  await stopRun(host, runId);
  assert.equal(await supervise(host, runId, () => assert.fail("It started")), null);
  assert.equal(readRun(host, runId).status, "stopped");
});

Deno.test("a time-out ends the whole group, and an answer given then is no success", async () => {
  await using box = new Sandbox();
  const host = shopHost(box, { sleep: () => delay(60) });
  const pidFile = join(box.root, "pid");
  const perform = async (_run, { signal }) => {
    // However soon the time is up, the group is not ended before it is complete.
    const ready = new AbortController();
    const script = 'trap "" TERM; sleep 600 & echo $! >pid; wait';
    const group = runInGroup(host, ["sh", "-c", script], { signal: ready.signal, graceMs: 100 });
    await eventually("the time-out", () => readText(pidFile) && signal.aborted);
    ready.abort();
    await group;
    return ANSWER;
  };
  const { status } = await supervise(host, queueRun(host), perform);
  assert.equal(status, "timed-out");
  await eventually("the grandchild to end", () => !isAlive(Number(readText(pidFile))));
});

Deno.test("a failure's cause is the one that its runtime gave, whatever the error says", async () => {
  await using box = new Sandbox();
  const host = shopHost(box);
  const endings = [
    [() => ({ ...noOutcome("Come back tomorrow"), cause: "temporary" }), "temporary"],
    [() => Promise.reject(new Error('Project "network" is not configured')), null],
    [() => ({ ...ANSWER, cause: "temporary" }), null],
  ];
  for (const [perform, cause] of endings) {
    const runId = queueRun(host);
    await supervise(host, runId, perform);
    assert.equal(readRun(host, runId).cause, cause);
  }
});
