import assert from "node:assert/strict";
import { join } from "node:path";
import { validateConfig } from "../../src/config/validate_config.ts";
import { Sandbox } from "../support/sandbox.ts";

const brief = (problems) => problems.map(({ line, key, message }) => `${line} ${key}: ${message}`);

Deno.test("validateConfig warns of each key without effect, and says what was probably meant", async () => {
  await using box = new Sandbox();
  box.write(
    box.data("config.yaml"),
    "sync:\n  stratgy: merge\nauto_apply: true\nstartup_script: x\nyolo:\n  enabled: true\nmodels:\n  work:\n" +
      "    yolo-planner: a/b\ncolour: blue\n",
  );
  box.writeProject(await box.createRepository(), { dashboard_port: 80 });
  const [global, shop] = await validateConfig(box.host());
  assert.deepEqual([global.errors, shop.errors], [[], []]);
  assert.deepEqual(brief([...global.warnings, ...shop.warnings]), [
    '2 sync.stratgy: unknown key; did you mean "sync.strategy"?',
    '3 auto_apply: unknown key; did you mean "sync.auto_apply"?',
    "4 startup_script: ignored here: it belongs in a project's file",
    "9 models.work.yolo-planner: ignored: PABLO has no such agent",
    "10 colour: unknown key",
    "10 dashboard_port: ignored here: it belongs in config.yaml",
  ]);
});

Deno.test("validateConfig reports every error of a file, missing paths included", async () => {
  await using box = new Sandbox();
  const missing = join(box.root, "missing");
  const settings = { worktrees_root: join(missing, "trees"), startup_script: missing, testing: { enabled: "maybe" } };
  box.writeProject({ name: "shop", path: box.home }, settings);
  assert.deepEqual(brief((await validateConfig(box.host()))[0].errors), [
    `4 repo.path: "${box.home}" is not a git checkout`,
    `10 worktrees_root: its parent folder "${missing}" does not exist`,
    `11 startup_script: "${missing}" does not exist`,
    '13 testing.enabled: expected true or false, not "maybe"',
  ]);
});

Deno.test("a project is not shown as valid while a model that it inherits keeps it from loading", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agent_runtime: "claude-code", default_model: "acme/big" });
  box.writeProject(await box.createRepository());
  const [global, shop] = await validateConfig(box.host());
  assert.match(brief(global.errors).join(), /^2 default_model: cannot use "acme\/big"/);
  assert.match(shop.errors[0].message, /config\.yaml:2/);
});

Deno.test("a backend that cannot run the runtime is an error", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agent_runtime: "copilot", agent_backend: "openchamber" });
  assert.match(brief((await validateConfig(box.host()))[0].errors).join(), /^2 agent_backend: .*only with OpenCode/);
});
