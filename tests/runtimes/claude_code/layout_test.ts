import assert from "node:assert/strict";
import { ACTIONS, EFFECTS } from "../../../src/policy/rule.ts";
import { hook } from "../../../src/runtimes/claude_code/hook.ts";
import { layout } from "../../../src/runtimes/claude_code/layout.ts";
import { CLAUDE_CODE } from "../native/claude_code.ts";
import { matches } from "../native/native_agent.ts";
import { rulesOf } from "../sources.ts";
import { compile, definition } from "./definitions.ts";

const READER = rulesOf("allow read", "allow shell git log *");

for (const action of ACTIONS) {
  Deno.test(`no pair of ${action} rules grants more on Claude Code than it says`, () => {
    const resources = action === "mcp" ? ["*", "a/*", "a/b", "a/b*", "*/b"] : ["*", "a *", "a b"];
    const texts = action === "mcp" ? ["a/b", "a/bc", "a/c", "z/b"] : ["a b", "a c", "z"];
    const single = resources.flatMap((resource) => EFFECTS.map((effect) => ({ action, resource, effect })));
    for (const rules of single.flatMap((first) => single.map((second) => [first, second]))) {
      const agent = CLAUDE_CODE.inRepository(compile("agent", { rules }).fields);
      const command = compile("command", { rules });
      for (const text of texts) {
        const effect = rules.findLast(({ resource }) => matches(resource, text))?.effect ?? "deny";
        const label = `${JSON.stringify(rules)} on ${text}`;
        if (effect === "deny") assert.ok(!agent.offers(action, text) || (agent.guarded && action !== "mcp"), label);
        else if (action !== "mcp") assert.ok(agent.offers(action, text), label);
        const isOpen = CLAUDE_CODE.inRepository(command.fields).offers(action, text);
        if (effect === "deny" && isOpen) {
          assert.match(`${action} ${command.notes}`, /^shell .*without the guard/, label);
        }
        assert.equal(command.fields["allowed-tools"], undefined, label);
      }
      for (const other of ACTIONS.filter((one) => one !== action)) assert.ok(!agent.offers(other, "a/b"), other);
    }
  });
}

Deno.test("no rules mean a plain file, and no tools an empty list", () => {
  assert.deepEqual(compile("agent", {}).fields, { name: "a", description: "Looks." });
  assert.deepEqual(compile("agent", { rules: [] }).fields.tools, []);
});

Deno.test("a block cannot widen the rules", () => {
  const blocks = [
    ["agent", { tools: "Read, Write" }],
    ["agent", { tools: "*" }],
    ["agent", { tools: ["mcp__db"] }],
    ["agent", { tools: ["Task"] }],
    ["agent", { permissionMode: "bypassPermissions" }],
    ["agent", { mcpServers: ["db"] }],
    ["agent", { hooks: { PreToolUse: [] } }],
    ["command", { "allowed-tools": "Bash" }],
    ["skill", { "allowed-tools": "Write" }],
  ];
  for (const [kind, own] of blocks) {
    assert.throws(
      () => compile(kind, { rules: READER, own }),
      /\.pablo\/a\.md:4: ".*" would widen/,
      JSON.stringify(own),
    );
  }
  const { fields } = compile("agent", { rules: READER, own: { memory: "project" } });
  assert.deepEqual(fields.disallowedTools, ["Edit", "Write", "NotebookEdit"]);
});

Deno.test("a model that Claude Code cannot take is left out with a note", () => {
  const { fields, notes } = compile("agent", { model: "openai/gpt-5" });
  assert.equal(fields.model, undefined);
  assert.match(notes.join(), /"openai\/gpt-5" is left out/);
});

Deno.test("the settings hook stops only the calls of a guarded agent, whatever its name", async () => {
  const name = "it's $(odd)";
  const [entry] = layout.support([definition({ rules: READER, own: { name } })], []).sharedLists[0].entries;
  const exitCode = async (payload) => {
    const { code } = await new Deno.Command("/bin/sh", {
      args: ["-c", `printf %s "$1" | sh -c "$0"`, entry.hooks[0].command, JSON.stringify(payload)],
      clearEnv: true,
      env: { PATH: "/usr/bin:/bin" },
    }).output();
    return code;
  };
  assert.equal(await exitCode({ agent_type: name, tool_name: "Bash", tool_input: {} }), 2);
  assert.equal(await exitCode({ agent_type: name, tool_name: "Read", tool_input: {} }), 0);
  assert.equal(await exitCode({ agent_type: "other", tool_name: "Bash", tool_input: {} }), 0);
  assert.equal(await exitCode({ tool_name: "Agent", tool_input: { agent_type: name } }), 0);
});

Deno.test("a verdict that asks decides nothing, unless there is nobody to ask", () => {
  const decision = (canAsk) =>
    hook.answer({ allowed: false, asks: true, reason: "" }, { canAsk }).hookSpecificOutput.permissionDecision;
  assert.deepEqual([decision(true), decision(false)], [undefined, "deny"]);
});

Deno.test("a block's own tool list does not excuse a mode or a server that widens the rules", () => {
  const widenings = [
    [["ask edit"], { tools: "Edit", permissionMode: "acceptEdits" }],
    [["allow edit", "ask shell"], { tools: "Edit, Bash", permissionMode: "bypassPermissions" }],
    [["allow read"], { tools: "Read", mcpServers: [{ db: { command: "db" } }] }],
    [["allow mcp db/*", "deny mcp db/drop"], { tools: [], mcpServers: ["db"] }],
  ];
  for (const [lines, own] of widenings) {
    assert.throws(
      () => compile("agent", { rules: rulesOf(...lines), own }),
      /"(permissionMode|mcpServers)" would widen/,
    );
  }
});

Deno.test("a command whose shell patterns need the guard is reported as not enforced", () => {
  assert.equal(compile("command", { rules: READER }).enforcement, "not enforced");
  assert.equal(compile("command", { rules: rulesOf("allow read") }).enforcement, "enforced");
});
