import assert from "node:assert/strict";
import { settingsFor } from "../../src/install/choices.ts";

const FIRST = { isFirst: true, foundRuntimes: [], foundBackends: [] };
const LATER = { ...FIRST, isFirst: false, runtime: "opencode", foundRuntimes: ["copilot"], foundBackends: ["orca"] };

Deno.test("a first installation takes the first runtime found, with a backend that can run it", () => {
  const situation = { ...FIRST, foundRuntimes: ["claude-code", "copilot"], foundBackends: ["openchamber"] };
  assert.deepEqual(settingsFor(situation, {}), {
    "agent_runtime": "claude-code",
    "default_model": "sonnet",
    "sync.interval_minutes": 720,
    "ci.ignore_checks": ["approval"],
  });
  assert.equal(settingsFor(situation, { runtime: "opencode" }).agent_backend, "openchamber");
});

Deno.test("a later installation changes only what it is told to, and the model with the runtime", () => {
  assert.deepEqual(settingsFor(LATER, {}), {});
  assert.deepEqual(settingsFor(LATER, { runtime: "opencode", port: 9000, completion: false }), {
    agent_runtime: "opencode",
    dashboard_port: 9000,
    shell_completion: false,
  });
  assert.equal(settingsFor(LATER, { runtime: "copilot" }).default_model, "claude-sonnet-5.5");
});

Deno.test("a backend or a model that the runtime cannot work with is refused", () => {
  assert.throws(() => settingsFor({ ...LATER, backend: "openchamber" }, { runtime: "copilot" }), /only with OpenCode/);
  assert.throws(() => settingsFor(LATER, { model: "sonnet" }), /Cannot use the model "sonnet"/);
});
