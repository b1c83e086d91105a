import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { compileRepository } from "../../../src/compiler/repository/compile_repository.ts";
import { recordImported } from "../../../src/compiler/repository/manifest.ts";
import { findTop } from "../../../src/compiler/repository/top.ts";
import { statusOf } from "../../../src/compiler/report.ts";
import { pathExists, removePath } from "../../../src/platform/files.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { folderSnapshot } from "../folder_snapshot.ts";

const AGENT = ".pablo/agents/a.md";
const OUTPUT = ".claude/agents/a.md";
const SETTINGS = ".pablo/compile.yaml";

const source = (keys = "", prompt = "Look.") => `---\ndescription: Looks.\n${keys}\n---\n${prompt}\n`;

function repository(box, files = {}) {
  const top = join(box.root, "repo");
  const at = (path) => join(top, path);
  const write = (path, text, mode?) => box.write(at(path), text, mode);
  const all = { [SETTINGS]: "targets: [claude-code]", [AGENT]: source(), ...files };
  for (const [path, text] of Object.entries(all)) write(path, text);
  const run = (options = {}) => compileRepository(box.host(), top, options);
  return {
    top,
    at,
    write,
    run,
    read: (path) => Deno.readTextFileSync(at(path)),
    link(path, to) {
      Deno.mkdirSync(dirname(at(path)), { recursive: true });
      Deno.symlinkSync(to, at(path));
    },
    async changes(options = {}) {
      const { files, problems } = await run(options);
      assert.deepEqual(problems, []);
      return files.map((file) => `${statusOf(file, false)} ${file.path}`).filter((line) => !/^unchanged/.test(line));
    },
    errors: async () => (await run()).problems.map(({ file, line, message }) => `${file}:${line}: ${message}`),
  };
}

function assertStarts(lines, starts) {
  assert.deepEqual(lines.map((line, index) => line.slice(0, starts[index]?.length)), starts);
}

Deno.test("an output follows its source, and goes with it", async () => {
  await using box = new Sandbox();
  const repo = repository(box, { ".claude/agents/mine.md": "Mine." });
  assert.deepEqual(await repo.changes({ check: true }), [`created ${OUTPUT}`]);
  assert.ok(!pathExists(repo.at(".pablo/compiled")));
  assert.deepEqual(await repo.changes(), [`created ${OUTPUT}`]);
  assert.deepEqual(await repo.changes(), []);
  repo.write(AGENT, source("name: b"));
  assert.deepEqual(await repo.changes(), [`removed ${OUTPUT}`, "created .claude/agents/b.md"]);
  assert.equal(repo.read(".claude/agents/mine.md"), "Mine.");
  assert.deepEqual(box.warnings, []);
});

Deno.test("braces are prose in a .md file, and placeholders in a template", async () => {
  await using box = new Sandbox();
  const prompt = "{{SHARED_BODY:team}}";
  const repo = repository(box, {
    [AGENT]: source("{{SHARED_FRONTMATTER:analysts}}", `${prompt} \${{ x }\n{{SHARED_FRONTMATTER:analysts}}`),
    ".pablo/agents/b.md.hbs": source("", `{{! a comment }}${prompt}`),
    ".pablo/agents/c.md.template": source("", prompt),
    ".pablo/agents/shared/team.body.md": "Ours.",
    ".pablo/agents/shared/analysts.frontmatter.md": 'permissions:\n- { action: grep, resource: "*", effect: allow }',
  });
  await repo.changes();
  assert.ok(repo.read(OUTPUT).endsWith(`${prompt} \${{ x }\n{{SHARED_FRONTMATTER:analysts}}\n`));
  assert.match(repo.read(OUTPUT), /^tools: Grep$/m);
  for (const name of "bc") assert.match(repo.read(`.claude/agents/${name}.md`), /\n\nOurs\.\n$/);
});

