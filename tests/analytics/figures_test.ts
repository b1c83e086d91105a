import assert from "node:assert/strict";
import { formatCost, formatCount, formatDuration } from "../../src/analytics/figures.ts";

Deno.test("a duration shows its two largest units", () => {
  assert.deepEqual(
    [null, -1, 0, 59.6, 200, 3605, 7500, 356_400].map(formatDuration),
    ["-", "-", "0s", "1m", "3m 20s", "1h", "2h 5m", "4d 3h"],
  );
});

Deno.test("a count moves to the next unit as soon as it would round to a thousand", () => {
  assert.deepEqual([0, 999, 1000, 12_340, 999_960, 2.5e9].map(formatCount), ["0", "999", "1k", "12.3k", "1M", "2.5B"]);
});

Deno.test("a small or unreported cost is not shown as free", () => {
  assert.deepEqual([null, 0, 0.0031, 12.5].map(formatCost), ["-", "$0.00", "$0.0031", "$12.50"]);
});
