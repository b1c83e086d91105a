import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../src/platform/files.ts";
import { isLocked } from "../../src/platform/lock.ts";
import { runInGroup } from "../../src/platform/process_group.ts";
import { ProgramNotFoundError, ProgramTimeoutError, runProgram, startDetached } from "../../src/platform/program.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

const AWKWARD = ["", "a b", "it's", '"x"', "$HOME", "`id`", "*", "-n", "~", "日本語\nline", "a=b", "{a,b}", "\\"];

for (const run of [runProgram, runInGroup]) {
  Deno.test(`${run.name} passes arguments and input as they are`, async () => {
    await using box = new Sandbox();
    const result = await run(box.host(), ["sh", "-c", 'printf "%s|" "$@"; cat; exit 3', "sh", ...AWKWARD], {
      stdin: "input",
    });
    assert.equal(result.stdout, `${AWKWARD.join("|")}|input`);
    assert.equal(result.code, 3);
  });

  Deno.test(`${run.name} withholds variables that would redirect git or colour output`, async () => {
    await using box = new Sandbox();
    Object.assign(box.env, { GIT_DIR: "/elsewhere", CLICOLOR_FORCE: "1", KEPT: "yes" });
    const { stdout } = await run(box.host(), ["sh", "-c", 'echo "$GIT_DIR$CLICOLOR_FORCE$KEPT"']);
    assert.equal(stdout, "yes\n");
  });

  Deno.test(`${run.name} names a missing program, and ends one that passes its time limit`, async () => {
    await using box = new Sandbox();
    await assert.rejects(run(box.host(), ["no-such-tool"]), ProgramNotFoundError);
    await assert.rejects(run(box.host(), ["sleep", "600"], { timeoutMs: 50 }), ProgramTimeoutError);
  });
}

Deno.test("runInGroup ends grandchildren that ignore SIGTERM", async () => {
  await using box = new Sandbox();
  const lock = join(box.root, "held");
  const stop = new AbortController();
  const running = runInGroup(box.host(), ["sh", "-c", `trap '' TERM; flock "$0" sleep 600 & wait`, lock], {
    signal: stop.signal,
    graceMs: 100,
  });
  await eventually("the grandchild to start", () => isLocked(lock));
  stop.abort();
  assert.equal((await running).aborted, true);
  await eventually("the grandchild to end", () => !isLocked(lock));
});

Deno.test("runInGroup's programs end when their starter is killed", async () => {
  await using box = new Sandbox();
  const lock = join(box.root, "held");
  const script = `import { runInGroup } from "${import.meta.resolve("../../src/platform/process_group.ts")}";
    import { createHost } from "${import.meta.resolve("../../src/platform/host.ts")}";
    await runInGroup(createHost({ env: Deno.env.toObject(), cwd: "/" }), ["flock", Deno.args[0], "sleep", "600"], {
      onStart: () => Deno.writeTextFileSync("watched", "yes"),
    });`;
  const starter = box.spawn([Deno.execPath(), "run", "-A", box.write(join(box.root, "starter.js"), script), lock]);
  await eventually("the program to start", () => isLocked(lock) && readText(join(box.root, "watched")));
  starter.kill("SIGKILL");
  await starter.output();
  await eventually("the program to end", () => !isLocked(lock));
});

Deno.test("startDetached appends both streams to the log", async () => {
  await using box = new Sandbox();
  const log = box.write(join(box.root, "it's a log"), "before\n");
  startDetached(box.host(), ["sh", "-c", "echo out; echo err >&2"], { log });
  await eventually("the output", () => readText(log) === "before\nout\nerr\n");
});

Deno.test("shellQuote keeps every word literal", async () => {
  await using box = new Sandbox();
  const { stdout } = await box.run(["sh", "-c", `printf '%s|' ${shellQuote(...AWKWARD)}`]);
  assert.equal(stdout, `${AWKWARD.join("|")}|`);
});
