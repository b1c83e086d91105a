import assert from "node:assert/strict";
import * as fc from "fast-check";
import { layout } from "../../../src/runtimes/gemini/layout.ts";
import { geminiAgent, geminiPrompt } from "../native/gemini.ts";
import { readMarkdown } from "../native/native_agent.ts";
import { rulesOf, source } from "../sources.ts";

function compileAgent(overrides, name = "a") {
  const compiled = layout.agent(source(overrides));
  return { ...compiled, ...geminiAgent(compiled.files, name), said: compiled.notes.join("\n") };
}

Deno.test("a Gemini agent without permissions has no tool list, and one that may do nothing has an empty one", () => {
  const { fields, enforcement, notes } = compileAgent({ steps: 7, model: "gemini-2.5-pro" });
  assert.deepEqual(fields, { name: "a", description: "Looks.", model: "gemini-2.5-pro", max_turns: 7 });
  assert.deepEqual([enforcement, notes], ["enforced", []]);
  assert.deepEqual(compileAgent({ rules: [] }).fields.tools, []);
});

Deno.test("a Gemini agent's notes name all that it loses", () => {
  const rules = rulesOf("allow read", "allow shell git log *", "allow subagent", "ask websearch");
  const { fields, enforcement, said } = compileAgent({ rules, model: "sonnet" });
  assert.deepEqual([enforcement, fields.model], ["narrowed", undefined]);
  for (
    const note of [/no shell.*"git log \*"/, /no subagent/, /model "sonnet"/, /not ask before websearch/, /trusted/]
  ) {
    assert.match(said, note);
  }
});

Deno.test("an agent that Gemini CLI would ignore or fail to run is written so that it runs", () => {
  assert.equal(compileAgent({ name: "generalist" }, "generalist-agent").fields.name, "generalist-agent");
  assert.equal(compileAgent({ prompt: "\n" }).body, "Looks.");
  const { body, said } = compileAgent({ prompt: "Use ${HOME}, ${a.b} and !{ls}." });
  assert.equal(body, "Use $\\{HOME}, ${a.b} and !{ls}.");
  assert.match(said, /in its prose is written/);
});

Deno.test("a gemini block passes through when it stays within the permissions", () => {
  const own = {
    tools: ["search_file_content", "write_todos", "mcp_gh_get"],
    temperature: 0.2,
    mcp_servers: { gh: { command: "gh-mcp", cwd: "tools" } },
  };
  const { files } = layout.agent(source({ own, rules: rulesOf("allow grep", "ask mcp gh/*") }));
  assert.deepEqual(readMarkdown(files, ".gemini/agents/a.md").fields, { name: "a", description: "Looks.", ...own });
});

Deno.test("a gemini block that would widen the permissions is refused at its key", () => {
  const rules = rulesOf("allow read", "allow shell git log *", "allow mcp gh/*", "deny mcp gh/put", "allow mcp ci/*");
  const tools = [
    "*",
    "replace",
    "run_shell_command",
    "discovered_tool_x",
    "mcp_*",
    "mcp_gh_*",
    "mcp_gh_put",
    "mcp_x_y",
  ];
  const servers = [{ gh: { command: "x" } }, { ci: { command: "x", trust: true } }];
  for (const own of [...tools.map((tool) => ({ tools: [tool] })), ...servers.map((mcp_servers) => ({ mcp_servers }))]) {
    assert.throws(() => layout.agent(source({ rules, own })), /a\.md:(tools|mcp_servers): .* would widen/);
  }
  assert.throws(() => layout.command(source({ rules, own: { prompt: "!{rm x}" } })), /a\.md:prompt: .* would widen/);
});

Deno.test("what would make Gemini CLI drop a file is refused at its key", () => {
  const blocks = [
    { color: "blue" },
    { kind: "remote" },
    { name: "My Agent" },
    { max_turns: 0 },
    { tools: "read_file" },
    { tools: null },
    { tools: ["run_shell_command(git log)"] },
    { tools: ["mcp_my_db_*"] },
  ];
  for (const own of blocks) {
    assert.throws(
      () => layout.agent(source({ own })),
      new RegExp(`a\\.md:${Object.keys(own)}: Gemini CLI would not load`),
    );
  }
  const places = { agent: "agents/team/a.md", command: "commands/a.md", skill: "skills/team/a/SKILL.md" };
  for (const [kind, place] of Object.entries(places)) {
    assert.throws(() => layout[kind](source({ file: `.gemini/${place}` })), /a\.md:file: /);
  }
});

Deno.test("a Gemini command's prose reaches the model as written, with only $ARGUMENTS filled in", () => {
  const pieces = [
    "!",
    "@",
    "{",
    "}",
    "{{args}}",
    "args",
    "$ARGUMENTS",
    "!{}",
    "$&",
    '"""',
    "'''",
    "\\",
    "\n",
    "\x7f",
    "é",
  ];
  const prose = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(prose, (prompt) => {
      const { files } = layout.command(source({ prompt }));
      assert.equal(geminiPrompt(files, "a", "typed"), prompt.replaceAll("$ARGUMENTS", "typed"));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a Gemini command's notes name all that it loses", () => {
  const { files, notes, enforcement } = layout.command(source({
    name: "help",
    prompt: "Status: !`git status`. Fix $1.",
    argumentHint: "<issue>",
    context: [{ label: "Ahead", command: "git log @{u}.." }],
    model: "flash",
    rules: rulesOf("allow read"),
  }));
  assert.match(geminiPrompt(files, "help", ""), /- Ahead: `git log @\{u\}\.\.`\n\nStatus: !`git status`\. Fix \$1\.$/);
  assert.equal(enforcement, "not enforced");
  for (
    const note of [/it can write/, /model "flash"/, /workspace\.help/, /argument-hint/, /context/, /not run it/, /\$1/]
  ) {
    assert.match(notes.join("\n"), note);
  }
});

Deno.test("a Gemini skill keeps its prose and its files", () => {
  const script = { path: "bin/run", content: new Uint8Array([0, 255]), executable: true };
  const { files } = layout.skill(source({ prompt: "Use ${HOME} and !{ls}.", attachments: [script] }));
  assert.deepEqual(readMarkdown(files, ".gemini/skills/a/SKILL.md"), {
    fields: { name: "a", description: "Looks." },
    body: "Use ${HOME} and !{ls}.",
  });
  assert.deepEqual(files[1], { ...script, path: ".gemini/skills/a/bin/run" });
});
