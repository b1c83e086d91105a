import assert from "node:assert/strict";
import { join } from "node:path";
import { editChunks } from "../../scripts/build/bundle.ts";
import { precompiledModule } from "../../scripts/build/precompile.ts";
import { EMBEDDED_TEMPLATES } from "../../src/compiler/embedded_templates.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a patch of the bundle must match in at least one chunk", async () => {
  await using box = new Sandbox();
  const folder = join(box.root, "bundle");
  const chunks = ["old", "other"].map((code) => box.write(join(folder, `${code}.js`), code));
  const renew = (code) => code.replace("old", "new");
  editChunks(folder, renew);
  assert.deepEqual(chunks.map((path) => Deno.readTextFileSync(path)), ["new", "other"]);
  assert.throws(() => editChunks(folder, renew), /The patch renew matches nothing/);
});

const withEnding = (start, ending) =>
  EMBEDDED_TEMPLATES.map((file) => file.name.startsWith(start) ? { ...file, text: file.text + ending } : file);

Deno.test("the precompiled agents hold a tracker's section once and a prompt once", () => {
  for (const start of ["trackers/jira", "agents/task-analyst"]) {
    assert.equal(precompiledModule(withEnding(start, "A needle.")).match(/A needle/g).length, 1);
  }
});

Deno.test("a built-in template that tests for a tracker fails the build", () => {
  const files = withEnding("agents/task-analyst", "{{#if TRACKER:jira}}Jira{{/if}}");
  assert.throws(() => precompiledModule(files), /task-analyst.*tests for a tracker/);
});
