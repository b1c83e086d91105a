import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("config validate marks each file, and exits with 1 in either format once there is an error", async () => {
  await using box = new Sandbox();
  box.writeProject(await box.createRepository(), { colour: "blue" });
  assert.equal((await box.pabloJson(["config", "validate", "--format=json"])).warnings, 1);
  box.writeConfig({ sync: { strategy: "rebaes" } });
  assert.deepEqual(await box.pablo(["config", "validate"]), {
    code: 1,
    stderr: "",
    stdout: `❌ ~/.pablo/config.yaml
   error   ~/.pablo/config.yaml:2: sync.strategy: expected "rebase" or "merge", not "rebaes"; did you mean "rebase"?
✅ ~/.pablo/projects/shop.yaml
   warning ~/.pablo/projects/shop.yaml:10: colour: unknown key
2 files, 1 error, 1 warning
`,
  });
  const { code, stdout } = await box.pablo(["system:config:validate", "--format=json"]);
  const { ok, files: [{ errors: [{ file, line, key }] }] } = JSON.parse(stdout);
  assert.deepEqual([code, ok, file, line, key], [1, false, box.data("config.yaml"), 2, "sync.strategy"]);
});

Deno.test("config explain names each value's source, and config render gives a file with the same values", async () => {
  await using box = new Sandbox();
  box.env.PABLO_AGENT_BACKEND = "headless";
  box.writeConfig({ branch_prefix: "1.10", models: { work: "acme/big" } });
  const file = box.writeProject({ name: "shop", path: "~/shop" }, { sync: { strategy: "merge" } });
  const explained = await box.pabloOk(["config", "explain", "shop"]);
  assert.match(explained, /^branch_prefix +1\.10 +~\/\.pablo\/config\.yaml:1$/m);
  assert.match(explained, /^models\.ci-analyst +acme\/big +~\/\.pablo\/config\.yaml:3$/m);
  assert.match(explained, /^sync\.strategy +merge +~\/\.pablo\/projects\/shop\.yaml:11$/m);
  assert.match(explained, /^agent_backend +headless +PABLO_AGENT_BACKEND$/m);
  assert.match(explained, /^ci\.grace_seconds +120 +default$/m);

  const fingerprint = async () => (await box.pabloJson(["config", "explain", "shop", "--format=json"])).fingerprint;
  box.write(file, await box.pabloOk(["config", "render", "shop"]));
  box.writeConfig({});
  assert.ok(explained.endsWith(`Fingerprint: ${await fingerprint()}`));
  box.writeConfig({ dashboard_port: 9000 });
  assert.ok(!explained.includes(await fingerprint()));
});

Deno.test("a broken global file stops a command with one line, and config schema works regardless", async () => {
  await using box = new Sandbox();
  const file = box.write(box.data("config.yaml"), "sync:\n\tstrategy: merge\n");
  assert.deepEqual(await box.pablo(["project:list"]), {
    code: 1,
    stdout: "",
    stderr: `pablo: ${file}:2: a tab indents this line; YAML needs spaces\n` +
      "Correct it, then check with: pablo config validate\n",
  });
  const schema = await box.pabloJson(["config", "schema", "project", "--format=json"]);
  assert.deepEqual(schema.required, ["name", "type", "repo", "issue_tracker"]);
});
