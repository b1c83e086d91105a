import assert from "node:assert/strict";
import { reduceLog } from "../../../src/supervisor/context/reduce_log.ts";

const numbered = (count, text) => Array.from({ length: count }, (_, n) => `${text} ${n}`);

Deno.test("reduceLog keeps distinct errors and the ending, without times, colours or the clean-up", () => {
  const steps = numbered(30, "step");
  const lines = ["\x1b[31mFAIL\x1b[0m cart", "FAIL cart", ...steps, "Post job cleanup.", "Error: in the clean-up"];
  const expected = `Error lines:\nFAIL cart\n\nLast lines:\n${steps.slice(-20).join("\n")}`;
  for (const prefix of ["", "test\tRun\t"]) {
    assert.equal(
      reduceLog(lines.map((line) => `${prefix}\uFEFF2026-03-02T09:00:00.1234567Z ${line}`).join("\r\n")),
      expected,
    );
  }
});

Deno.test("reduceLog gives the last 60 lines of a log without an error line", () => {
  const lines = numbered(100, "step");
  assert.equal(reduceLog(lines.join("\n")), `Last lines:\n${lines.slice(-60).join("\n")}`);
});

Deno.test("reduceLog keeps the first error and the last line when there is no room for all", () => {
  const reduced = reduceLog(
    [...numbered(500, "Error:").map((line) => `${line} ${"🎩".repeat(300)}`), "exit 1"].join("\n"),
  );
  assert.ok(reduced.length <= 6000 && reduced.isWellFormed());
  assert.match(reduced, /^Error lines:\nError: 0 (🎩)+ \[truncated\]\n[^]*\nexit 1$/);
});
