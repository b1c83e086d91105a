import assert from "node:assert/strict";
import { ACTIONS, EFFECTS } from "../../../src/policy/rule.ts";
import { fromAgentFile } from "../native/copilot.ts";
import { matches } from "../native/native_agent.ts";
import { rulesOf } from "../sources.ts";
import { compile } from "./compile.ts";

const GUARDED = rulesOf("allow read", "allow shell git log *");

Deno.test("for every action and pair of effects, a denied call is not offered or meets the guard", () => {
  const orNone = [...EFFECTS, null];
  for (const action of ACTIONS) {
    const resources = action === "mcp" ? ["db/*", "db/drop"] : ["*", "x*"];
    const texts = action === "mcp" ? ["db/drop", "db/list", "mail/send"] : ["xy", "y"];
    for (const effects of orNone.flatMap((first) => orNone.map((second) => [first, second]))) {
      const rules = effects.flatMap((effect, index) => effect ? [{ action, resource: resources[index], effect }] : []);
      const { fields, enforcement } = compile("agent", { rules });
      const native = fromAgentFile(fields);
      // Copilot offers the skill tool to every agent.
      for (const other of ACTIONS.filter((other) => other !== action && other !== "skill")) {
        assert.equal(native.outcome(other, "db/list"), "not offered", `${other} with ${JSON.stringify(rules)}`);
      }
      for (const text of texts) {
        const isDenied = (rules.findLast(({ resource }) => matches(resource, text))?.effect ?? "deny") === "deny";
        const outcome = native.outcome(action, text);
        const label = `${text} with ${JSON.stringify(rules)}`;
        assert.notEqual(outcome, "granted", label);
        if (!isDenied) assert.ok(outcome !== "not offered" || enforcement === "narrowed", label);
        else if (action !== "skill") assert.ok(outcome === "not offered" || native.guarded && action !== "mcp", label);
      }
      assert.equal(native.guarded, enforcement === "enforced once trusted");
    }
  }
});

Deno.test("no permissions give no list, and no rules give an empty one", () => {
  assert.deepEqual(compile("agent", {}).fields, { name: "a", description: "Looks." });
  assert.deepEqual(compile("agent", { rules: [] }).fields.tools, []);
});

Deno.test("an MCP tool that has the name of Copilot's own is left out", () => {
  const { fields, enforcement, notes } = compile("agent", { rules: rulesOf("allow mcp db/bash", "ask mcp db/list") });
  assert.deepEqual([fields.tools, enforcement], [["db/list"], "narrowed"]);
  assert.match(notes[0], /"db\/bash" are left out/);
});

Deno.test("a block cannot widen the rules", () => {
  const blocks = [
    ...["*", "editFiles", "EDIT", "read, Write", "db/*", "some.extension/create", "web"].map((tools) => ({ tools })),
    { hooks: { PreToolUse: [] } },
    { hooks: [] },
  ];
  for (const own of blocks) {
    assert.throws(() => compile("agent", { rules: GUARDED, own }), { message: /^\.pablo\/a\.md:7: .* would widen/ });
  }
  assert.throws(() => compile("agent", { rules: GUARDED, own: { tools: null } }), /not a list/);
  assert.throws(() => compile("command", { rules: GUARDED, own: { "allowed-tools": "shell" } }), /would widen/);
});

Deno.test("a block's other hooks stand beside the guard, and its unknown tools reach the policy", () => {
  const own = { tools: ["execute", "sql"], hooks: { sessionStart: [] } };
  const { fields, files } = compile("agent", { rules: GUARDED, own });
  assert.deepEqual(Object.keys(fields.hooks), ["sessionStart", "preToolUse"]);
  assert.deepEqual(JSON.parse(files[1].content).ownTools, ["sql"]);
});

Deno.test("what Copilot cannot take or hold is said", () => {
  const said = (kind, given) => compile(kind, given).notes.join("\n");
  assert.match(said("agent", { steps: 5, model: "sonnet" }), /"sonnet" is left out[^]*"steps" is left out/);
  assert.equal(compile("agent", { model: "gpt-5.3-codex" }).fields.model, "gpt-5.3-codex");
  assert.match(said("agent", { rules: rulesOf("allow subagent") }), /a sub-agent .* can write/);
  assert.match(said("command", { rules: GUARDED, model: "gpt-5.3-codex" }), /is left out[^]*cannot limit a skill/);
});

Deno.test("a command pre-approves only what is allowed outright", () => {
  const rules = rulesOf("allow shell git log *", "ask shell npm *", "allow shell rm *", "ask shell rm -r *");
  assert.deepEqual(compile("command", { rules }).fields["allowed-tools"], ["shell(git log:*)"]);
});

Deno.test("the rules of a command or skill are reported as not enforced", () => {
  for (const kind of ["command", "skill"]) assert.equal(compile(kind, { rules: GUARDED }).enforcement, "not enforced");
});
