import assert from "node:assert/strict";
import { loadAgentSet } from "../../src/compiler/load_agent_set.ts";
import { missingSections } from "../../src/domain/plan_sections.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a plan lacks the sections that its template asks for, but never an optional one", async () => {
  await using box = new Sandbox();
  const { prompt } = (await loadAgentSet(box.host())).agents.find(({ name }) => name === "task-analyst");
  const start = "# 45: Prices\n## Summary\nText\n### 2. TECHNICAL ANALYSIS\nText\n";
  assert.deepEqual(missingSections(prompt, `${start}**Action plan**\r\n1. Do it.\n`), []);
  assert.deepEqual(missingSections(prompt, `${start}The action plan follows`), ["Action plan"]);
  assert.deepEqual(missingSections(prompt, `${start}## Action plan\n\n`), ["Action plan"]);
  assert.deepEqual(missingSections("Say anything.", "Anything."), []);
});
