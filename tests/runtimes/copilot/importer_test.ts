import * as fc from "fast-check";
import assert from "node:assert/strict";
import { importer } from "../../../src/runtimes/copilot/importer.ts";
import { rulesOf } from "../sources.ts";
import { compile } from "./compile.ts";

const AGENT = ".github/agents/a.agent.md";

function read(fields, path = AGENT) {
  const { kind, folder, suffix } = importer.places.find(({ folder, suffix }) =>
    path.startsWith(`${folder}/`) && path.endsWith(suffix)
  );
  return { kind, ...importer.read({ kind, path, stem: path.slice(folder.length + 1, -suffix.length), fields }) };
}

function assertComesBack(given, path = AGENT) {
  const fields = { description: "Looks.", ...given };
  const { kind, name, rules, own, argumentHint = null } = read(fields, path);
  const isUsual = [AGENT, ".github/skills/a/SKILL.md"].includes(path);
  const back = compile(kind, { name: name.toLowerCase(), rules, own, argumentHint, file: isUsual ? null : path });
  assert.deepEqual([back.files.map((file) => file.path), back.fields], [[path], fields]);
}

const SPELLINGS = [
  [["edit", "editFiles", "edit/editFiles", "edit/createFile", "Write", "MultiEdit"], ["ask edit"]],
  [["execute", "shell", "Bash", "runCommands", "execute/runInTerminal", "runCommands/runInTerminal"], ["ask shell"]],
  [["read", "view", "read/readFile"], ["allow read"]],
  [["search"], ["allow grep", "allow glob"]],
  [["codebase", "search/codebase"], ["allow read", "allow grep", "allow glob"]],
  [["web"], ["ask webfetch", "ask websearch"]],
  [["fetch", "web/fetch"], ["ask webfetch"]],
  [["agent", "runSubagent", "agent/runSubagent", "Task"], ["allow subagent"]],
  [["github/get_issue"], ["ask mcp github/get_issue"]],
  [["microsoft.docs.mcp/*"], ["ask mcp microsoft.docs.mcp/*"]],
  [["terminalLastCommand", "read/terminalLastCommand", "execute/getTerminalOutput", "read_bash"], []],
  [["runTasks", "runTests", "new", "vscode", "vscode/runCommand", "ms-python.python/installPythonPackage"], []],
];

Deno.test("each spelling of a tool grants its own action, and one that only reads or is unknown grants none", () => {
  for (const [names, lines] of SPELLINGS) {
    for (const name of names) assert.deepEqual(read({ tools: [name] }).rules, rulesOf(...lines), name);
  }
});

Deno.test("no list and * mean no limits, and an empty list means no tools", () => {
  assert.deepEqual([{}, { tools: ["*"] }, { tools: "*" }].map((fields) => read(fields).rules), [null, null, null]);
  assert.deepEqual([[], ""].map((tools) => read({ tools }).rules), [[], []]);
  assert.deepEqual(read({ tools: "read, edit" }).rules, rulesOf("allow read", "ask edit"));
});

Deno.test("tools that are no list are refused rather than read as no limits", () => {
  for (const tools of [null, { edit: false }, [1], false]) assert.throws(() => read({ tools }), /"tools" is neither/);
});

Deno.test("the block holds only what the portable keys would not bring back", () => {
  assert.deepEqual(read({ name: "a", description: "Looks.", tools: ["read", "search"] }).own, {});
});

Deno.test("an agent comes back with all its keys, from each of its places", () => {
  const fields = {
    "name": "The Planner",
    "model": ["Claude Sonnet 4.5", "GPT-5"],
    "tools": ["codebase", "agent"],
    "agents": ["QA"],
    "argument-hint": "A goal",
    "handoffs": [{ label: "Build", agent: "builder", send: false }],
    "mcp-servers": { docs: { type: "local", command: "docs", tools: ["*"] } },
    "hooks": { preToolUse: [{ type: "command", bash: "./log" }] },
  };
  for (const path of [AGENT, ".github/agents/team/A.md", ".github/chatmodes/a.chatmode.md"]) {
    assertComesBack(fields, path);
  }
  assertComesBack({}, ".github/agents/Plan.agent.md");
});

Deno.test("a prompt file is a command that comes back unchanged, and its ask mode cannot edit", () => {
  const path = ".github/prompts/a.prompt.md";
  for (const fields of [{}, { mode: "ask" }, { "agent": "agent", "tools": ["edit"], "argument-hint": "A file" }]) {
    assertComesBack(fields, path);
  }
  assert.deepEqual(read({ agent: "ask" }, path).rules, rulesOf("allow read", "allow grep", "allow glob"));
});

Deno.test("a skill's pre-approvals stay in its block", () => {
  const fields = { "name": "a", "allowed-tools": "Bash", "license": "MIT" };
  assert.equal(read(fields, ".agents/skills/a/SKILL.md").rules, null);
  for (const folder of [".github", ".agents"]) assertComesBack(fields, `${folder}/skills/a/SKILL.md`);
});

Deno.test("any list of tools compiles back to itself", () => {
  const names = [...SPELLINGS.flatMap(([names]) => names), "*", "*/*", "edit/*", "db/bash", "db/*", "a/b/c", " "];
  const lists = fc.array(fc.constantFrom(...names), { maxLength: 5 });
  fc.assert(
    fc.property(
      fc.oneof(lists, lists.map((list) => list.join(", "))),
      (tools) => assertComesBack({ name: "a", tools }),
    ),
    { seed: 1, numRuns: 500 },
  );
});
