import assert from "node:assert/strict";
import * as fc from "fast-check";
import { READS, WRITES } from "../support/corpus.ts";
import { mutationsOf } from "./mutations.ts";
import { ANALYSTS, assertAllowed, judgeCommand, RESOLVER } from "./profiles.ts";

function assertJudged(command) {
  const { reason } = judgeCommand(RESOLVER, command);
  assert.doesNotMatch(reason, /could not judge this call/);
  assert.ok(reason.length < 1500);
}

Deno.test("any text gets a verdict", async () => {
  await fc.assert(fc.property(fc.string({ unit: "binary", maxLength: 200 }), assertJudged), { seed: 1, numRuns: 1000 });
});

Deno.test("any damaged command gets a verdict", async () => {
  await fc.assert(fc.property(mutationsOf([...READS, ...WRITES]), assertJudged), { seed: 2, numRuns: 3000 });
});

Deno.test("a command over 64 KiB is denied", () => {
  assertAllowed(ANALYSTS, [`echo '${"a".repeat(65_536 - 7)}'`]);
  for (const text of ["a".repeat(65_536 - 6), "é".repeat(40_000)]) {
    assert.match(judgeCommand(ANALYSTS, `echo '${text}'`).reason, /over 64 KiB/);
  }
});

Deno.test("a command nested over 32 deep is denied", () => {
  for (
    const [open, close] of [['echo "$(', ')"'], ["( ", " )"], ["{ ", "; }"], ["if true; then ", "; fi"], ["env ", ""]]
  ) {
    const nest = (depth) => `${open.repeat(depth)}ls${close.repeat(depth)}`;
    assertAllowed(ANALYSTS, [nest(32)]);
    assert.match(judgeCommand(ANALYSTS, nest(33)).reason, /nested over 32 deep/);
    assert.equal(judgeCommand(ANALYSTS, nest(3000)).allowed, false);
  }
});

Deno.test("a short command that multiplies its work is denied", () => {
  const commands = [
    `echo ${"{a,b}".repeat(40)}`,
    "echo {1..999999999}",
    `${"for n in 1 2 3 4 5 6 7 8 9; do ".repeat(12)}ls${"; done".repeat(12)}`,
    `x=aaaaaaaa; ${"x=$x$x; ".repeat(60)}`,
    Array.from({ length: 60 }, (_, n) => `ls && v${n}=1`).join("; "),
  ];
  for (const command of commands) assert.match(judgeCommand(ANALYSTS, command).reason, /expands to more than/);
});
