import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { KEY } from "../support/builtin_runtime.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { openTerminal } from "../support/tmux.ts";

/** Starts a task whose analyst runs on the built-in runtime, and waits for its result. */
async function analyse(box, model) {
  box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless", default_model: "scripted" });
  box.writeProject(await box.createRepository());
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  const { task } = await box.pabloJson(["task:start", "Rename the shop", "--format=json"]);
  const cwd = task.worktree_path;
  const { code, stdout } = await box.pablo(["task:plan", "--wait", "--format=json"], { cwd });
  const result = JSON.parse(stdout);
  return { ...result, code, cwd, runDir: box.data("agents/runs", result.run_id) };
}

Deno.test("an analyst is held to its budget and its rules, and no stored file holds the key", async () => {
  await using model = new ScriptedModel(
    { write: "README.md", content: "" },
    ({ tools }) => tools.length > 0 ? { read: "README.md" } : { answer: "The plan" },
  );
  await using box = new Sandbox();
  box.env.PABLO_ENV_FILE = box.write(join(box.root, "keys"), `PABLO_API_KEY=${KEY}`);
  box.env.PABLO_CAPTURE_CONTENT = "1";
  const { status, plan, denied, runDir } = await analyse(box, model);
  assert.deepEqual([status, plan, denied.length, model.requests.length], ["succeeded", "The plan\n", 1, 31]);
  const { usage, models } = JSON.parse(readText(join(runDir, "run.json")));
  assert.deepEqual([usage.input, models], [3100, ["scripted"]]);
  assert.equal(model.requests[0].headers.authorization, `Bearer ${KEY}`);
  assert.equal((await box.run(["grep", "-r", KEY, box.data()])).code, 1);
});

Deno.test("task:work opens a writable screen that keeps the plan in mind", needs("tmux"), async () => {
  await using model = new ScriptedModel({ answer: "--create notes" });
  await using box = new Sandbox();
  const { cwd } = await analyse(box, model);
  model.script = [{ write: "notes", content: "done" }, { answer: "Created" }];
  const terminal = await openTerminal(box, [PABLO, "task:work"], { cwd });
  await terminal.waitFor(/can edit files.*Created.*Enter sends/s);
  assert.equal(readText(join(cwd, "notes")), "done");
  await terminal.type("Thanks");
  await terminal.press("Enter");
  await terminal.waitFor(/Thanks.*Created/s);
  assert.match(model.requests.at(-1).prompt, /--create notes.*Thanks/s);
  await terminal.press("C-d");
  assert.equal(await terminal.exitCode(), 0);
  model.script = [{ answer: "Started over" }];
  await (await openTerminal(box, [PABLO, "task:work"], { cwd })).waitFor(/can edit files.*Created/s);
});

Deno.test("a resumed analyst remembers its run, and still cannot write", needs("tmux"), async () => {
  await using model = new ScriptedModel({ answer: "The plan" });
  await using box = new Sandbox();
  const { cwd, runDir } = await analyse(box, model);
  model.script = [[{ write: "notes", content: "" }, { shell: "touch notes" }], { answer: "I cannot" }];
  const terminal = await openTerminal(box, [PABLO, "agent:resume"], { cwd });
  await terminal.waitFor(/read-only.*The plan.*Enter sends/s);
  await terminal.type("Do it");
  await terminal.press("Enter");
  await terminal.waitFor(/✗ write.*✗ shell touch notes.*I cannot.*Enter sends/s);
  assert.match(model.requests.at(-1).prompt, /Rename the shop.*Do it/s);
  assert.match(readText(join(runDir, "session.json")), /I cannot/);
  assert.ok(!pathExists(join(cwd, "notes")));
  await terminal.press("C-c");
  assert.equal(await terminal.exitCode(), 0);
});
