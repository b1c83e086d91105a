import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ACTIONS, decidingRule, EFFECTS } from "../../../src/policy/rule.ts";
import { importer } from "../../../src/runtimes/opencode/importer.ts";
import { nativeEffect } from "../native/opencode.ts";
import { compileAgent } from "./sources.ts";

const RANK = { deny: 0, ask: 1, allow: 2 };

function read(fields, { kind = "agent", stem = "a" } = {}) {
  return importer.read({
    kind,
    stem,
    path: `.opencode/${kind}s/${stem}.md`,
    fields: { description: "Looks.", ...fields },
  });
}

const effectOf = ({ rules }, action, text = "x") => decidingRule(rules, action, text)?.effect ?? "deny";
const backFrom = ({ rules, own, steps = null }) => compileAgent({ rules, own, steps }).fields;

/** The frontmatter, and what its rules then say of some calls. */
const SPELLINGS = {
  "a tools map": [{ tools: { write: false, bash: true } }, { edit: "deny", shell: "ask", read: "allow", mcp: "ask" }],
  "one word": [{ permission: "deny" }, { read: "deny", shell: "deny", mcp: "deny" }],
  "a map over tools": [{ tools: { bash: false }, permission: { bash: "allow", edit: "ask" } }, { shell: "allow" }],
  "ordered patterns": [
    { permission: { bash: { "ls *": "allow", "*": "deny", "git *": "allow", "git push *": "ask" } } },
    { "shell:ls": "deny", "shell:git log": "allow", "shell:git push": "ask", "edit": "ask" },
  ],
  "a final wildcard key": [{ permission: { "edit": "allow", "*": "ask" } }, { edit: "ask", read: "ask" }],
  "a wildcard in a key": [{ permission: { "web*": "deny" } }, { webfetch: "deny", websearch: "deny" }],
  "question marks": [
    { permission: { bash: { "*": "allow", "rm -?f *": "deny" }, edit: { "*": "deny", "v?.md": "allow" } } },
    { "shell:rm -rf x": "deny", "shell:ls": "allow", "edit:v10.md": "deny" },
  ],
  "task patterns": [{ permission: { task: { "*": "deny", "scout": "allow" } } }, {
    "subagent": "deny",
    "subagent:scout": "allow",
  }],
  "MCP keys": [
    { tools: { "*": false, "git_hub_*": true, "git_hub_merge": false, "my_tool": true } },
    { "mcp:git_hub/list": "ask", "mcp:git_hub/merge": "deny", "mcp:my/tool": "deny" },
  ],
  "other folders": [{ maxSteps: 4, permission: { external_directory: "deny", edit: "deny" } }, { "mcp:a/b": "ask" }],
  "disable": [{ disable: true }, { read: "deny", edit: "deny" }],
};

for (const [spelling, [fields, effects]] of Object.entries(SPELLINGS)) {
  Deno.test(`an agent with ${spelling} keeps its limits, and comes back the same`, () => {
    const imported = read(fields);
    for (const [call, effect] of Object.entries(effects)) {
      assert.equal(effectOf(imported, ...call.split(":")), effect, call);
    }
    assert.equal(JSON.stringify(backFrom(imported)), JSON.stringify({ description: "Looks.", ...fields }));
  });
}

Deno.test("a spelling that only OpenCode 2 reads is restated for OpenCode 1", () => {
  const permissions = ["shell", "edit"].map((action) => ({ action, resource: "*", effect: "deny" }));
  for (const fields of [{ permissions }, { permission: { shell: "deny", write: "deny" } }]) {
    const back = backFrom(read(fields));
    for (const generation of [1, 2]) {
      const effects = ["shell", "edit", "read"].map((action) => nativeEffect(back, generation, action, "x"));
      assert.deepEqual(effects, ["deny", "deny", "allow"]);
    }
  }
});

Deno.test("a file that limits nothing has no rules, and one named plan keeps the built-in limit", () => {
  assert.equal(read({ tools: { bash: true } }).rules, null);
  assert.equal(effectOf(read({}, { stem: "plan" }), "edit"), "deny");
  const ignored = read({ permissions: { bash: { "*": "deny" } } });
  assert.equal(ignored.rules, null);
  assert.match(ignored.notes.join(), /No OpenCode enforces/);
});

Deno.test("limits that cannot be read are an error that names the key", () => {
  assert.throws(() => read({ permission: { bash: "never" } }), /"permission.bash" holds "never"/);
  assert.throws(() => read({ tools: "read, grep" }), /"tools" is not a map/);
});

Deno.test("a command keeps its agent for OpenCode, and says that the others lack it", () => {
  const { own, notes } = read({ agent: "review", subtask: true }, { kind: "command" });
  assert.deepEqual(own, { agent: "review", subtask: true });
  assert.match(notes.join(), /without that agent's prompt and limits/);
});

Deno.test("any maps import no wider than they were, and compile back no wider", () => {
  const key = fc.constantFrom("*", "bash", "shell", "edit", "write", "read", "task", "web*", "a_*", "a_b", "lsp");
  const effect = fc.constantFrom(...EFFECTS);
  const patterns = fc.dictionary(fc.constantFrom("*", "a *", "a b", "a ?", "*b"), effect);
  const files = fc.record({
    tools: fc.dictionary(key, fc.boolean()),
    permission: fc.oneof(effect, fc.dictionary(key, fc.oneof(effect, patterns))),
  }, { requiredKeys: [] });
  const check = (fields) => {
    const imported = read(fields);
    const back = backFrom(imported);
    for (const action of ACTIONS) {
      for (const text of action === "mcp" ? ["a/b", "a/c", "z/z"] : ["a b", "a c", "a cc", "zb", "z"]) {
        const [first, second] = [1, 2].map((generation) => RANK[nativeEffect(fields, generation, action, text)]);
        const ported = imported.rules ? RANK[effectOf(imported, action, text)] : RANK.allow;
        assert.ok(ported <= Math.max(first, second), `${action} ${text}`);
        assert.ok(RANK[nativeEffect(back, 1, action, text)] <= Math.max(first, ported), `back on 1: ${action} ${text}`);
        assert.ok(
          RANK[nativeEffect(back, 2, action, text)] <= Math.max(second, ported),
          `back on 2: ${action} ${text}`,
        );
      }
    }
  };
  fc.assert(fc.property(files, check), { seed: 14, numRuns: 500 });
});
