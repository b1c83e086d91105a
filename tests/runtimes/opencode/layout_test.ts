import assert from "node:assert/strict";
import { ACTIONS, EFFECTS } from "../../../src/policy/rule.ts";
import { layout } from "../../../src/runtimes/opencode/layout.ts";
import { liftedPermission } from "../../../src/runtimes/opencode/repository_permissions.ts";
import { matches, readMarkdown } from "../native/native_agent.ts";
import { nativeEffect } from "../native/opencode.ts";
import { rulesOf } from "../sources.ts";
import { compileAgent, source } from "./sources.ts";

const RANK = { deny: 0, ask: 1, allow: 2 };
const READS = rulesOf("allow read");

Deno.test("for every action, and every short list of rules, the map grants no more than the rules", () => {
  for (const action of ACTIONS) {
    const one = ["*", "a/*", "a/b"].flatMap((resource) => EFFECTS.map((effect) => [{ action, resource, effect }]));
    const longer = (lists) => lists.flatMap((list) => one.map((last) => [...list, ...last]));
    const deepest = ["shell", "edit", "mcp"].includes(action) ? longer(longer(one)) : [];
    for (const rules of [...one, ...longer(one), ...deepest]) {
      const { fields, files, enforcement } = compileAgent({ rules });
      const isGuarded = files.some(({ path }) => path === ".pablo/compiled/opencode/a.json");
      assert.equal(files.some(({ path }) => path.includes("/plugins/")), isGuarded);
      const lifted = { permission: { ...fields.permission, ...liftedPermission(rules) } };
      for (const [text, generation] of ["a/b", "a/c", "z/z"].flatMap((text) => [[text, 1], [text, 2]])) {
        const wanted = rules.findLast(({ resource }) => matches(resource, text))?.effect ?? "deny";
        const native = nativeEffect(fields, generation, action, text);
        const about = `${JSON.stringify(rules)} on ${text}`;
        if (!isGuarded) assert.equal(native, wanted, about);
        else assert.ok(wanted === "deny" ? native !== "allow" : native === "ask", about);
        // The plugin marks a command that must prompt; the conformance test shows that.
        if (isGuarded && wanted !== "deny" && action !== "shell") {
          assert.equal(nativeEffect(lifted, 1, action, text), enforcement === "narrowed" ? "ask" : wanted, about);
        }
        for (const other of ACTIONS.filter((one) => one !== action)) {
          assert.equal(RANK[nativeEffect(fields, generation, other, text)], 0, `${other} under ${about}`);
        }
      }
    }
  }
});

Deno.test("an agent without rules is one plain file that works as main agent and as sub-agent", () => {
  const { fields, files } = compileAgent({ model: "acme/big" });
  assert.deepEqual(files.map(({ path }) => path), [".opencode/agents/a.md"]);
  assert.deepEqual(fields, { description: "Looks.", mode: "all", model: "acme/big" });
});

Deno.test("a model without a provider is left out, with a note", () => {
  const { fields, said } = compileAgent({ model: "sonnet" });
  assert.equal(fields.model, undefined);
  assert.match(said, /"sonnet" is left out/);
});

const WIDENING = {
  "a map that omits a denied tool": [READS, { permission: { bash: "deny" } }],
  "a tool that is switched on": [READS, { tools: { "*": false, "write": true } }],
  "one word": [READS, { permission: "ask" }],
  "a wildcard key": [READS, { permission: { "*": "deny", "b?sh": "allow" } }],
  "a pattern of question marks": [READS, { permission: { "*": "deny", "bash": { "*": "allow", "?": "deny" } } }],
  "a list": [READS, { permissions: [] }],
  "an MCP server": [READS, { permission: { "*": "deny", "github_*": "allow" } }],
  "a pre-approval": [rulesOf("ask shell"), { permission: { "*": "deny", "bash": { "rm *": "allow" } } }],
  "a lost exception": [rulesOf("allow shell", "deny shell rm *"), { permission: { "*": "deny", "bash": "allow" } }],
};

for (const [what, [rules, own]] of Object.entries(WIDENING)) {
  Deno.test(`a block cannot widen with ${what}`, () => {
    assert.throws(() => compileAgent({ rules, own }), /a\.md:7: "\w+" would widen/);
  });
}

Deno.test("a key that makes OpenCode 2 ignore the map does not free the agent", () => {
  for (const own of [{ request: {} }, { disabled: false, permission: { "*": "deny", "read": "allow" } }]) {
    const { fields } = compileAgent({ rules: READS, own });
    for (const generation of [1, 2]) {
      assert.deepEqual(["read", "edit"].map((action) => nativeEffect(fields, generation, action, "x")), [
        "allow",
        "deny",
      ]);
    }
  }
});

Deno.test("a command's rules go to a hidden agent, which its block cannot replace", () => {
  const command = source({ rules: rulesOf("allow shell git log *"), argumentHint: "<ref>" });
  const { files, notes } = layout.command(command);
  assert.equal(readMarkdown(files, ".opencode/commands/a.md").fields.agent, "a-command");
  assert.equal(nativeEffect(readMarkdown(files, ".opencode/agents/a-command.md").fields, 1, "edit", "x"), "deny");
  assert.match(layout.support([], [command]).files[0].content, /"policy": "a-command"/);
  assert.match(notes.join(), /argument-hint/);
  assert.throws(() => layout.command({ ...command, own: { agent: "build" } }), /"agent" would widen/);
});

Deno.test("the notes say where limits give way: in a skill, over a teammate's denies, and for a picked sub-agent", () => {
  const { enforcement, notes } = layout.skill(source({ rules: READS }));
  assert.equal(enforcement, "not enforced");
  assert.match(notes.join(), /cannot limit a skill.*can write/);
  assert.match(compileAgent({ rules: READS }).said, /overrides a deny in a teammate's/);
  assert.doesNotMatch(compileAgent({ rules: rulesOf("deny read") }).said, /overrides/);
  assert.match(compileAgent({ rules: READS, own: { mode: "subagent" } }).said, /--agent.*can write/);
});
