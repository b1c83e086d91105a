import assert from "node:assert/strict";
import { updateMain } from "../../src/sync/update_main.ts";
import { openScene } from "../support/sync_scene.ts";

async function resultAfter(scene, script, options = { dryRun: false }) {
  await scene.inCheckout(script);
  return (await updateMain(await scene.context(), options)).result;
}

Deno.test("the primary checkout is fast-forwarded only when nothing of the user's is in the way", async () => {
  await using scene = await openScene();
  const old = await scene.tip("main");
  await scene.onRemote("main", "save .env example");
  assert.equal(await resultAfter(scene, "git bisect start"), "busy");
  assert.equal(await resultAfter(scene, "git bisect reset; touch notes.txt"), "dirty");
  assert.equal(await resultAfter(scene, "save notes.txt"), "ahead");
  assert.equal(await resultAfter(scene, "git reset -q --hard HEAD~; git switch -qc other"), "other-branch");
  assert.equal(await resultAfter(scene, "git switch -q main; echo secret >.env"), "dirty");
  assert.equal(await resultAfter(scene, "rm .env", { dryRun: true }), "would-update");
  assert.equal(await scene.tip("main"), old);
  assert.equal(await resultAfter(scene, ""), "updated");
  assert.equal(await scene.tip("HEAD"), await scene.remoteTip("main"));
  assert.equal(await resultAfter(scene, ""), "up-to-date");
  await assert.rejects(resultAfter(scene, "git -C ../remote.git branch -m main trunk"), /has no branch "main"/);
  assert.equal(await resultAfter(scene, "rm -rf .git"), "missing");
});

Deno.test("switch_branch leaves a branch only when it is pushed and the primary branch is free", async () => {
  await using scene = await openScene({ project: { main_update: { switch_branch: true } } });
  await scene.onRemote("main", "save news.txt");
  assert.equal(await resultAfter(scene, "git switch -qc other; save other.txt"), "ahead");
  assert.equal(await resultAfter(scene, "publish; git worktree add -q ../held main"), "checked-out-elsewhere");
  assert.equal(await resultAfter(scene, "git worktree remove ../held; git branch -qD main"), "updated");
  assert.equal(
    await scene.inCheckout("git status --porcelain --branch; cat news.txt"),
    "## main...origin/main\nnews.txt",
  );
});
