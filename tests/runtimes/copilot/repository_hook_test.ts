import assert from "node:assert/strict";
import { join } from "node:path";
import { missingTrust } from "../../../src/runtimes/copilot/trust.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { rulesOf } from "../sources.ts";
import { compile } from "./compile.ts";

/** What Copilot makes of the hook's answer. */
async function decision(box, lines, toolName, toolArgs = {}) {
  const [{ bash }] = compile("agent", { rules: rulesOf(...lines) }).fields.hooks.preToolUse;
  const stdin = JSON.stringify({ cwd: box.root, toolName, toolArgs });
  const { code, stdout } = await box.run(["sh", "-c", bash], { stdin });
  return code !== 0 ? "deny" : stdout.trim() ? JSON.parse(stdout).permissionDecision : "left to Copilot";
}

const LINES = ["allow read", "allow edit", "allow shell git log *"];

Deno.test("the guard approves only tools with patterns, and refuses any", async () => {
  await using box = new Sandbox();
  const decisions = async (script) => {
    box.standIn("pablo", `cat >/dev/null; ${script}`);
    return [await decision(box, LINES, "bash"), await decision(box, LINES, "create")];
  };
  assert.deepEqual(await decisions(`echo '{"permissionDecision":"allow"}'`), ["allow", "left to Copilot"]);
  assert.deepEqual(await decisions(`echo '{"permissionDecision":"ask"}'`), ["ask", "left to Copilot"]);
  for (const script of [`echo '{"permissionDecision":"deny"}'`, "exit 0", "exit 1"]) {
    assert.deepEqual(await decisions(script), ["deny", "deny"], script);
  }
});

Deno.test("without pablo only reading that has no patterns passes", async () => {
  await using box = new Sandbox();
  assert.equal(await decision(box, LINES, "view"), "left to Copilot");
  assert.equal(await decision(box, LINES, "bash", { toolName: "view" }), "deny");
  assert.equal(await decision(box, LINES, "create"), "deny");
  assert.equal(await decision(box, ["allow read src/*"], "view"), "deny");
});

Deno.test("trust is missing until a folder above is trusted, and while hooks are off", async () => {
  await using box = new Sandbox();
  const top = join(box.root, "code/shop");
  box.write(join(top, "README.md"), "");
  const missing = () => missingTrust(box.host(), top).map(({ missing }) => missing).join();
  assert.match(missing(), /does not trust/);
  const trusted = JSON.stringify({ trustedFolders: [join(box.root, "code")] });
  box.write(join(box.home, ".copilot/config.json"), `// This file is managed automatically.\n${trusted}`);
  assert.equal(missing(), "");
  box.write(join(top, ".github/copilot/settings.json"), '{"disableAllHooks": true}');
  assert.match(missing(), /switched off/);
});
