import assert from "node:assert/strict";
import { join } from "node:path";
import { listFolder, pathExists, readText } from "../../src/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const REVIEWER = "---\nname: reviewer\ndescription: Use when: a change is ready\ntools: Read, Grep\n---\nReview it.\n";

Deno.test("import, compile and check work from a subfolder, with an empty home folder", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository("shop", { ".claude/agents/reviewer.md": REVIEWER, "src/a.ts": "" });
  const cwd = join(path, "src");
  assert.match(await box.pabloOk(["compile:import", "--dry-run"], { cwd }), /Would write 1 source, for claude-code\./);
  assert.equal(await box.git(path, "status", "--porcelain"), "");

  const report = await box.pabloOk(["compile:import", "--targets", "claude-code,gemini"], { cwd });
  assert.match(report, /^\+ \.pablo\/agents\/reviewer\.md, from \.claude\/agents\/reviewer\.md$/m);
  await box.pabloOk(["compile"], { cwd });
  await box.pabloOk(["compile", "--check"], { cwd });
  assert.match(readText(join(path, ".gemini/agents/reviewer.md")), /read_file/);
  assert.match(await box.pabloOk(["compile:import"], { cwd }), /Nothing was imported/);
  assert.deepEqual(listFolder(box.home), []);
});

Deno.test("a file that cannot be read fails the import by name, and the rest is imported", async () => {
  await using box = new Sandbox();
  const { path: cwd } = await box.createRepository();
  const empty = await box.pablo(["compile:import"], { cwd });
  assert.deepEqual([empty.code, /compile:init/.test(empty.stderr)], [1, true]);

  await box.commit(cwd, { ".claude/agents/reviewer.md": REVIEWER, ".opencode/agents/open.md": "---\nmode: all\n" });
  const { code, stderr } = await box.pablo(["compile:import"], { cwd });
  assert.equal(code, 1);
  assert.match(stderr, /\.opencode\/agents\/open\.md:1: the frontmatter has no closing/);
  assert.ok(pathExists(join(cwd, ".pablo/agents/reviewer.md")));
  await box.pabloOk(["compile"], { cwd });
});
