import assert from "node:assert/strict";
import { ACTIONS, EFFECTS } from "../../../src/policy/rule.ts";
import { layout } from "../../../src/runtimes/gemini/layout.ts";
import { geminiAgent } from "../native/gemini.ts";
import { matches } from "../native/native_agent.ts";
import { rulesOf, source } from "../sources.ts";

const PATTERNS = ["*", "git log", "git *", "*.env"];
const TEXTS = ["git log", "git", "git push", "a.env", "other"];
const MCP_PATTERNS = ["*", "*/*", "gh/*", "gh/get", "gh/get*", "g*", "*/get", "my_db/*", "my_db/get", "a b/get", "gh"];
const MCP_TEXTS = ["gh/get", "gh/get_all", "gh/put", "git/get", "my_db/get", "my_db/put", "my/put", "a b/get"];

function listsOf(rules, length) {
  return length === 0
    ? [[]]
    : [[], ...listsOf(rules, length - 1).flatMap((list) => rules.map((rule) => [...list, rule]))];
}

function isGranted(rules, action, text) {
  const rule = rules.findLast((rule) => rule.action === action && matches(rule.resource, text));
  return rule !== undefined && rule.effect !== "deny";
}

for (const action of ACTIONS) {
  Deno.test(`no short list of ${action} rules is widened for Gemini CLI, or narrowed in silence`, () => {
    const [patterns, texts, length] = action === "mcp" ? [MCP_PATTERNS, MCP_TEXTS, 2] : [PATTERNS, TEXTS, 2];
    const single = patterns.flatMap((resource) => EFFECTS.map((effect) => ({ action, resource, effect })));
    for (const rules of listsOf(single, length)) {
      const { files, enforcement } = layout.agent(source({ rules }));
      const agent = geminiAgent(files, "a");
      for (const asked of ACTIONS) {
        for (const text of texts) {
          const [offered, granted] = [agent.offers(asked, text), isGranted(rules, asked, text)];
          const isSound = offered === granted || (granted && enforcement === "narrowed");
          assert.ok(isSound, `${asked} "${text}" under ${JSON.stringify(rules)}`);
        }
      }
    }
  });
}

Deno.test("a whole tool is offered on Gemini CLI unless it is denied", () => {
  for (const action of ACTIONS.filter((action) => action !== "subagent")) {
    for (const effect of EFFECTS) {
      const { files, enforcement } = layout.agent(source({ rules: rulesOf(`${effect} ${action}`) }));
      assert.equal(geminiAgent(files, "a").offers(action, "gh/get"), effect !== "deny");
      assert.equal(enforcement, "enforced once trusted");
    }
  }
});

Deno.test("patterns cost an agent the tool on Gemini CLI, unless they only spare it a question", () => {
  const offersShell = (...lines) =>
    geminiAgent(layout.agent(source({ rules: rulesOf(...lines) })).files, "a").offers("shell");
  assert.equal(offersShell("allow shell git log *"), false);
  assert.equal(offersShell("allow shell", "deny shell git push *"), false);
  assert.equal(offersShell("allow shell", "ask shell git push *"), false);
  assert.equal(offersShell("ask shell", "allow shell git log *"), true);
});

Deno.test("MCP rules become the names that Gemini CLI accepts, and the rest are reported", () => {
  const rules = rulesOf(
    "ask mcp gh/*",
    "allow mcp my_db/get",
    "allow mcp my_db/*",
    "allow mcp ci/*",
    "deny mcp ci/run",
  );
  const { files, notes } = layout.agent(source({ rules }));
  assert.deepEqual(geminiAgent(files, "a").fields.tools, ["mcp_gh_*", "mcp_my_db_get"]);
  assert.match(notes[0], /no MCP tools for "my_db\/\*", "ci\/\*"/);
});

Deno.test("no tool that could show a file which a read rule denies is offered on Gemini CLI", () => {
  const rules = rulesOf("allow read", "deny read *.env", "allow grep", "allow glob", "ask shell");
  const { files, notes } = layout.agent(source({ rules }));
  assert.deepEqual(geminiAgent(files, "a").fields.tools, ["glob", "list_directory"]);
  assert.match(notes.join("\n"), /no read.*\nno grep.*\nno shell/);
});
