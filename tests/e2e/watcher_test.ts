import assert from "node:assert/strict";
import { pathExists } from "../../src/platform/files.ts";
import { wakeWatcher } from "../../src/platform/wake_watcher.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually, PABLO } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

Deno.test(
  "with only watchers running, a task goes from red CI to its merge",
  needsRuntime("builtin", "gh"),
  async () => {
    await using shop = await openShop({
      program: "builtin",
      config: { ci: { grace_seconds: 2 }, testing: { enabled: false } },
    });
    const { box, model, github, repository } = shop;
    const task = await shop.start("Keep the hat");
    const cwd = task.worktree_path;
    const reaches = (state) => eventually(state, () => shop.record(task.branch).state === state);
    await box.pabloOk(["task:plan", "--wait"], { cwd });
    // With fresh stamps no scheduled job is due, so every move below is the watcher's.
    const stamp = JSON.stringify({ ran_at: Date.now() / 1000 });
    for (const job of ["poll", "sync", "main"]) box.write(box.data(`stamps/shop.${job}`), stamp);
    await using first = box.spawn([PABLO, "system:dispatch", "--watch"]);
    await eventually("the watcher", () => pathExists(box.data("stamps/watch.health")));
    await using second = box.spawn([PABLO, "system:dispatch", "--watch"]);

    await shop.push(task);
    const pull = repository.openPullRequest(task.branch, { draft: true });
    pull.check("unit", "FAILURE", { log: "Error: no hat" });
    await box.pabloOk(["task:state", "draft"], { cwd });
    await reaches("ci-red");
    await box.pabloOk(["task:plan", "--wait"], { cwd });
    assert.match(model.requests.at(-1).prompt, /Error: no hat/);
    assert.match(await box.pabloOk(["task:list"]), /watching for changes/);

    first.kill("SIGKILL");
    await shop.push(task);
    pull.check("unit", "SUCCESS");
    await box.pabloOk(["task:state", "draft"], { cwd });
    await reaches("waiting-review");
    pull.review("reviewer", "APPROVED");
    await reaches("approved");
    pull.merge();
    wakeWatcher(box.host());
    await eventually("the close", () => !pathExists(box.data(`state/shop/${task.branch}.json`)));

    assert.equal(pathExists(cwd), false);
    assert.deepEqual(shop.launched(), ["task-analyst", "ci-analyst"]);
    assert.deepEqual(github.writes.map(({ action }) => action), ["ready"]);
    assert.equal(Deno.readTextFileSync(box.data("stamps/shop.poll")), stamp);
    second.kill("SIGINT");
    const [ended] = await Promise.all([second.output(), first.output()]);
    assert.equal(ended.code, 130);
    assert.match(new TextDecoder().decode(ended.stdout), /→ waiting-review[^]*→ approved/);
    assert.match((await box.pablo(["task:list"])).stderr, /The watcher has stopped/);
  },
);
