import assert from "node:assert/strict";
import { openBench } from "../support/agent_bench.ts";
import { needsRuntime } from "../support/real_runtimes.ts";

Deno.test(
  "a prompt that OpenChamber did not dispatch runs headless, once, on the same model",
  needsRuntime("opencode2"),
  async () => {
    await using bench = await openBench({ backend: "openchamber", program: "opencode2" });
    bench.chamber.sendFault = "undispatched";
    const { status, run, log } = await bench.finish(await bench.start());
    assert.deepEqual([status, run.backend], ["succeeded", "headless"], log);
    assert.deepEqual(bench.model.requests.map(({ model }) => model), ["scripted"]);
    assert.notEqual(run.handle, bench.chamber.sessions[0].id);
    assert.match(bench.fallbackLog(), new RegExp(`task-analyst ${run.run_id}: OpenChamber did not dispatch`));
  },
);

Deno.test("with another runtime, the dispatcher refuses OpenChamber and a launch by hand goes headless", async () => {
  await using bench = await openBench({ backend: "openchamber" });
  const { code, stdout, stderr } = await bench.box.pablo(["system:dispatch"]);
  assert.equal(code, 1);
  assert.match(stdout + stderr, /works only with OpenCode/);
  const { status, run } = await bench.finish(await bench.start());
  assert.deepEqual([status, run.backend, bench.chamber.calls], ["succeeded", "headless", []]);
  assert.match(bench.fallbackLog(), /works only with OpenCode/);
});
