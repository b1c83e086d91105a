import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildInstructions } from "../../src/mcp/instructions.ts";
import { readUserRules, STANDING_RULES } from "../../src/mcp/rules.ts";
import { toolName, toolsOf } from "../../src/mcp/tools.ts";
import { TOOLSETS } from "../../src/mcp/toolset.ts";
import { Sandbox } from "../support/sandbox.ts";

const LIMIT = 2048;
const HEADING = "\n\nThe user's rules:\n";

const unit = fc.constantFrom("a", " ", "é", "漢", "🚀", "-", "$&");
const line = fc.oneof(
  { weight: 12, arbitrary: fc.string({ unit, minLength: 1, maxLength: 120, size: "max" }) },
  { weight: 1, arbitrary: fc.integer({ min: 200, max: 3000 }).map((length) => "x".repeat(length)) },
);

Deno.test("instructions keep their cap and their order, with as many whole rules as fit", async () => {
  const seen = new Set();
  const rulesOfAnyLength = fc.array(line, { maxLength: 40, size: "max" });
  const property = fc.property(fc.constantFrom(...TOOLSETS), rulesOfAnyLength, (toolset, rules) => {
    const text = buildInstructions(toolset, rules);
    const start = toolset === "channel" ? "run `pablo session-start`" : "call pablo_session_start";
    assert.ok(text.length <= LIMIT && text.isWellFormed());
    assert.ok(text.startsWith(`First, ${start}.`));

    const pointerAt = text.lastIndexOf("\n\n");
    assert.ok(text.endsWith(`${start} or read pablo://rules.`));
    const [fixed, included] = text.slice(0, pointerAt).split(HEADING);
    const places = [...STANDING_RULES, "\nHints:\n"].map((part) => fixed.indexOf(part));
    assert.ok(places.every((place, index) => place > (places[index - 1] ?? 0)));

    const kept = included?.split("\n") ?? [];
    assert.deepEqual(kept, rules.slice(0, kept.length));
    const next = rules[kept.length];
    if (next) assert.ok(text.length + (included ? 1 : HEADING.length) + next.length > LIMIT);
    seen.add(!next ? "all" : included ? "some" : "none");
  });
  await fc.assert(property, { seed: 10, numRuns: 400 });
  assert.equal(seen.size, 3);
});

Deno.test("a rule that fills the instructions exactly is kept, and one unit more drops it", () => {
  const room = LIMIT - buildInstructions("full", []).length - HEADING.length;
  assert.ok(room > 700);
  assert.equal(buildInstructions("full", ["x".repeat(room)]).length, LIMIT);
  assert.equal(buildInstructions("full", [`${"x".repeat(room - 1)}🚀`]), buildInstructions("full", []));
});

Deno.test("instructions name only the tools of their own toolset", () => {
  for (const toolset of TOOLSETS) {
    const offered = [...toolsOf(toolset).map(toolName), "pablo_task_x"];
    const named = buildInstructions(toolset, []).match(/pablo_\w+/g) ?? [];
    assert.deepEqual(named.filter((name) => !offered.includes(name)), [], toolset);
  }
});

Deno.test("rules.md reads the same however an editor saved it", async () => {
  await using box = new Sandbox();
  assert.deepEqual(readUserRules(box.host()), []);
  const text = "\uFEFF- Réponds en français  \r\n\r\n  - even in titles";
  const path = box.write(box.data("rules.md"), text);
  const expected = ["- Réponds en français", "  - even in titles"];
  assert.deepEqual(readUserRules(box.host()), expected);
  Deno.writeFileSync(path, new Uint8Array(Uint16Array.from(text, (character) => character.charCodeAt(0)).buffer));
  assert.deepEqual(readUserRules(box.host()), expected);
});
