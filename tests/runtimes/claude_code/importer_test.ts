import assert from "node:assert/strict";
import * as fc from "fast-check";
import { importer } from "../../../src/runtimes/claude_code/importer.ts";
import { rulesOf } from "../sources.ts";
import { roundTrip } from "./definitions.ts";

const BASE = { name: "a", description: "Looks." };
const offered = (rules, action) => rules.some((rule) => rule.action === action && rule.effect !== "deny");

const SPELLINGS = [
  [{}, null],
  [{ tools: "*", model: "opus", color: "red", maxTurns: 4 }, null],
  [{ tools: "Read, Grep" }, ["allow read", "allow grep"]],
  [{ tools: "Bash Read" }, ["allow read", "ask shell"]],
  [{ tools: ["Write", "WebSearch"] }, ["ask edit", "ask websearch"]],
  [{ tools: [] }, []],
  [{ tools: "" }, []],
  [{ tools: null }, []],
  [{ tools: "LS, MultiEdit, Task" }, ["allow glob", "ask edit", "allow subagent"]],
  [{ tools: "TodoWrite, bash, catalog:search" }, []],
  [{ tools: "mcp__docs, mcp__db__get" }, ["ask mcp docs/*", "ask mcp db/get"]],
  [{ tools: "mcp__db", disallowedTools: "mcp__db__drop" }, ["ask mcp db/*", "deny mcp db/drop"]],
  [{ tools: "Read, Edit", permissionMode: "acceptEdits" }, ["allow read", "allow edit"]],
  [{ tools: "Edit, Bash", permissionMode: "auto" }, ["allow edit", "ask shell"]],
  [{ tools: "Bash", permissionMode: "bypassPermissions" }, ["allow shell"]],
  [{ tools: "Read", hooks: { Stop: [] }, mcpServers: ["docs"] }, ["allow read", "ask mcp docs/*"]],
  [{ tools: [], mcpServers: [{ db: { command: "db" } }], disallowedTools: "mcp__db" }, []],
  [{ name: "Shell 5.1", tools: "Read" }, ["allow read"]],
];

for (const [fields, lines] of SPELLINGS) {
  Deno.test(`a Claude Code agent with ${JSON.stringify(fields)} keeps its limits and comes back the same`, () => {
    const result = roundTrip("agent", { ...BASE, ...fields });
    assert.deepEqual(result.rules, lines && rulesOf(...lines));
    assert.deepEqual(result.fields, { ...BASE, ...fields });
  });
}

Deno.test("scoped entries become patterns, which the guard enforces", () => {
  const tools = "Bash(git diff:*), Agent(tester, writer), Edit(./docs/**), WebFetch(domain:deno.com)";
  const { rules, fields } = roundTrip("agent", { ...BASE, tools });
  assert.deepEqual(
    rules,
    rulesOf(
      ...["ask webfetch https://deno.com", "ask webfetch https://deno.com/*", "ask edit docs/*"],
      ...["ask shell git diff *", "allow subagent tester", "allow subagent writer"],
    ),
  );
  assert.equal(fields.tools, tools);
  assert.equal(fields.hooks.PreToolUse.length, 1);
});

Deno.test("a deny list offers the rest, and gains the tools that it forgot", () => {
  const { rules, fields } = roundTrip("agent", { ...BASE, disallowedTools: "Write, Edit" });
  assert.deepEqual(["edit", "shell", "mcp"].map((action) => offered(rules, action)), [false, true, true]);
  assert.deepEqual(fields, { ...BASE, disallowedTools: "Write, Edit, NotebookEdit" });
  assert.equal(offered(roundTrip("agent", { disallowedTools: ["Bash(rm *)"] }).rules, "shell"), false);
});

Deno.test("plan mode is read-only", () => {
  const { rules, fields } = roundTrip("agent", { tools: "Read, Bash, Edit", permissionMode: "plan" });
  assert.deepEqual(rules, rulesOf("allow read"));
  assert.deepEqual([fields.tools, fields.disallowedTools], ["Read, Bash, Edit", ["Bash", "Edit"]]);
});

Deno.test("allowed-tools limits an agent, and only approves in a command or skill", () => {
  const fields = { "description": "Looks.", "allowed-tools": "Read, Bash(git add:*)", "argument-hint": ["file"] };
  assert.deepEqual(roundTrip("agent", fields).rules, rulesOf("allow read", "ask shell git add *"));
  assert.equal(roundTrip("command", fields).rules, null);
  assert.deepEqual(roundTrip("command", fields).fields, fields);
  assert.deepEqual(roundTrip("skill", { ...fields, name: "Other" }).fields, { ...fields, name: "Other" });
});

Deno.test("a nested command without frontmatter is named as Claude Code names it", () => {
  const { name, rules, own } = importer.read({ kind: "command", path: "", stem: "git/commit", fields: {} });
  assert.deepEqual([name, rules, own], ["git:commit", null, {}]);
});

Deno.test("a tool list that is a map is refused by name", () => {
  assert.throws(() => roundTrip("agent", { tools: { write: false } }), /"tools" is neither text nor a list/);
});

Deno.test("any mix of tool lists compiles back, with every entry and no new pre-approval of a write", () => {
  const list = fc.subarray([
    ...["Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Bash", "Monitor", "Task", "TodoWrite", "*", "mcp__*"],
    ...["Bash(git diff:*)", "Bash(rm *)", "Agent(x)", "Read(.env)", "Edit(docs/**)", "mcp__db", "mcp__db__drop"],
    ...["mcp__db__get_*", "Skill(pdf)", "WebFetch(domain:a.b)", "Agent()"],
  ], { maxLength: 5 });
  const permissionMode = fc.constantFrom("plan", "default", "bypassPermissions");
  const keys = { "tools": list, "disallowedTools": list, "allowed-tools": list, "disallowed-tools": list };
  const files = fc.record({ ...keys, permissionMode }, { requiredKeys: [] });
  fc.assert(
    fc.property(fc.constantFrom("agent", "command", "skill"), files, (kind, written) => {
      const { rules, fields } = roundTrip(kind, written);
      for (const [key, value] of Object.entries(written)) {
        assert.deepEqual([fields[key]].flat().slice(0, [value].flat().length), [value].flat());
      }
      if (kind === "agent" && written.permissionMode === "bypassPermissions") return;
      assert.ok(!rules?.some(({ action, effect }) => ["edit", "shell"].includes(action) && effect === "allow"));
    }),
    { seed: 20_260_101, numRuns: 1500 },
  );
});
