import assert from "node:assert/strict";
import { join } from "node:path";
import { listFolder, readText } from "../../src/platform/files.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";

const REVIEWER = ".pablo/agents/reviewer.md";
const source = (prompt) => `---\ndescription: Looks.\n---\n${prompt}\n`;

async function initialised(box) {
  const { path } = await box.createRepository("shop", { "src/a.ts": "" });
  await box.pabloOk(["compile:init"], { cwd: join(path, "src") });
  return path;
}

Deno.test("the example compiles for every target from a subfolder, and checks in a linked worktree", async () => {
  await using box = new Sandbox();
  const top = await initialised(box);
  const report = await box.pabloOk(["compile"], { cwd: join(top, "src") });
  assert.match(report, /^source +claude-code +opencode +copilot +codex +gemini\nreviewer +enforced /);
  await box.git(top, "add", "--all");
  await box.git(top, "commit", "--quiet", "--message", "Compile");
  const worktree = join(top, "nested");
  await box.git(top, "worktree", "add", "--quiet", worktree);
  const checked = await box.pabloJson(["compile", "--check", "--format=json"], { cwd: join(worktree, "src") });
  assert.equal(checked.top, worktree);
  assert.deepEqual(new Set(checked.files.map(({ status }) => status)), new Set(["unchanged"]));
  assert.deepEqual(listFolder(box.home), []);
});

Deno.test("compile and the doctor warn of compiled files that git ignores, unless their source is personal", async () => {
  await using box = new Sandbox();
  const cwd = await initialised(box);
  box.write(join(cwd, ".pablo/agents/mine.md"), source("Mine."));
  box.write(join(cwd, ".gitignore"), ".claude\nmine.*\n");
  const warning = /git ignores these compiled files.*: \.claude\/agents\/reviewer\.md\n.*git add --force/;
  const compiled = await box.pablo(["compile"], { cwd });
  assert.match(compiled.stderr, warning);
  assert.equal(compiled.code, 0);
  assert.match((await box.pablo(["doctor"], { cwd })).stdout, warning);

  await box.git(cwd, "add", "--force", ".claude/agents/reviewer.md");
  box.write(join(cwd, REVIEWER), source("New."));
  assert.equal((await box.pablo(["compile"], { cwd })).stderr, "");
});

Deno.test("compile:init replaces nothing", async () => {
  await using box = new Sandbox();
  const cwd = await initialised(box);
  const files = [REVIEWER, ".pablo/compile.yaml"].map((path) => box.write(join(cwd, path), "Mine."));
  await box.pabloOk(["compile:init"], { cwd });
  assert.deepEqual(files.map(readText), ["Mine.", "Mine."]);
});

Deno.test("--check shows a diff, annotates it for GitHub, and writes nothing", async () => {
  await using box = new Sandbox();
  const cwd = await initialised(box);
  box.write(join(cwd, REVIEWER), source("::error::prose\nOld."));
  await box.pabloOk(["compile"], { cwd });
  box.write(join(cwd, REVIEWER), source("::error::prose\nNew."));
  const { code, stdout } = await box.pablo(["compile", "--check"], { cwd, env: { GITHUB_ACTIONS: "true" } });
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^::stop-commands::(\S+)\n[^]*\n-Old\.\n\+New\.\n[^]*\n::\1::\n::error file=\.claude\/agents\/reviewer\.md,line=\d+::/,
  );
  assert.match(readText(join(cwd, ".claude/agents/reviewer.md")), /Old\./);
  assert.doesNotMatch((await box.pablo(["compile", "--check"], { cwd })).stdout, /::error file/);
});

Deno.test("errors go to stderr, and into the JSON", async () => {
  await using box = new Sandbox();
  const cwd = await initialised(box);
  box.write(join(cwd, ".pablo/compile.yaml"), "\ntargets: [cursor]");
  box.write(join(cwd, REVIEWER), "---\nsteps: 1\n---\n");
  const { code, stdout, stderr } = await box.pablo(["compile", "--format=json"], { cwd });
  assert.equal(code, 1);
  assert.match(stderr, /reviewer\.md:1: "description" is missing\n.*compile\.yaml:2: unknown targets "cursor"/);
  assert.deepEqual(JSON.parse(stdout).errors.map(({ line }) => line), [1, 2]);
});

Deno.test("--watch follows new folders, and outlives an error", async () => {
  await using box = new Sandbox();
  const cwd = await initialised(box);
  const child = box.spawn([PABLO, "compile", "--watch"], { cwd });
  let said = "";
  const listening = Promise.all([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) said += text;
  }));
  box.defer(async () => {
    child.kill();
    await Promise.all([child.status, listening]);
  });
  await eventually("the first compile", () => said.includes("Watching"));
  const skill = box.write(join(cwd, ".pablo/skills/s/SKILL.md"), "Broken.");
  await eventually("the error", () => said.includes("SKILL.md:1:"));
  box.write(skill, source("Mended."));
  await eventually("the skill", () => readText(join(cwd, ".claude/skills/s/SKILL.md"))?.includes("Mended."));
});
