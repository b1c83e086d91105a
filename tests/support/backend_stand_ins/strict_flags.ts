import assert from "node:assert/strict";
import { parseArgs } from "node:util";

/** Parses `args`, which must hold every `required` flag and `--json`, and no flag that is not listed. */
export function strictFlags(args, { required = [], optional = [], switches = [] }) {
  const options = Object.fromEntries([
    ...[...required, ...optional].map((name) => [name, { type: "string" }]),
    ...[...switches, "json"].map((name) => [name, { type: "boolean" }]),
  ]);
  const { values } = parseArgs({ args, options });
  for (const name of [...required, "json"]) assert.ok(values[name], `--${name} is missing`);
  return values;
}

/** What a desktop app hands to its children: the user's login environment, and none of PABLO's variables. */
export function loginEnvironment(box) {
  return Object.fromEntries(Object.entries(box.env).filter(([name]) => !name.startsWith("PABLO_")));
}