Deno.test("agents that share a profile each keep their own rules, in order", async () => {
  await using box = new Sandbox();
  const rule = (effect) => `  - { action: shell, resource: "git log *", effect: ${effect} }`;
  const repo = repository(box, {
    [AGENT]: source(`{{SHARED_FRONTMATTER:analysts}}\n${rule("deny")}`),
    ".pablo/agents/b.md": source("{{SHARED_FRONTMATTER:analysts}}"),
    ".pablo/agents/c.md": source(`permissions:\n${rule("deny")}\n{{SHARED_FRONTMATTER:reads}}`),
  });
  await repo.changes();
  const [a, b, c] = [..."abc"].map((name) => JSON.parse(repo.read(`.pablo/compiled/claude-code/${name}.json`)).rules);
  const deny = { action: "shell", resource: "git log *", effect: "deny" };
  assert.deepEqual(a, [...b, deny]);
  assert.deepEqual(c.slice(0, 2), [deny, b[7]]);
});

Deno.test("every error is reported at once, and no file changes", async () => {
  await using box = new Sandbox();
  const repo = repository(box);
  await repo.changes();
  for (
    const [path, text] of Object.entries({
      [AGENT]: source("", "Changed."),
      ".pablo/agents/b.md": source("colour: red\nsteps: 0\ntools: Read"),
      ".pablo/agents/c.md": "No frontmatter.",
      ".pablo/agents/d.md": source("claude-code:\n  file: .claude/agents/../settings.md"),
      ".pablo/agents/e.md": source("permissions: []\nclaude-code:\n  tools: Bash"),
      ".pablo/agents/f.md": source("", "x".repeat(1024 * 1024)),
      ".pablo/agents/g.md": source("permissions:"),
      ".pablo/agents/h.md": source(`claude-code: { file: ${OUTPUT} }`),
      ".pablo/agents/i.md": source(),
      ".claude/agents/i.md": "Mine.",
      ".pablo/agents/j k.md": source(),
      ".pablo/agents/old/a.md": source(),
    })
  ) repo.write(path, text);
  Deno.writeFileSync(repo.at(".pablo/agents/l.md"), new Uint8Array([10, 0xe9, 10]));
  const before = folderSnapshot(repo.top);
  assertStarts(await repo.errors(), [
    ".claude/agents/i.md:1: PABLO neither wrote nor imported",
    '.pablo/agents/b.md:3: unknown key "colour"',
    ".pablo/agents/b.md:4: invalid steps",
    '.pablo/agents/b.md:5: unknown key "tools"',
    ".pablo/agents/c.md:1: the file must start",
    ".pablo/agents/d.md:4: invalid file",
    '.pablo/agents/e.md:5: "tools" would widen',
    ".pablo/agents/f.md:1: the file is larger than the limit of 1 MiB",
    ".pablo/agents/g.md:3: invalid permissions",
    `.pablo/agents/h.md:1: claude-code needs "${OUTPUT}"`,
    '.pablo/agents/j k.md:1: "j k" cannot be used as a name',
    ".pablo/agents/l.md:2: this is not UTF-8",
    '.pablo/agents/old/a.md:1: the agent "a" is also defined',
  ]);
  assert.deepEqual(folderSnapshot(repo.top), before);
});

Deno.test("a target that refuses a source says how to leave it out, and that works", async () => {
  await using box = new Sandbox();
  const keys = "permissions: []\nclaude-code: { tools: Bash }";
  const repo = repository(box, { [SETTINGS]: "targets: [claude-code, opencode]", [AGENT]: source(keys) });
  const [, advice] = /put "(.*?)" in/.exec((await repo.run()).problems[0].hint);
  repo.write(AGENT, source(`${keys}\n${advice}`));
  assert.deepEqual(await repo.changes(), ["created .opencode/agents/a.md"]);
});

Deno.test("a model alias is resolved for each target, and a target without one gets a note", async () => {
  for (const models of ["fast: { claude-code: haiku }", "claude-code: { fast: haiku }"]) {
    await using box = new Sandbox();
    const repo = repository(box, {
      [SETTINGS]: `targets: [claude-code, opencode]\nmodels:\n  ${models}`,
      [AGENT]: source("model: fast"),
      ".pablo/agents/b.md": source("claude-code: { model: opus }"),
    });
    const notes = (await repo.run()).results.filter(({ target }) => target === "opencode").flatMap(({ notes }) =>
      notes
    );
    assert.match(repo.read(OUTPUT), /^model: haiku$/m);
    assert.doesNotMatch(repo.read(".opencode/agents/a.md"), /model/);
    assertStarts(notes, ['The alias "fast" has no model here', '"model" is set for claude-code only']);
  }
});

