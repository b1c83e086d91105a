import assert from "node:assert/strict";
import { expectedAtCursor } from "../../src/cli/completion.ts";

const SPECS = [
  {
    name: "task:state",
    aliases: ["state"],
    summary: "Set",
    arguments: [{ syntax: "<state>", choices: ["draft"] }, { syntax: "[branch...]", completes: "branch" }],
    options: [{ flags: "-p, --project <name>", completes: "project" }, { flags: "--force" }],
  },
  { name: "config validate", summary: "Check" },
  { name: "config render", summary: "Print" },
  { name: "internal:secret", summary: "Hidden", hidden: true },
];

function expected(line) {
  const found = expectedAtCursor(SPECS, line.split(" "));
  return found.candidates?.map(({ value }) => value) ?? found.prefix + found.lookUp;
}

Deno.test("commands, aliases and subcommands are offered, and hidden ones are not", () => {
  assert.deepEqual(expected(""), ["task:state", "state", "config"]);
  assert.deepEqual(expected("config "), ["validate", "render"]);
  assert.deepEqual(expected("nonsense "), []);
});

Deno.test("the argument at the cursor is found past options and their values", () => {
  assert.deepEqual(expected("state -p shop --force "), ["draft"]);
  assert.deepEqual(expected("task:state --project=shop draft "), "branch");
  assert.deepEqual(expected("task:state draft one two "), "branch");
  assert.deepEqual(expected("config render "), []);
});

Deno.test("flags and their values are offered, after a space or an equals sign", () => {
  assert.deepEqual(expected("state -"), ["--project", "--force", "--help"]);
  assert.deepEqual(expected("state --project "), "project");
  assert.deepEqual(expected("state --project=s"), "--project=project");
});
