import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../src/platform/files.ts";
import { isSupervised, runFile } from "../../src/runs/run_store.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually, needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { openRedShop, YOLO_PROJECT } from "../support/yolo_shop.ts";

Deno.test(
  "SIGKILL at each step of a round loses and ships nothing",
  needsRuntime("builtin", "gh", "bwrap"),
  async () => {
    await using shop = await openRedShop("builtin");
    const { box, checkout, pull, steps, task: { branch, worktree_path: worktree } } = shop;
    const [red, usual] = [pull.headSha, structuredClone(steps)];
    const runId = () => shop.record(branch).yolo_round.runs.at(-1);
    const fileOf = (name) => JSON.parse(readText(runFile(box.host(), runId(), name)) ?? "{}");
    let isThere = false;
    const hang = () => (isThere = true, { hang: true });
    const pushing = join(box.root, "pushing");
    const kills = {
      implement: () => steps.implement[1] = hang,
      verify: () => box.writeProject(checkout, { ...YOLO_PROJECT, verify_command: "sleep 100" }),
      commit: () => steps.commit[0] = hang,
      push: () => {
        const script = `#!/bin/sh\ntouch '${pushing}'; while [ -e '${pushing}' ]; do sleep 0.1; done; exit 1\n`;
        box.write(join(checkout.remote, "hooks/pre-receive"), script, 0o755);
      },
    };
    await box.pabloOk(["task:yolo", "off", branch]);
    await box.pabloOk(["task:state", "ci-red", branch]);
    await box.pabloOk(["task:plan", "--wait", branch]);
    assert.deepEqual(shop.launched(), ["ci-analyst"]);

    for (const [step, arrange] of Object.entries(kills)) {
      isThere = false;
      Object.assign(steps, structuredClone(usual));
      box.writeProject(checkout, YOLO_PROJECT);
      arrange();
      assert.match(await box.pabloOk(["task:yolo", "on", branch]), /A round is under way/);
      await eventually(
        step,
        () =>
          step === "verify"
            ? readText(fileOf("run.json").log).includes("Running verify")
            : isThere || readText(pushing) === "",
      );
      Deno.kill(fileOf("lock").pid, "SIGKILL");
      await eventually("its death", () => !isSupervised(box.host(), runId()));
      if (step === "push") Deno.removeSync(pushing);

      await box.pabloOk(["system:poll"]);
      assert.match(await box.pabloOk(["task:list"]), /yolo stopped: Its supervisor died/, step);
      assert.deepEqual([pull.headSha, readText(join(worktree, "hat.txt"))], [red, "hat\n"], step);
      await box.succeed(["sh", "-c", shop.events().findLast(({ type }) => type === "yolo_round").undo]);
      assert.equal(readText(join(worktree, "hat.txt")), null, step);
    }
    assert.match(await box.pabloOk(["task:history", branch]), /yolo round 1 stopped.*1 file changed.*undo: git/);
  },
);

Deno.test("task:start sets the task's own choice, also on a task that it reuses", needs("gh"), async () => {
  await using shop = await openShop({ project: YOLO_PROJECT });
  const issue = String(shop.repository.openIssue().number);
  const choiceAfter = async (...flags) => shop.record((await shop.start(issue, "--no-analyst", ...flags)).branch).yolo;
  assert.deepEqual([await choiceAfter("--yolo"), await choiceAfter(), await choiceAfter("--no-yolo")], [
    true,
    true,
    false,
  ]);
});
