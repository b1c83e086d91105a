import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { TARGET_NAMES } from "../../src/runtimes/registry.ts";
import { compiledRepository, setPabloOnPath } from "../support/compiled_repository.ts";
import { Sandbox } from "../support/sandbox.ts";

const SOURCES = {
  ".pablo/agents/builder.md": `---
description: Builds.
permissions:
  - { action: read, resource: "*", effect: allow }
  - { action: shell, resource: "*", effect: ask }
  - { action: shell, resource: "git log *", effect: allow }
  - { action: shell, resource: "git push *", effect: deny }
---
Build it.
`,
  ".pablo/commands/builder.md": "---\ndescription: Builds now.\n---\nBuild it now.\n",
};

Deno.test("policy:check and policy:show know a repository's agents and commands, from any of its folders", async () => {
  await using box = new Sandbox();
  const { top } = await compiledRepository(box, TARGET_NAMES, SOURCES);
  const cwd = join(top, "src");
  async function check(name, command) {
    const { code, stdout } = await box.pablo(["policy:check", name, "--cwd", cwd, "--format=json", "--", command]);
    return [JSON.parse(stdout).verdict, code];
  }
  assert.deepEqual(await check("builder", "git log"), ["allowed", 0]);
  assert.deepEqual(await check("builder", "DEBUG=1 npm test"), ["ask", 1]);
  assert.deepEqual(await check("builder", "DEBUG=1 npm test && git push"), ["denied", 1]);
  assert.deepEqual(await check("/builder", "git push"), ["ask", 1]);
  assert.deepEqual(await check("ci-analyst", "npm test"), ["denied", 1]);

  const { rules } = await box.pabloJson(["policy:show", "builder", "--format=json"], { cwd });
  assert.deepEqual(rules.map(({ effect }) => effect), ["allow", "ask", "allow", "deny"]);
  assert.deepEqual(Object.keys(rules[1].runtimes), TARGET_NAMES);
  assert.match(
    await box.pabloOk(["policy:show", "builder", "--runtime", "codex"], { cwd }),
    /ask {3}shell \*[^]*Codex/,
  );

  box.write(join(top, ".pablo/agents/broken.md"), "---\ndescription: B.\npermisions: []\n---\nB.\n");
  assert.match((await box.pablo(["policy:show", "broken"], { cwd })).stderr, /\.pablo\/agents\/broken\.md:3/);
});

Deno.test("the doctor tells a teammate without the task loop what the repository's agents lack", async () => {
  await using box = new Sandbox();
  const { top } = await compiledRepository(box, TARGET_NAMES, SOURCES);
  async function examine() {
    const { code, stdout } = await box.pablo(["doctor", "--json"], { cwd: join(top, "src") });
    const { checks } = JSON.parse(stdout);
    assert.deepEqual([...new Set(checks.map(({ group }) => group))], ["repository"]);
    const named = (wanted) => [...new Set(checks.filter(({ status }) => status === wanted).map(({ name }) => name))];
    assert.equal(code, named("fail").length > 0 ? 1 : 0);
    return { failed: named("fail"), warned: named("warn") };
  }
  const { failed, warned } = await examine();
  assert.deepEqual(failed, []);
  assert.ok(["Claude Code trust", "Codex CLI trust", "Gemini CLI trust"].every((name) => warned.includes(name)));

  setPabloOnPath(box, false);
  box.write(join(top, ".pablo/commands/builder.md"), "---\ndescription: Changed.\n---\nBuild.\n");
  assert.deepEqual((await examine()).failed, ["compiled files", "pablo on PATH"]);
  box.standIn("pablo", "exit 2");
  assert.deepEqual((await examine()).failed, ["compiled files", "pablo on PATH"]);
  box.write(join(top, ".pablo/commands/builder.md"), "---\ndescription: [\n---\n");
  assert.deepEqual((await examine()).failed, ["sources"]);
  assert.equal(pathExists(box.data()), false);
});
