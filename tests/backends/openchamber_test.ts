import assert from "node:assert/strict";
import { join } from "node:path";
import { NotStartedError } from "../../src/backends/backend.ts";
import { countSessions } from "../../src/backends/openchamber/count_sessions.ts";
import { SERVER } from "../../src/backends/openchamber/server.ts";
import { loadConfig } from "../../src/config/load_config.ts";
import { removePath } from "../../src/platform/files.ts";
import { sessionRequest } from "../../src/tasks/agents/session_request.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { startOpenChamber } from "../support/backend_stand_ins/openchamber.ts";
import { HURRIED_DEADLINES } from "../support/hurry.ts";
import { Sandbox } from "../support/sandbox.ts";

/** An installed PABLO and an OpenChamber whose sessions answer at once. No OpenCode is there to export them. */
async function setUp(box, project = {}, clock = {}) {
  const checkout = await box.createRepository();
  box.writeProject(checkout, project);
  const host = box.host();
  const config = await loadConfig(host);
  const run = {
    run_id: "run",
    backend: "openchamber",
    agent: "task-analyst",
    branch: "main",
    worktree: checkout.path,
    model: "local/scripted",
  };
  const request = await sessionRequest(projectContext(host, config, config.project("shop")), run, "-Plan it");
  Deno.mkdirSync(request.runDir, { recursive: true });
  const installed = (file) => join(box.home, ".config/opencode", file);
  for (const file of ["agents/pablo-task-analyst.md", "plugins/pablo-guard.js"]) {
    box.write(installed(file), Deno.readTextFileSync(join(request.generatedDir, file)));
  }
  box.write(join(box.home, ".local/bin/pablo"), "#!/bin/sh\n", 0o755);
  const chamber = startOpenChamber(box, { create: () => "ses_1", prompt: () => Promise.resolve(["The plan."]) });
  const observer = { signal: new AbortController().signal, onHandle() {}, onProgress() {} };
  return { box, chamber, request, installed, observer, run: () => SERVER.run(box.host(clock), request, observer) };
}

const NOT_STARTED = {
  "the agent is not installed": [(s) => removePath(s.installed("agents")), /pablo-task-analyst.md" is missing/],
  "the plugin is stale": [(s) => s.box.write(s.installed("plugins/pablo-guard.js"), ""), /out of date/],
  "the guard is not installed": [(s) => removePath(join(s.box.home, ".local")), /The guard .* is missing/],
  "the project allows more commands": [() => {}, /adds to them/, {
    agents: { allow_commands: { analysts: ["make test"] } },
  }],
  "the branch brings OpenCode files": [
    (s) => s.box.write(join(s.request.worktree, ".opencode/agents/pablo-task-analyst.md"), "Write"),
    /the branch changes .opencode/,
  ],
  "the prompt is too long for an argument": [(s) => s.request.prompt = "字".repeat(50_000), /one argument/],
  "no model is set": [(s) => s.request.model = null, /Set default_model/],
  "it is not installed": [(s) => removePath(join(s.box.bin, "openchamber")), /not installed/],
  "the desktop app's command answers": [
    (s) => s.box.standIn("openchamber", "echo Opened"),
    /not that of the OpenChamber CLI/,
  ],
  "it is down": [(s) => s.chamber.isDown = true, /No running OpenChamber server/],
  "it does not know the agent": [(s) => s.chamber.sendFault = "rejected", /Unknown agent pablo-task-analyst/],
  "it exits with 0 without dispatching": [(s) => s.chamber.sendFault = "undispatched", /It was not sent/],
};

for (const [situation, [arrange, reason, project]] of Object.entries(NOT_STARTED)) {
  Deno.test(`OpenChamber leaves the run to the fallback when ${situation}`, async () => {
    await using box = new Sandbox();
    const scene = await setUp(box, project);
    arrange(scene);
    await assert.rejects(scene.run, (error) => error instanceof NotStartedError && reason.test(error.message));
    assert.deepEqual(scene.chamber.sessions.flatMap(({ messages }) => messages), []);
  });
}

Deno.test("a prompt that arrives after the command gave up is waited for, and an end that cannot be read is no success", async () => {
  await using box = new Sandbox();
  const { chamber, run } = await setUp(box);
  chamber.sendFault = "late";
  const { answer, error, usage } = await run();
  assert.deepEqual([answer, usage], ["The plan.", null]);
  assert.match(error, /Cannot tell whether the agent finished.*"opencode"/);
  assert.match(chamber.sessions[0].messages[0].text, /^-Plan it\n\nYou have at most 30 turns/);
});

Deno.test("when OpenChamber cannot say whether the prompt arrived, the run fails and starts nowhere else", async () => {
  await using box = new Sandbox();
  const { chamber, run } = await setUp(box, {}, HURRIED_DEADLINES);
  chamber.sendFault = "crash";
  await assert.rejects(
    run,
    (error) => !(error instanceof NotStartedError) && /Cannot tell whether/.test(error.message),
  );
});

Deno.test("when OpenChamber goes down during a session, the run fails and says that the agent may live on", async () => {
  await using box = new Sandbox();
  const { chamber, observer, run } = await setUp(box, {}, HURRIED_DEADLINES);
  const shown = [];
  Object.assign(observer, { onHandle: () => chamber.isDown = true, onProgress: (line) => shown.push(line) });
  await assert.rejects(run, (error) => !(error instanceof NotStartedError) && /No running/.test(error.message));
  assert.match(shown.at(-1), /ses_1, which may still run/);
});

Deno.test("OpenChamber's busy and retrying sessions are busy, and its idle and asking ones are waiting", async () => {
  await using box = new Sandbox();
  const chamber = startOpenChamber(box, {});
  chamber.sessions = ["busy", "retry", "idle", "idle", "waiting", "unknown"].map((status) => ({
    status,
    directory: "/a",
  }));
  assert.deepEqual([...await countSessions(box.host(), ["/a", "/b"])], [
    ["/a", { busy: 2, waiting: 3 }],
    ["/b", { busy: 0, waiting: 0 }],
  ]);
});

Deno.test("a session that PABLO started in OpenChamber is not counted once it has ended", async () => {
  await using box = new Sandbox();
  const { run, chamber, request: { worktree } } = await setUp(box);
  await run();
  assert.deepEqual(chamber.sessions.map(({ status }) => status), ["idle"]);
  assert.deepEqual((await countSessions(box.host(), [worktree])).get(worktree), { busy: 0, waiting: 0 });
});