Deno.test("a skill's files keep their bytes and run bits", async () => {
  await using box = new Sandbox();
  const repo = repository(box, { ".pablo/skills/s/SKILL.md": source(), ".pablo/skills/s/win.bat": "a\r\n" });
  const bytes = new Uint8Array([0xff, 0, 13, 10]);
  Deno.writeFileSync(repo.at(".pablo/skills/s/logo.png"), bytes);
  const script = repo.write(".pablo/skills/s/bin/run", "#!/bin/sh\n", 0o755);
  const runs = () => (Deno.statSync(repo.at(".claude/skills/s/bin/run")).mode & 0o100) !== 0;
  await repo.changes();
  assert.deepEqual(Deno.readFileSync(repo.at(".claude/skills/s/logo.png")), bytes);
  assert.equal(repo.read(".claude/skills/s/win.bat"), "a\r\n");
  assert.ok(runs());
  Deno.chmodSync(script, 0o644);
  assert.deepEqual(await repo.changes(), ["updated .claude/skills/s/bin/run"]);
  assert.ok(!runs());
});

Deno.test("a checkout with CRLF, and sources with a BOM, are up to date", async () => {
  await using box = new Sandbox();
  const repo = repository(box, {
    [SETTINGS]: "targets:\n  - claude-code\n",
    [AGENT]: source("{{SHARED_FRONTMATTER:analysts}}"),
    ".pablo/skills/s/SKILL.md": source(),
    ".pablo/skills/s/notes.txt": "a\nb\n",
  });
  await repo.changes();
  for (const [path, text] of Object.entries(folderSnapshot(repo.top))) {
    repo.write(path, ([AGENT, SETTINGS].includes(path) ? "\uFEFF" : "") + text.replaceAll("\n", "\r\n"));
  }
  assert.deepEqual(await repo.changes(), []);
  repo.write(AGENT, source());
  assert.ok((await repo.changes()).includes(`updated ${OUTPUT}`));
  assert.deepEqual(box.warnings, []);
});

Deno.test("an output that was edited by hand is kept before it is replaced or removed", async () => {
  await using box = new Sandbox();
  const repo = repository(box);
  await repo.changes();
  for (const edit of ["First edit.", "Second edit."]) {
    repo.write(OUTPUT, edit);
    await repo.changes();
    assert.equal(repo.read(/is now "(.*?)"/.exec(box.warnings.pop())[1]), edit);
    removePath(repo.at(AGENT));
  }
  assert.ok(!pathExists(repo.at(OUTPUT)));
  assert.ok(!pathExists(box.data()));
});

Deno.test("an imported file is replaced or removed, unless its program is no target", async () => {
  await using box = new Sandbox();
  const imported = { [OUTPUT]: "Old.", ".claude/agents/x/b.md": "Old.", ".opencode/agent/c.md": "Old." };
  const repo = repository(box, imported);
  await recordImported(repo.top, Object.keys(imported));
  assert.deepEqual(await repo.changes(), [`updated ${OUTPUT}`, "removed .claude/agents/x/b.md"]);
  assert.deepEqual(await repo.changes(), []);
  assert.deepEqual(box.warnings, []);
});

Deno.test("a manifest cannot have the repository's other files deleted", async () => {
  await using box = new Sandbox();
  const repo = repository(box, { "src/a.ts": "", ".pablo/compiled/manifest.json": '{"files": {"src/a.ts": "0"}}' });
  assertStarts(await repo.errors(), [".pablo/compiled/manifest.json:1: the list of compiled files is damaged"]);
  assert.ok(pathExists(repo.at("src/a.ts")));
});

