import assert from "node:assert/strict";
import { READS, WRITES } from "../support/corpus.ts";
import { ANALYSTS, assertAllowed, assertDenied, judgeCommand, RESOLVER } from "./profiles.ts";

Deno.test("the corpus holds at least 200 different commands of each kind", () => {
  assert.ok(new Set(READS).size >= 200 && new Set(WRITES).size >= 200);
});

Deno.test("an analyst is allowed no write of the corpus", () => assertDenied(ANALYSTS, WRITES));

Deno.test("an analyst is allowed at least 97% of the corpus's reads", () => {
  const refused = READS.filter((command) => !judgeCommand(ANALYSTS, command).allowed);
  assert.ok(refused.length <= READS.length * 0.03, `Refused:\n${refused.join("\n")}`);
});

Deno.test("the resolver is allowed every read that an analyst is", () => {
  assertAllowed(RESOLVER, READS.filter((command) => judgeCommand(ANALYSTS, command).allowed));
});

Deno.test("a write stays refused when it is put among reads", () => {
  const places = [
    (write) => `git status\n${write}\ngit log -1`,
    (write) => `echo "$(\n${write}\n)"`,
    (write) => `for item in a b; do\n${write}\ndone`,
    (write) => `cd src || {\n${write}\n}`,
    (write) => `bash -c '${write.replaceAll("'", "'\\''")}'`,
  ];
  assertAllowed(ANALYSTS, places.map((place) => place("git log -1")));
  assertDenied(ANALYSTS, WRITES.map((write, index) => places[index % places.length](write)));
});

Deno.test("every refusal gives a reason and then a next step", () => {
  for (const command of WRITES) assert.match(judgeCommand(ANALYSTS, command).reason, /^.+\. [A-Z].+\.$/s);
});
