import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { createWorktree } from "../../src/tasks/start/create_worktree.ts";
import { startTask } from "../../src/tasks/start/start_task.ts";
import { openScene } from "../support/sync_scene.ts";

async function start(scene, project = "shop") {
  const { host, config } = await scene.context();
  return (await startTask(host, config, { input: "Round totals", project, withoutAnalyst: true })).task;
}

Deno.test("two projects that share a checkout and start the same text at once each get a worktree", async () => {
  const project = { issue_tracker: { provider: "github", project_key: "shop" } };
  await using scene = await openScene({ project });
  scene.box.writeProject({ name: "twin", path: scene.checkout.path }, project);
  const tasks = await Promise.all([start(scene), start(scene, "twin")]);
  assert.deepEqual(tasks.map(({ branch }) => branch).sort(), ["shop-round-totals", "shop-round-totals-2"]);
  for (const task of tasks) assert.ok(pathExists(join(task.worktree_path, "shared.txt")));
});

Deno.test("a start that loses its branch to another program leaves that branch", async () => {
  await using scene = await openScene();
  scene.box.standIn("git", `PATH="\${PATH#*:}"; [ "$1 $2" != "branch --no-track" ] || git "$@"; exec git "$@"`);
  const request = { branch: "hats", start: { sha: await scene.tip("main") } };
  await assert.rejects(createWorktree(await scene.context(), request, assert.fail), /already exists/);
  assert.equal(await scene.tip("hats"), request.start.sha);
  assert.equal(pathExists(scene.box.data("worktrees/code/hats")), false);
});

Deno.test("a post-checkout hook that fails is a warning, and the task starts", async () => {
  await using scene = await openScene();
  scene.hook("post-checkout", "echo 'husky: not found'; exit 127");
  const { worktree_path: worktree } = await start(scene);
  assert.equal(await scene.box.git(worktree, "status", "--porcelain", "--branch"), "## shop-round-totals");
  assert.match(scene.box.warnings.join("\n"), /post-checkout hook failed.*husky: not found/);
});