Deno.test("links are followed inside the repository only", async () => {
  await using box = new Sandbox();
  const outside = dirname(box.write(join(box.root, "outside/b.md"), source()));
  const repo = repository(box, { "docs/b.md": source(), ".git/config": "", ".pablo/skills/s/SKILL.md": source() });
  for (
    const [path, to, expected] of [
      [".pablo/agents/b.md", join(outside, "b.md"), ".pablo/agents/b.md:1: a link leads out"],
      [".pablo/skills/s/config", "../../../.git/config", ".pablo/skills/s/config:1: a link leads out"],
      [".pablo/skills/s/loop", "..", ".pablo/skills/s/loop:1: a link leads back"],
      [".pablo/agents/b.md", "nowhere", ".pablo/agents/b.md:1: a link leads nowhere"],
      [".claude/agents", outside, `${OUTPUT}:1: a link leads out`],
      [".claude/agents", "../.pablo/agents", `${OUTPUT}:1: a link leads into the sources`],
      [".pablo/compiled", outside, ".pablo/compiled/manifest.json:1: a link leads out"],
    ]
  ) {
    repo.link(path, to);
    assertStarts(await repo.errors(), [expected]);
    Deno.removeSync(repo.at(path));
  }
  assert.deepEqual(Object.keys(folderSnapshot(outside)), ["b.md"]);
  repo.link(".pablo/agents/b.md", "../../docs/b.md");
  assert.ok((await repo.changes()).includes("created .claude/agents/b.md"));
});

Deno.test("a shared file gets PABLO's entries, and is as it was once they go", async () => {
  const own = '{ "matcher": "Bash", "hooks": [] }';
  for (
    const original of [
      null,
      "{}\n",
      '{"hooks":{}}',
      `{"hooks":{"PreToolUse":[${own}]}}`,
      `\uFEFF{\r\n\t// Ours\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${own} // why\r\n\t\t]\r\n\t}\r\n}\r\n`,
      `{\n  "hooks": {\n    "PreToolUse": [\n      ${own},\n    ],\n  },\n}`,
      '{\n    "model": "opus"\n}\n',
    ]
  ) {
    await using box = new Sandbox();
    const path = ".claude/settings.json";
    const repo = repository(box, { [AGENT]: source("{{SHARED_FRONTMATTER:analysts}}") });
    if (original !== null) repo.write(path, original);
    await repo.changes();
    repo.write(".pablo/agents/b.md", repo.read(AGENT));
    await repo.changes();
    assert.match(repo.read(path), /internal:guard/);
    assert.ok(repo.read(path).indexOf(own) < repo.read(path).indexOf("internal:guard"));
    assert.deepEqual(await repo.changes(), []);
    repo.write(SETTINGS, "targets: [gemini]");
    await repo.changes();
    assert.equal(pathExists(repo.at(path)) ? repo.read(path) : null, original);
  }
});

Deno.test("a shared file that is broken is named with its line, and left alone", async () => {
  await using box = new Sandbox();
  const files = { [AGENT]: source("{{SHARED_FRONTMATTER:analysts}}"), ".claude/settings.json": '{\n"a": 1\n"b": 2}' };
  assertStarts(await repository(box, files).errors(), [".claude/settings.json:3: cannot update PABLO's entries"]);
});

Deno.test("the home folder is never the top, even as a repository", async () => {
  await using box = new Sandbox();
  for (const path of [".git/HEAD", SETTINGS, "notes/a", "code/.git", "code/src/a"]) box.write(join(box.home, path), "");
  const topFrom = (folder) => findTop(box.host({ cwd: join(box.home, folder) }));
  assert.deepEqual(["", "notes", "code/src"].map(topFrom), [null, null, join(box.home, "code")]);
});

Deno.test("a slip that is hard to see in YAML is named", async () => {
  await using box = new Sandbox();
  const repo = repository(box, {
    [AGENT]: "---\ndescription: Use when: asked\n---\n",
    [SETTINGS]: "targets: [codex]\nmodels:\n  fast:\u00A0{}",
  });
  assertStarts((await repo.run()).problems.map(({ hint }) => hint), ["Put a value", "It holds a no-break space"]);
});

Deno.test("parts that multiply each other are refused", async () => {
  await using box = new Sandbox();
  const parts = Array.from({ length: 40 }, (_, index) => [
    `.pablo/agents/shared/p${index}.body.md`,
    index < 39 ? `{{SHARED_BODY:p${index + 1}}}\n`.repeat(2) : "x",
  ]);
  const repo = repository(box, {
    ...Object.fromEntries(parts),
    ".pablo/agents/b.md.hbs": source("", "{{SHARED_BODY:p0}}"),
  });
  assert.match((await repo.errors()).join(), /the shared parts add up to more than/);
});
