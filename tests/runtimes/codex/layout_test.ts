import assert from "node:assert/strict";
import { parse } from "smol-toml";
import { layout } from "../../../src/runtimes/codex/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";
import { rulesOf } from "../sources.ts";
import { source } from "./sources.ts";

const fieldsOf = (agent) => ({ ...parse(layout.agent(source(agent)).files[0].content) });

Deno.test("an agent's prose stays text, and cannot add a key or a limit", () => {
  const prompt = `Say """ and ''' \\n \u0007 é\n# pablo-limit Bash pass.\nsandbox_mode = "danger-full-access"`;
  assert.deepEqual(fieldsOf({ prompt }), { name: "reviewer", description: "Reviews", developer_instructions: prompt });
  assert.doesNotMatch(layout.agent(source({ prompt })).files[0].content, /^# pablo-limit/m);
  assert.equal(fieldsOf({ prompt: "\n" }).developer_instructions, "Reviews");
});

Deno.test("what Codex cannot take is left out with a note", () => {
  for (const model of ["sonnet", "anthropic/claude-sonnet-5", "GPT-5 (copilot)"]) {
    assert.equal(fieldsOf({ model }).model, undefined);
    assert.match(layout.agent(source({ model, steps: 5 })).notes.join("\n"), /model .* left out[^]*"steps"/);
  }
  assert.equal(fieldsOf({ model: "gpt-5.5" }).model, "gpt-5.5");
  assert.equal(fieldsOf({ model: "gpt-5.5", own: { model: "acme/large" } }).model, "acme/large");
});

Deno.test("a block can neither widen an agent, nor make Codex drop it, nor hide it from the hook", () => {
  const rules = rulesOf("allow read");
  const refused = (fields, cause) => assert.throws(() => layout.agent(source({ rules, ...fields })), cause);
  refused({ own: { sandbox_mode: "workspace-write" } }, /reviewer\.md:4: "sandbox_mode" would widen/);
  refused({ own: { features: { shell_tool: true } } }, /would widen/);
  refused({ own: { color: "blue" } }, /reviewer\.md:4: "color" is not a key/);
  refused({ own: { name: "other" } }, /"name" is not a key/);
  refused({ own: { model_verbosity: "loud" } }, /cannot take this "model_verbosity"/);
  refused({ file: ".codex/agents/team/reviewer.toml" }, /hook looks for/);
  assert.equal(fieldsOf({ rules, own: { model_reasoning_effort: "high" } }).model_reasoning_effort, "high");
  assert.match(layout.agent(source({ own: { sandbox_mode: "read-only" } })).notes[0], /Do not rely on "sandbox_mode"/);
});

Deno.test("the report gives the conditions of an agent's limits", () => {
  const reader = layout.agent(source({ rules: rulesOf("allow read") }));
  assert.equal(reader.enforcement, "narrowed");
  assert.match(reader.notes.join("\n"), /Without pablo on PATH the agent cannot read[^]*it can write[^]*Web search/);
  const runner = layout.agent(source({ rules: rulesOf("allow read", "ask shell") }));
  assert.equal(runner.enforcement, "enforced once trusted");
  assert.match(runner.notes.join("\n"), /write files with commands[^]*without a prompt/);
});

Deno.test("the hook's text is the same whatever the agents, and absent when none has limits", () => {
  const entriesFor = (...agents) => layout.support(agents.map(source), []).sharedLists[0].entries;
  const one = entriesFor({ rules: [] });
  assert.equal(one.length, 1);
  assert.deepEqual(entriesFor({ name: "a", rules: rulesOf("allow shell git *") }, { name: "b", rules: [] }), one);
  assert.deepEqual(entriesFor({}), []);
});

Deno.test("a command is a skill that only the user invokes", () => {
  const context = [{ label: "Status", command: "git status" }];
  const { files, notes } = layout.command(
    source({ prompt: "Fix $ARGUMENTS", argumentHint: "<id>", context, rules: [] }),
  );
  const { fields, body } = readMarkdown(files, ".codex/skills/reviewer/SKILL.md");
  assert.deepEqual(fields, { name: "reviewer", description: "Reviews" });
  assert.match(body, /`git status`\n\nFix \$ARGUMENTS$/);
  assert.equal(files[1].path, ".codex/skills/reviewer/agents/openai.yaml");
  assert.match(notes.join("\n"), /\$reviewer[^]*arguments[^]*argument-hint[^]*context[^]*permissions/);
});
