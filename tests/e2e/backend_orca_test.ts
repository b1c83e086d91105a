import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, removePath } from "../../src/platform/files.ts";
import { isLocked } from "../../src/platform/lock.ts";
import { openBench } from "../support/agent_bench.ts";
import { startOrca } from "../support/backend_stand_ins/orca.ts";
import { eventually, needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { openTerminal } from "../support/tmux.ts";

Deno.test("Orca's terminal finds a moved PABLO folder, is given no key, and shows what the log holds", async () => {
  await using bench = await openBench({ backend: "orca" });
  const { box, orca } = bench;
  Deno.renameSync(box.data(), join(box.root, "moved $HOME"));
  Object.assign(box.env, { PABLO_HOME: "moved $HOME", PABLO_API_KEY: "a-secret-key", ORCA_CLI_COMMAND: "my-orca" });
  Deno.renameSync(join(box.bin, Deno.build.os === "linux" ? "orca-ide" : "orca"), join(box.bin, "my-orca"));
  orca.noticesAfter = 3;
  const task = await bench.start();
  const { status, run, log } = await bench.finish(task);
  assert.deepEqual([status, run.backend], ["succeeded", "orca"], log);
  const [{ title, command, output }, ...others] = orca.terminals;
  assert.deepEqual([title, await output, others], ["pablo:task-analyst", log, []]);
  assert.doesNotMatch(command, /a-secret-key/);
  assert.ok(!pathExists(box.data("agents")));
  assert.equal((await eventually("a name", () => orca.workspaces[task.worktree_path])).name, task.branch);
});

Deno.test("after the plan, Orca's terminal carries on under the guard, with the slot free", needs("tmux"), async () => {
  await using bench = await openBench({ backend: "orca" });
  const { box, orca, model } = bench;
  let screen;
  orca.runTerminal = async ({ command, worktree }) =>
    screen = await openTerminal(box, ["sh", "-c", command], { cwd: worktree });
  const task = await bench.start();
  const { run } = await bench.finish(task);
  await screen.waitFor(/The plan.*Enter sends/s);
  assert.ok(!isLocked(box.data("agents/runs", run.run_id, "lock")));
  model.script = [{ shell: "touch made" }, { answer: "I cannot" }];
  await screen.type("Do it");
  await screen.press("Enter");
  await screen.waitFor(/✗ shell touch made.*I cannot.*Enter sends/s);
  assert.ok(!pathExists(join(task.worktree_path, "made")));
  await screen.press("C-c");
  assert.equal(await screen.exitCode(), 0);
});

Deno.test("under yolo Orca's terminal reopens no session, which would stop the round", needs("tmux"), async () => {
  await using bench = await openBench({ backend: "orca" });
  let screen;
  bench.orca.runTerminal = async ({ command }) => screen = await openTerminal(bench.box, ["sh", "-c", command]);
  const { status } = await bench.finish(await bench.start("Plan it", "--yolo"));
  assert.deepEqual([status, await screen.exitCode()], ["succeeded", 0]);
});

Deno.test("closing Orca's terminal stops the run and records that", needs("tmux"), async () => {
  await using bench = await openBench({ backend: "orca" });
  const { box, orca, model } = bench;
  model.script = [{ hang: true }];
  let screen;
  orca.runTerminal = async ({ command }) => screen = await openTerminal(box, ["sh", "-c", `exec ${command}`]);
  const task = await bench.start();
  await eventually("the model to be asked", () => model.requests.length > 0);
  await screen.close();
  const { status, log } = await bench.finish(task);
  assert.equal(status, "stopped");
  assert.match(log, /task-analyst stopped/);
});

Deno.test("a run that the system ends has failed, and its terminal does not reopen it", needs("tmux"), async () => {
  await using bench = await openBench({ backend: "orca" });
  const { box, orca, model } = bench;
  model.script = [{ hang: true }];
  let screen;
  orca.runTerminal = async ({ command }) => screen = await openTerminal(box, ["sh", "-c", command]);
  const task = await bench.start();
  await eventually("the model to be asked", () => screen && model.requests.length > 0);
  Deno.kill(bench.supervisorPid(bench.runs()[0]), "SIGTERM");
  const { status, error } = await bench.finish(task);
  assert.deepEqual([status, await screen.exitCode()], ["failed", 1]);
  assert.match(error, /logout or shutdown/);
});

const MISHAPS = {
  "is not installed": [
    ({ box }) => ["orca", "orca-ide"].forEach((name) => removePath(join(box.bin, name))),
    /not installed/,
  ],
  "is closed": [({ orca }) => orca.failure = "runtime_unavailable", /runtime_unavailable/],
};

for (const [mishap, [arrange, reason]] of Object.entries(MISHAPS)) {
  Deno.test(`the run goes headless, once and with the reason, when Orca ${mishap}`, async () => {
    await using bench = await openBench({ backend: "orca" });
    arrange(bench);
    const { status, run, log } = await bench.finish(await bench.start());
    assert.deepEqual([status, run.backend, bench.model.requests.length], ["succeeded", "headless", 1]);
    assert.match(bench.fallbackLog().split("\n").find((line) => line.includes(run.run_id)), reason);
    assert.match(log, /^Running headless, not in Orca/);
  });
}

Deno.test("a terminal that Orca reported as failed, and that starts anyway, makes no second launch", async () => {
  await using bench = await openBench({ backend: "orca" });
  const { orca, model } = bench;
  const { runTerminal } = orca;
  orca.createFailure = "runtime_timeout";
  orca.runTerminal = () => {};
  assert.equal((await bench.finish(await bench.start())).run.backend, "headless");
  runTerminal(orca.terminals[0]);
  assert.match(await orca.terminals[0].output, /started elsewhere/);

  orca.runTerminal = async (terminal) => {
    runTerminal(terminal);
    await terminal.output;
  };
  const { run } = await bench.finish(await bench.start("Another"));
  assert.deepEqual([run.backend, model.requests.length], ["orca", 2]);
  assert.ok(!bench.fallbackLog().includes(run.run_id));
});

Deno.test(
  "a poll asks Orca once for its sessions; a busy one holds up closing, an idle one does not",
  needs("gh"),
  async () => {
    await using shop = await openShop({ config: { agent_backend: "orca" } });
    const { box } = shop;
    delete box.env.PABLO_SHIM;
    const orca = startOrca(box);
    const issue = shop.repository.openIssue({ title: "Round totals", number: 45 });
    const busy = await shop.start("--no-analyst", "--project=shop", String(issue.number));
    const idle = await shop.start("--no-analyst", "--project=shop", "Tidy up");
    await eventually("both names", () => Object.keys(orca.workspaces).length === 2);
    assert.deepEqual(orca.workspaces[busy.worktree_path], { name: busy.branch, issue: "45" });
    orca.agents = { [busy.worktree_path]: ["working", "blocked"], [idle.worktree_path]: ["done"] };
    await shop.push(busy);
    shop.repository.openPullRequest(busy.branch).merge();

    orca.calls.length = 0;
    assert.match(await box.pabloOk(["system:poll"]), /merged, but a session is still at work/);
    const counts = async () =>
      Object.fromEntries(
        (await box.pabloJson(["task:list", "--format=json"])).tasks.map((
          { branch, agents },
        ) => [branch, [agents.running, agents.waiting]]),
      );
    assert.deepEqual(await counts(), { [busy.branch]: [1, 1], [idle.branch]: [0, 1] });
    assert.equal(orca.calls.length, 1);
    assert.match((await box.pablo(["task:close", busy.branch])).stderr, /a session is at work in Orca/);
    await box.pabloOk(["task:close", idle.branch]);

    orca.failure = "runtime_timeout";
    await box.pabloOk(["system:poll"]);
    assert.deepEqual(await counts(), { [busy.branch]: [1, 1] });
    orca.failure = null;
    orca.agents[busy.worktree_path] = ["done"];
    assert.match(await box.pabloOk(["system:poll"]), /merged; closed the task/);
  },
);
