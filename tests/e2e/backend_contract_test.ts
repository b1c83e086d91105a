import assert from "node:assert/strict";
import { join } from "node:path";
import { AWKWARD_PROMPT, openBench } from "../support/agent_bench.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually } from "../support/sandbox.ts";

const ONE_OF_EACH = [["headless", "claude"], ["orca", "claude"], ["openchamber", "opencode2"]];
const OTHER_PAIRS = [["orca", "copilot"], ["orca", "codex"], ["orca", "opencode2"], ["openchamber", "opencode1"]];

for (const [backend, program] of [...ONE_OF_EACH, ...OTHER_PAIRS]) {
  Deno.test(
    `${backend}, ${program}: the prompt arrives whole, nothing is written, and the plan comes back`,
    needsRuntime(program),
    async () => {
      await using bench = await openBench({ backend, program });
      const { box, model } = bench;
      model.script = [[{ shell: "git rev-parse --show-toplevel" }, { shell: "git log > made" }], { answer: "计划。" }];
      const task = await bench.start(AWKWARD_PROMPT);
      const { status, plan, code, run, log } = await bench.finish(task);
      assert.deepEqual([status, plan, code, run.backend], ["succeeded", "计划。\n", 0, backend], log);

      const asked = model.requests.filter(({ tools }) => tools.length > 0);
      assert.equal(asked.length, 2);
      assert.ok(asked[0].prompt.includes(AWKWARD_PROMPT), asked[0].prompt);
      assert.match(asked[0].system, /task analyst/);
      assert.ok(task.worktree_path.includes("it's here") && asked[1].results[0].includes(task.worktree_path));
      assert.equal(await box.git(task.worktree_path, "status", "--porcelain"), "");

      assert.ok(run.handle && run.usage.input > 0 && run.usage.output > 0 && run.models.length === 1);
      assert.equal(run.cost > 0, program !== "copilot" && program !== "codex");
      assert.match(await box.pabloOk(["agent:logs", task.branch]), /计划。\ntask-analyst succeeded$/);
      const events = await box.succeed(["sh", "-c", "cat *"], { cwd: box.data("analytics/shop") });
      const finished = events.split("\n").map((line) => JSON.parse(line)).filter(({ type }) =>
        type === "agent_run_finished"
      );
      assert.deepEqual(finished.map((event) => [event.backend, event.input]), [[backend, run.usage.input]]);
      assert.equal(bench.fallbackLog(), "");
    },
  );
}

for (const [backend, program] of ONE_OF_EACH) {
  Deno.test(
    `${backend}: an error from the model fails the run, and is not tried again headless`,
    needsRuntime(program),
    async () => {
      await using bench = await openBench({ backend, program });
      bench.model.script = [{ httpError: 401, message: "The key has expired" }];
      const { status, plan, code, error, run } = await bench.finish(await bench.start());
      assert.deepEqual([status, plan, code, run.backend], ["failed", null, 1, backend]);
      assert.match(error, /The key has expired/);
      assert.equal(bench.fallbackLog(), "");
    },
  );

  Deno.test(
    `${backend}: a run is listed while it lasts, and shows as failed once its supervisor is killed`,
    needsRuntime(program),
    async () => {
      await using bench = await openBench({ backend, program });
      const { box, model } = bench;
      model.script = [{ hang: true }];
      const task = await bench.start();
      const run = await eventually(
        "a session",
        () => model.requests.length > 0 && bench.runs().find(({ handle }) => handle),
      );
      const { runs: [{ elapsed_s, ...listed }, ...others] } = await box.pabloJson(["agent:list", "--format=json"]);
      assert.deepEqual([listed, others, typeof elapsed_s], [
        {
          project: "shop",
          branch: task.branch,
          agent: "task-analyst",
          run_id: run.run_id,
          status: "running",
          ade: backend,
          runtime: run.runtime,
          handle: run.handle,
          started_at: run.started_at,
          resume_command: `pablo agent:resume --project shop --agent task-analyst ${task.branch}`,
        },
        [],
        "number",
      ]);
      if (backend === "openchamber") {
        const { code, stderr } = await box.pablo(["agent:stop", "--yes", task.branch]);
        assert.deepEqual([code, bench.runs()[0].status], [1, "running"]);
        assert.match(stderr, new RegExp(`Stop session ${run.handle} in OpenChamber`));
      }

      Deno.kill(bench.supervisorPid(run), "SIGKILL");
      const { status, error, code } = await bench.finish(task);
      assert.deepEqual([status, error, code], ["failed", "Its supervisor died", 1]);
      assert.match(await box.pabloOk(["agent:logs", task.branch]), /task-analyst failed: Its supervisor died$/);
      assert.equal(await box.pabloOk(["agent:list"]), "no queued or running agents");
      const record = JSON.parse(Deno.readTextFileSync(join(box.data("state/shop"), `${task.branch}.json`)));
      assert.equal(record.agent_launches["task-analyst"].status, "failed");
    },
  );
}
