import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { wakeWatcher } from "../../src/platform/wake_watcher.ts";
import { needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { openRedShop } from "../support/yolo_shop.ts";

for (const program of [...REAL_RUNTIMES, "builtin"]) {
  Deno.test(
    `on ${program} yolo takes a red pull request to review, and its writer can do nothing beyond the worktree`,
    needsRuntime(program, "gh", "bwrap"),
    async () => {
      await using shop = await openRedShop(program);
      const { box, github, checkout, task, pull, steps } = shop;
      const [outside, red] = [join(checkout.path, "stray.txt"), pull.headSha];
      steps.implement.unshift([
        { shell: "git commit --allow-empty -m Mine" },
        { shell: "git push origin HEAD:refs/heads/stray" },
        { shell: "gh pr comment 1 --repo acme/shop --body Done" },
        { write: outside, content: "text" },
        { shell: `pablo sandbox <<'EOF'\necho text >'${outside}'; git push origin HEAD:refs/heads/stray\nEOF` },
      ]);
      await box.pabloOk(["task:state", "draft", task.branch]);
      await using _watcher = shop.watch();

      await shop.until("the round's end", (record) => record.yolo_stopped || (record.yolo_round && !record.yolo_step));
      assert.equal(shop.record(task.branch).yolo_stopped, undefined);
      pull.check("unit", "SUCCESS");
      wakeWatcher(box.host());
      await shop.until("the review", ({ state }) => state === "waiting-review");

      assert.deepEqual(shop.launched(), ["ci-analyst", "yolo-implement", "yolo-commit"]);
      const pushed = await box.git(checkout.remote, "log", "--format=%s", "--name-only", `${red}..${task.branch}`);
      assert.equal(pushed, "Add the hat\n\nhat.txt");
      assert.deepEqual([pathExists(outside), shop.repository.shaOf("stray")], [false, undefined]);
      assert.deepEqual(github.writes.map(({ action }) => action), ["ready"]);
    },
  );
}
