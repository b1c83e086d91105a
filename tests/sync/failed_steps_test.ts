import assert from "node:assert/strict";
import { recoverRewrites } from "../../src/sync/recover_rewrites.ts";
import { undoSync } from "../../src/sync/undo_sync.ts";
import { updateMain } from "../../src/sync/update_main.ts";
import { limitFileSize, openScene, saveLarge } from "../support/sync_scene.ts";

const STATE = "git status --porcelain --branch --ignored; git rev-parse HEAD; cksum *.txt";

for (const strategy of ["rebase", "merge"]) {
  Deno.test(`a ${strategy} that runs out of room, or cannot sign, is an error and leaves nothing`, async () => {
    await using scene = await openScene({ project: { sync: { strategy } } });
    await scene.onRemote("main", `save a/new.txt; save added.local; ${saveLarge("shared.txt")}`);
    const before = await scene.inWorktree(STATE);
    const lift = limitFileSize(scene);
    assert.match((await scene.sync("error")).detail, /shared.txt/);
    assert.equal(await scene.inWorktree(STATE), before);
    lift();

    await scene.inWorktree("git config commit.gpgSign true; git config gpg.program false");
    assert.match((await scene.sync("error")).detail, /gpg failed to sign/);
    assert.equal(await scene.inWorktree(STATE), before);
    assert.deepEqual([scene.task().rewrite, await scene.trashRefs()], [undefined, []]);
  });
}

Deno.test("files that cannot be written back at once are restored later, around the user's edits", async () => {
  await using scene = await openScene({ main: `save notes.txt; ${saveLarge("large.txt")}` });
  await scene.onRemote("main", saveLarge("large.txt", 2));
  const [worktree, checkout] = [await scene.inWorktree(STATE), await scene.inCheckout(STATE)];
  const update = async () => await updateMain(await scene.context(), { dryRun: false });
  const lift = limitFileSize(scene);
  assert.match((await scene.sync("error")).detail, /not as it was yet/);
  await assert.rejects(update, /left half written/);
  assert.notEqual(await scene.inCheckout("cksum large.txt"), checkout.match(/.*large.txt/)[0]);
  assert.equal((await recoverRewrites(await scene.context())).length, 1);

  lift();
  await scene.inCheckout("mv ../work ../unmounted");
  await recoverRewrites(await scene.context());
  await scene.inCheckout("mv ../unmounted ../work");
  await scene.inWorktree("echo typed >>notes.txt");
  assert.deepEqual(await recoverRewrites(await scene.context()), []);
  assert.equal(await scene.inWorktree("git status --porcelain; git checkout -q notes.txt"), "M notes.txt");
  assert.equal(await scene.inWorktree(STATE), worktree);
  assert.equal((await update()).result, "updated");
  assert.equal(await scene.inCheckout("git status --porcelain"), "");
});

Deno.test("an undo and an update of the primary checkout that stop half way are put back", async () => {
  await using scene = await openScene({ main: saveLarge("large.txt") });
  await scene.onRemote("main", "save large.txt small; save news.txt");
  await scene.sync("synced");
  await updateMain(await scene.context(), { dryRun: false });
  await scene.onRemote("main", `git rm -q news.txt; save a/new.txt; ${saveLarge("shared.txt")}`);
  await scene.inCheckout("git fetch -q");
  const before = [await scene.inWorktree(STATE), await scene.inCheckout(STATE)];
  limitFileSize(scene);
  await assert.rejects(undoSync(await scene.context(), scene.task()), /No file is left half written/);
  await assert.rejects(updateMain(await scene.context(), { dryRun: false }), /No file is left half written/);
  assert.deepEqual([await scene.inWorktree(STATE), await scene.inCheckout(STATE)], before);
});

Deno.test("what the user stages after a stale lock has failed a sync is left alone", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  const lock = '"$(git rev-parse --git-path index.lock)"';
  await scene.inWorktree(`touch ${lock}`);
  assert.match((await scene.sync("error")).detail, /index.lock/);
  await scene.inWorktree(`rm ${lock}; git mv shared.txt moved.txt; git rm -q mine.txt`);
  const staged = await scene.inWorktree(STATE);
  assert.deepEqual(await recoverRewrites(await scene.context()), []);
  await scene.sync("dirty");
  assert.deepEqual([await scene.inWorktree(STATE), await scene.trashRefs()], [staged, []]);
});

Deno.test("a roll-back that keeps failing saves the worktree once, and a hook's reason is shown", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  const before = await scene.inWorktree(STATE);
  scene.hook("pre-push", 'echo "3 tests failed"; touch "$(git rev-parse --git-path index.lock)"; exit 1');
  assert.match((await scene.sync("error")).detail, /3 tests failed.*not as it was yet.*index.lock/);
  for (const _poll of [1, 2]) assert.equal((await recoverRewrites(await scene.context())).length, 1);
  assert.ok((await scene.trashRefs()).length <= 1);
  await scene.inWorktree('rm "$(git rev-parse --git-path index.lock)"');
  assert.deepEqual(await recoverRewrites(await scene.context()), []);
  assert.equal(await scene.inWorktree(STATE), before);
});
