// Endings that the real programs cannot be brought to on demand. The usual ones are in tests/conformance/.
import assert from "node:assert/strict";
import { answerHook } from "../../src/guard/answer_hook.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { driver } from "../../src/runtimes/opencode/driver.ts";
import { readSharedSession } from "../../src/runtimes/opencode/shared_session.ts";
import { REFUSALS_FILE } from "../../src/runtimes/shared/guard_contract.ts";
import { firstMessage } from "../../src/runtimes/shared/launch_arguments.ts";
import { runSession } from "../../src/runtimes/shared/session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { sessionRequest } from "./session_request.ts";

const print = (type, part) => `echo ${shellQuote(JSON.stringify({ type, sessionID: "ses_1", part }))}`;
const text = (words) => print("text", { text: words });
const READ = print("tool_use", { tool: "read", state: { input: { filePath: "README.md" } } });
const finish = (reason) => print("step_finish", { reason });

async function runStandIn(lines, { stop = new AbortController() } = {}) {
  await using box = new Sandbox();
  box.standIn("opencode", ['[ "$1" = --version ] && exec echo 1.19.5', ...lines].join("\n"));
  const request = await sessionRequest(box, "task-analyst");
  const observer = { signal: stop.signal, onHandle() {}, onProgress: (line) => line === "Stop me" && stop.abort() };
  return await driver.run(box.host(), { ...request, model: "a/b", agent: { ...request.agent, steps: 2 } }, observer);
}

Deno.test("a fallback to another agent ends the session at once, as an error", async () => {
  const warning = `echo '! agent "pablo-task-analyst" not found. Falling back to default agent' >&2`;
  const { error } = await runStandIn([warning, "exec sleep 600"]);
  assert.match(error, /did not start PABLO's agent/);
});

Deno.test("a remark made on the way is not taken for the answer", async () => {
  const { answer, error } = await runStandIn([text("Let me look."), READ, finish("tool-calls")]);
  assert.deepEqual({ answer, error }, { answer: "", error: "OpenCode ended without an answer" });
});

Deno.test("an answer cut off at the output limit is an error", async () => {
  assert.match((await runStandIn([text("1. First,"), finish("length")])).error, /cut off/);
});

Deno.test("an answer followed by a crash is an error that quotes the program", async () => {
  const { error } = await runStandIn([text("Done."), finish("stop"), "echo 'database is locked' >&2", "exit 3"]);
  assert.equal(error, "OpenCode exited with code 3: database is locked");
});

Deno.test("a model that calls tools instead of writing up is stopped again, as an error", async () => {
  const turn = [READ, finish("tool-calls")];
  const { error } = await runStandIn([...turn, ...turn, "exec sleep 600"]);
  assert.equal(error, "The agent spent its step budget and gave no write-up");
});

Deno.test("a stopped session is an error even if the program then exits with 0", async () => {
  const { error } = await runStandIn(["trap 'exit 0' TERM", text("Stop me"), finish("stop"), "sleep 600 & wait"]);
  assert.equal(error, "The run was ended before it finished");
});

Deno.test("a first message too long for an argument is handed over whole, in a private file", async () => {
  await using box = new Sandbox();
  const plan = "- 計画\n".repeat(20_000);
  const [path] = /\/\S+\.md/.exec(firstMessage(box.host(), plan));
  assert.equal(Deno.readTextFileSync(path), plan);
  assert.equal(Deno.statSync(path).mode & 0o077, 0);
});

Deno.test("a runtime whose shell has a name of its own fails its run when the guard is lost", async () => {
  await using box = new Sandbox();
  const request = await sessionRequest(box, "task-analyst");
  const observer = { signal: new AbortController().signal, onHandle() {}, onProgress() {} };
  const errorAfterCalling = async (tool) => {
    const start = { argv: ["sh", "-c", "echo {}"], env: {} };
    const outcome = await runSession(box.host(), request, observer, {
      label: "Third",
      isShell: (name) => name === "run_shell_command",
      start,
      writeUp: () => start,
      read(_event, transcript) {
        transcript.call(tool, {});
        transcript.answer = "A plan.";
      },
      totals: () => ({ usage: null, cost: null, models: [] }),
    });
    return outcome.error;
  };

  assert.match(await errorAfterCalling("run_shell_command"), /The guard gave no verdict.*in Third/);
  assert.equal(await errorAfterCalling("read_file"), null);
  box.write(`${request.runDir}/${REFUSALS_FILE}`, "");
  assert.equal(await errorAfterCalling("run_shell_command"), null);
});

Deno.test("a shared server's session fails when the guard had no policy, but not for a malformed call", async () => {
  await using box = new Sandbox();
  const request = await sessionRequest(box, "task-analyst");
  Deno.mkdirSync(request.runDir);
  const errorAfter = async (input) => {
    const payload = JSON.stringify({ tool: "bash", input, cwd: request.worktree });
    const verdict = await answerHook(box.host(), ["opencode", "pablo-task-analyst"], () => Promise.resolve(payload));
    const parts = [{ state: { error: JSON.parse(verdict).reason } }];
    const exported = JSON.stringify({ info: {}, messages: [{ info: { role: "assistant", finish: "stop" }, parts }] });
    box.standIn("opencode", `[ "$1" = --version ] && exec echo 1.19.5; printf %s ${shellQuote(exported)}`);
    return (await readSharedSession(box.host(), request, "ses_1")).error;
  };

  assert.match(await errorAfter({ command: "ls" }), /is missing/);
  assert.equal(await errorAfter({}), null);
});
