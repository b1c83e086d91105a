import assert from "node:assert/strict";
import { join } from "node:path";
import { sha256 } from "../../../src/platform/sha256.ts";
import { layout } from "../../../src/runtimes/gemini/layout.ts";
import { missingTrust } from "../../../src/runtimes/gemini/trust.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { source } from "../sources.ts";

Deno.test("Gemini CLI's trust in a folder is that of the nearest entry", async () => {
  await using box = new Sandbox();
  const top = join(box.root, "code/shop");
  const isTrusted = (levels) => {
    box.write(join(box.home, ".gemini/trustedFolders.json"), `// Mine\n${JSON.stringify(levels)}`);
    return missingTrust(box.host(), top).length === 0;
  };
  assert.equal(isTrusted({ [`${top}-2`]: "TRUST_FOLDER" }), false);
  assert.equal(isTrusted({ [`${top}-2`]: "TRUST_PARENT" }), true);
  assert.equal(isTrusted({ [box.root]: "TRUST_FOLDER" }), true);
  assert.equal(isTrusted({ [box.root]: "TRUST_FOLDER", [top]: "DO_NOT_TRUST" }), false);
  box.write(join(box.home, ".gemini/settings.json"), '{"security": {"folderTrust": {"enabled": false}}}');
  assert.equal(isTrusted({}), true);
});

Deno.test("a compiled Gemini agent lacks trust until its present text is acknowledged", async () => {
  await using box = new Sandbox();
  box.env.GEMINI_CLI_TRUST_WORKSPACE = "true";
  const [{ path, content }] = layout.agent(source()).files;
  box.write(join(box.root, path), content);
  box.write(join(box.root, ".gemini/agents/by-hand.md"), "---\nname: by-hand\n---\n");
  const missing = () => missingTrust(box.host(), box.root).map(({ missing }) => missing).join();
  assert.match(missing(), /agents: a$/);
  box.write(
    join(box.home, ".gemini/acknowledgments/agents.json"),
    JSON.stringify({ [box.root]: { a: sha256(content) } }),
  );
  assert.equal(missing(), "");
  box.write(join(box.root, path), `${content}More.\n`);
  assert.match(missing(), /agents: a$/);
});
