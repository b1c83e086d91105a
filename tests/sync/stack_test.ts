import assert from "node:assert/strict";
import { openStack } from "../support/sync_scene.ts";

Deno.test("a stacked branch follows its parent through an amend and a squash, with only its own commits", async () => {
  await using scene = await openStack();
  await scene.onRemote("main", "save news.txt");
  assert.equal((await scene.sync("up-to-date")).target, "origin/parent");

  await scene.onRemote("parent", "echo reworked >parent.txt; git commit -qa --amend -m Reworked");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects("origin/parent..work"), ["Save mine.txt"]);

  await scene.onRemote(
    "main",
    "git merge -q --squash origin/parent; git commit -qm Squashed; git push -q origin :parent",
  );
  await scene.inCheckout("git branch -qD parent");
  assert.equal((await scene.sync("synced")).target, "origin/main");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt"]);
  assert.equal(scene.task().base_branch, "main");
});

Deno.test("a parent's commits stay in the branch while they are unpushed, or were never merged", async () => {
  await using scene = await openStack();
  await scene.inWorktree("git switch -q parent; save unpushed.txt; git switch -q work; git rebase -q parent");
  await scene.inWorktree("git push -qf origin work");
  scene.amendTask({ base_sha: await scene.tip("parent") });
  await scene.onRemote("parent", "save theirs.txt");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects("origin/parent..work"), ["Save unpushed.txt", "Save mine.txt"]);

  await scene.onRemote("main", "save news.txt; git push -q origin :parent");
  await scene.inCheckout("git branch -qD parent");
  await scene.sync("synced");
  assert.equal((await scene.subjects()).length, 5);
});
