import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../src/platform/files.ts";
import { isAlive, openBench } from "../support/agent_bench.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually, PABLO } from "../support/sandbox.ts";

async function refusal(box, ...args) {
  const { code, stderr } = await box.pablo(args);
  assert.equal(code, 1, stderr);
  return stderr;
}

Deno.test("agent:logs --follow prints as the run goes on, drops control characters, and ends with it", async () => {
  await using bench = await openBench();
  const release = Promise.withResolvers();
  bench.box.defer(() => release.resolve({ answer: "" }));
  bench.model.script = [{ shell: "git log" }, () => release.promise];
  const { branch } = await bench.start();
  const follower = bench.box.spawn([PABLO, "agent:logs", "--follow", branch]);
  let printed = "";
  for await (const text of follower.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    if (printed.includes("git log")) release.resolve({ answer: "\x1b]0;The plan.\x07" });
  }
  await follower.stderr.cancel();
  assert.match(printed, /git log.*\n\]0;The plan\.\ntask-analyst succeeded\n$/s);
  assert.equal((await follower.status).code, 0);
});

Deno.test("agent:stop asks first, can pick one run, and ends a script's whole group", async () => {
  await using bench = await openBench({ project: { startup_script: "start.sh" } });
  const { box, model, checkout } = bench;
  await box.commit(checkout.path, {
    "start.sh": 'echo "Starting $PABLO_TASK"; sleep 600 & echo $! >"$TMPDIR/pid"; wait',
  });
  await box.git(checkout.path, "push", "--quiet");
  model.script = [{ hang: true }];
  const task = await bench.start();
  const { branch } = task;
  const pid = Number(
    await eventually("both runs", () => model.requests.length && readText(join(box.env.TMPDIR, "pid"))),
  );
  const live = async () => (await box.pabloJson(["agent:list", "--format=json"])).runs.map(({ agent }) => agent);

  assert.match(await refusal(box, "agent:stop", branch), /Add --yes/);
  assert.match(await refusal(box, "agent:resume", branch), /still running/);
  assert.match(await refusal(box, "task:relaunch", branch), /still queued or running/);
  assert.equal(await box.pabloOk(["agent:logs", "--agent=startup-script", branch]), `Starting ${branch}`);
  assert.equal(
    await box.pabloOk(["agent:stop", "-y", "--agent=task-analyst", branch]),
    `${branch}: task-analyst stopped`,
  );
  assert.deepEqual([await live(), isAlive(pid)], [["startup-script"], true]);
  await box.pabloOk(["agent:stop", "-y", branch]);
  assert.deepEqual([await live(), isAlive(pid)], [[], false]);
  const { status, plan, code } = await bench.finish(task);
  assert.deepEqual([status, plan, code], ["stopped", null, 1]);
});

Deno.test(
  "agent:stop ends a command that OpenCode 1 started in a group of its own",
  needsRuntime("opencode1"),
  async () => {
    const project = { agents: { allow_commands: { analysts: ["linger"] } } };
    await using bench = await openBench({ program: "opencode1", project });
    const { box, model } = bench;
    const pidFile = join(box.root, "pids");
    box.standIn("linger", `sleep 600 & echo $$ $! >${pidFile}; wait`);
    model.script = [{ shell: "linger" }];
    const { branch } = await bench.start();
    const pids = (await eventually("the command to start", () => readText(pidFile))).split(" ").map(Number);
    await box.pabloOk(["agent:stop", "--yes", branch]);
    assert.deepEqual(pids.map(isAlive), [false, false]);
  },
);

Deno.test("the agent commands say what is missing, and a run that cannot begin fails with the cause", async () => {
  await using bench = await openBench({ config: { agent_runtime: "claude-code", default_model: "sonnet" } });
  const { box } = bench;
  const task = await bench.start("Plan it", "--no-analyst");
  const { branch } = task;
  assert.match(await refusal(box, "agent:logs", branch), /No agent has run/);
  assert.match(await refusal(box, "agent:resume", "--agent=ci-analyst", branch), /ci-analyst has not run/);
  assert.match(await refusal(box, "agent:list", "--project=other"), /other/);

  await box.pabloOk(["task:relaunch", branch]);
  const { status, error, run } = await bench.finish(task);
  assert.equal(status, "failed");
  assert.match(error, /Cannot run "claude": it is not installed/);
  assert.match(await refusal(box, "agent:resume", branch), /never opened a session/);
  Deno.removeSync(run.log);
  assert.match(await refusal(box, "agent:logs", branch), /pruned/);
});
