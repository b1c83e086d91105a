import assert from "node:assert/strict";
import { readRun, runFile } from "../../src/runs/run_store.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a failed run that was stored without a cause gets one from its error", async () => {
  await using box = new Sandbox();
  const host = box.host();
  const run = { run_id: "1", project: "shop", branch: "b", worktree: "/w/fix-network", agent: "ci-analyst" };
  const causeOf = (fields) => {
    const stored = { ...run, status: "failed", created_at: "2026-03-02T09:00:00Z", ...fields };
    box.write(runFile(host, "1", "run.json"), JSON.stringify(stored));
    return readRun(host, "1").cause;
  };
  assert.equal(causeOf({ error: "API Error: 429" }), "temporary");
  assert.equal(causeOf({ error: '"/w/fix-network" is missing' }), null);
  assert.equal(causeOf({ error: "API Error: 429", cause: null }), null);
});
