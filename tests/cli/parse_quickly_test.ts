import assert from "node:assert/strict";
import * as fc from "fast-check";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { optionsOf } from "../../src/cli/option_values.ts";
import { parseFully } from "../../src/cli/parse_fully.ts";
import { parseQuickly } from "../../src/cli/parse_quickly.ts";
import { createTerminal } from "../../src/cli/terminal.ts";

const SILENT = { ...createTerminal({}), write() {}, note() {} };
const ODD_WORDS = [
  "",
  "-",
  "--",
  "-5",
  "-V",
  "--version",
  "-h",
  "help",
  "a b",
  "a,b",
  "x=y",
  "--nope",
  "-yy",
  "line\n2",
];

/** Mostly the command's own options and choices, so that many lines are correct and many are only just wrong. */
function linesFor(spec) {
  const value = ({ choices = ["shop"] }) =>
    fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...choices, choices.join()) }, fc.constantFrom(...ODD_WORDS));
  const options = optionsOf(spec).flatMap((option) =>
    option.flags.match(/(?<![\w<-])--?[\w-]+/g).map((flag) =>
      value(option).chain((given) => fc.constantFrom([flag], [flag, given], [`${flag}=${given}`]))
    )
  );
  const operands = [...spec.arguments ?? [], {}].map((argument) => value(argument).map((word) => [word]));
  const parts = fc.array(fc.oneof(...options, ...operands), { maxLength: 4 });
  return fc.tuple(fc.constantFrom(spec.name, ...spec.aliases ?? []), parts)
    .map(([name, words]) => [...name.split(" "), ...words.flat()]);
}

Deno.test("whatever the quick parser accepts, commander reads the same way", async () => {
  let accepted = 0;
  const lines = fc.oneof(...COMMAND_GROUPS.flatMap(({ commands }) => commands).map(linesFor));
  const property = fc.property(lines, (args) => {
    const quick = parseQuickly(args);
    if (quick === null) return;
    accepted++;
    assert.deepEqual(quick, parseFully(SILENT, args));
  });
  await fc.assert(property, { seed: 1, numRuns: 4000 });
  assert.ok(accepted > 800, `Only ${accepted} lines were compared`);
});

Deno.test("the commands that run most often need no commander", () => {
  const { spec, values } = parseQuickly(["policy:check", "ci-analyst", "--format=json", "--", "git push -f"]);
  assert.equal(spec.name, "policy:check");
  assert.deepEqual(Object.fromEntries(values), { agent: "ci-analyst", format: "json", command: ["git push -f"] });
  assert.equal(parseQuickly(["system:dispatch"]).spec.name, "system:dispatch");
  assert.equal(parseQuickly(["task:list", "--json"]).values.get("json"), true);
});
