// The ways in which Orca is slow. What follows from a refusal is in tests/e2e/backend_orca_test.ts.
import assert from "node:assert/strict";
import { TERMINALS } from "../../src/backends/orca/terminals.ts";
import { handOver } from "../../src/supervisor/hand_over.ts";
import { startOrca } from "../support/backend_stand_ins/orca.ts";
import { HURRIED_DEADLINES, HURRIED_TIMERS } from "../support/hurry.ts";
import { Sandbox } from "../support/sandbox.ts";

const runIn = (box) => ({ run_id: "run", agent: "task-analyst", runtime: "builtin", worktree: box.root });

Deno.test("a run is taken back from an Orca that never learns of the worktree", async () => {
  await using box = new Sandbox();
  const orca = startOrca(box);
  orca.noticesAfter = Infinity;
  assert.match(
    await handOver(box.host(HURRIED_DEADLINES), runIn(box), TERMINALS),
    /does not know the worktree after 15 s.*repo add/,
  );
  assert.deepEqual(orca.terminals, []);
});

Deno.test("a run is taken back from an Orca that never answers", async () => {
  await using box = new Sandbox();
  box.env.ORCA_CLI_COMMAND = box.standIn("slow", "exec sleep 600");
  assert.match(await handOver(box.host(HURRIED_TIMERS), runIn(box), TERMINALS), /timed out after 15 s/);
});

Deno.test("a run is taken back from a terminal that runs nothing", async () => {
  await using box = new Sandbox();
  assert.match(
    await handOver(box.host(HURRIED_DEADLINES), runIn(box), { open() {} }),
    /did not start the run within 30 s/,
  );
});
