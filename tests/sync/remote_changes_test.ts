import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectRepository } from "../../src/config/inspect_repository.ts";
import { validateConfig } from "../../src/config/validate_config.ts";
import { readLastSync } from "../../src/sync/sync_log.ts";
import { syncProject } from "../../src/sync/sync_project.ts";
import { updateMain } from "../../src/sync/update_main.ts";
import { closeTask } from "../../src/tasks/close/close_task.ts";
import { restoreTask } from "../../src/tasks/close/restore_task.ts";
import { precommitCheck } from "../../src/tasks/precommit_check.ts";
import { startTask } from "../../src/tasks/start/start_task.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs } from "../support/sandbox.ts";
import { openScene, openStack } from "../support/sync_scene.ts";

async function start(scene, input) {
  const { host, config } = await scene.context();
  return (await startTask(host, config, { input, withoutAnalyst: true })).task;
}

Deno.test("a commit that a colleague took out of the branch stays out, and a mere rebase is followed", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save one.txt");
  await scene.onRemote("work", "git rebase -q origin/main");
  await scene.inWorktree("save secret.txt");
  await scene.sync("synced");

  await scene.onRemote("work", "git reset -q --hard HEAD~");
  await scene.onRemote("main", "save two.txt");
  await scene.inWorktree("save later.txt; git fetch -q");
  const before = [await scene.tip(), await scene.remoteTip()];
  const { detail } = await scene.sync("remote-rewrite");
  assert.match(detail, /no longer has \w+ "Save secret.txt" by Test\./);
  assert.deepEqual([await scene.tip(), await scene.remoteTip()], before);
  await scene.inWorktree(detail.match(/Follow it with: ([^(]*)/)[1]);
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Save later.txt"]);

  await scene.onRemote("work", "git rm -q later.txt; echo x >other.txt; git add .; git commit -q --amend --no-edit");
  await scene.sync("remote-rewrite");
});

Deno.test("a commit that was taken out of the primary branch is not carried on in a task", async () => {
  await using scene = await openScene({ main: "save secret.txt", clone: "narrow" });
  await scene.onRemote("main", "git reset -q --hard HEAD~");
  assert.match((await scene.sync("synced")).detail, /leaves out \w+ "Save secret.txt"/);
  assert.deepEqual(await scene.subjects(), ["Save mine.txt"]);
});

Deno.test("a branch that is renamed on the remote, or pushed under another name, is not called synced", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  await scene.inRemote("git branch -m work better");
  await updateMain(await scene.context(), { dryRun: true });
  assert.match((await scene.sync("remote-rewrite")).detail, /its commits are on origin\/better/);
  await scene.inWorktree("git config --remove-section branch.work; git branch -qu origin/better");
  assert.match((await scene.sync("remote-rewrite")).detail, /it tracks "better"/);
  await scene.inWorktree("git branch --unset-upstream");
  assert.match((await scene.sync("synced")).detail, /not pushed/);
});

for (const clone of ["narrow", "shallow", "bare", "fork"]) {
  Deno.test(`a ${clone} clone is pushed from, and gets the right project`, async () => {
    await using scene = await openScene({ clone, main: "save history.txt" });
    await scene.onRemote("work", "save theirs.txt");
    await scene.onRemote("main", "save news.txt");
    if (clone === "shallow") await scene.inCheckout("git fetch -q --depth 1");
    await scene.sync("synced");
    assert.equal(await scene.remoteTip(), await scene.tip());
    assert.deepEqual(await scene.subjects(`${scene.primaryRemote}/main..work`), ["Save mine.txt", "Save theirs.txt"]);
    assert.equal((await updateMain(await scene.context(), { dryRun: false })).result, "updated");
    const { path, remote, primaryBranch } = await inspectRepository(scene.box.host(), scene.worktree);
    assert.deepEqual([path, remote, primaryBranch], [scene.checkout.path, scene.primaryRemote, "main"]);
  });
}

Deno.test("a start in a narrow clone avoids the remote's names, and a push with a lease works there", async () => {
  await using scene = await openScene({ clone: "narrow" });
  await scene.inRemote("git branch shop-round-totals main");
  const { branch, worktree_path: worktree } = await start(scene, "Round totals");
  assert.equal(branch, "shop-round-totals-2");
  const push = "git push -q --force-with-lease --force-if-includes origin HEAD";
  await scene.inWorktree(`cd "${worktree}"; git fetch -q; save one.txt; ${push}; save two.txt; ${push}`);
  await closeTask(await scene.context(), scene.task(branch));
  await scene.inRemote(`git update-ref refs/heads/${branch} ${branch}~`);
  await restoreTask(await scene.context(), branch);
  assert.match((await scene.sync("remote-rewrite", { branch })).detail, /no longer has \w+ "Save two.txt"/);
  await scene.inCheckout(`git merge -q ${branch}`);
  await closeTask(await scene.context(), scene.task(branch));
  assert.doesNotMatch(await scene.inCheckout("git config --get-all remote.origin.fetch"), /round-totals/);
});

Deno.test("a narrow clone that kept no record of a push asks the remote before it refuses a close", async () => {
  await using scene = await openScene({ clone: "narrow" });
  await scene.inWorktree("save unpushed.txt");
  await assert.rejects(
    closeTask(await scene.context(), scene.task()),
    /lost\n {2}- commit \w+ "Save unpushed.txt" is not pushed$/,
  );
});

Deno.test("a new default branch is named although the old one lives on, until the user has chosen", async () => {
  await using scene = await openScene({ clone: "narrow" });
  await scene.inRemote("git branch trunk main; git symbolic-ref HEAD refs/heads/trunk");
  await scene.sync();
  await start(scene, "Round totals");
  await scene.inCheckout("git fetch -q origin trunk:refs/remotes/origin/trunk; git remote set-head origin --auto");
  await scene.sync();
  assert.equal(scene.box.warnings.filter((text) => text.includes('default branch is now "trunk"')).length, 2);
});

for (const clone of ["plain", "narrow"]) {
  Deno.test(`a renamed default branch or remote is named wherever a ${clone} clone would use it`, async () => {
    await using scene = await openScene({ clone });
    const problems = async () => (await validateConfig(scene.box.host())).flatMap(({ errors }) => errors);
    assert.deepEqual(await problems(), []);
    await scene.inRemote("git branch -m main trunk");
    const named = /origin has no branch "main"; its default branch is now "trunk"/;
    assert.match((await problems())[0].message, named);
    assert.equal((await inspectRepository(scene.box.host(), scene.worktree)).primaryBranch, "trunk");
    await assert.rejects(start(scene, "Round totals"), named);
    assert.match((await scene.sync("error")).detail, named);

    scene.box.writeProject(scene.checkout, { repo: { path: scene.checkout.path, primary_branch: "trunk" } });
    await scene.inCheckout("save private.txt");
    await scene.onRemote("trunk", "save news.txt");
    assert.equal((await scene.sync("synced")).target, "origin/trunk");
    assert.deepEqual(await scene.subjects("origin/trunk..work"), ["Save mine.txt"]);

    await scene.inCheckout("git remote rename origin hub");
    assert.equal((await problems())[0].key, "repo.primary_remote");
    assert.match((await scene.sync("error")).detail, /no remote "origin", only hub/);
  });
}

Deno.test("work that was squashed into the base is merged, even after its lines have changed again", async () => {
  await using scene = await openScene();
  await scene.inWorktree("save mine.txt second; publish");
  await scene.onRemote("main", "git merge -q --squash origin/work; git commit -qm Squashed; save mine.txt third");
  assert.match((await scene.sync("skipped")).detail, /already in origin\/main/);
  await scene.inWorktree("git push -q origin :work");
  await closeTask(await scene.context(), scene.task());
  assert.equal((await scene.trashRefs()).length, 1);
});

Deno.test("a task whose parent is merged ships against the parent's base", needs("gh"), async () => {
  await using scene = await openStack();
  const shop = (await startLocalGitHub(scene.box)).addRepository("acme/shop", scene.checkout);
  await scene.inRemote("git branch release main");
  const parent = shop.openPullRequest("parent", { base: "release" });
  const base = async () => (await precommitCheck(await scene.context(), scene.task())).base_branch;
  assert.equal(await base(), "parent");
  await scene.onRemote("release", "git merge -q --squash origin/parent; git commit -qm Squashed");
  parent.merge();
  assert.equal(await base(), "release");
  assert.equal((await scene.sync("synced")).target, "origin/release");
  assert.deepEqual(await scene.subjects("origin/release..work"), ["Save mine.txt"]);
});

Deno.test("a sync of one task leaves the others, and their reports, as they are", async () => {
  await using scene = await openScene();
  await scene.inCheckout("git worktree add -q -b other ../other");
  scene.addTask({ branch: "other", worktree_path: join(scene.box.root, "other") });
  await scene.onRemote("main", "save news.txt");
  const old = await scene.tip("other");
  await scene.sync("would-sync", { mode: "dry-run" });
  await syncProject(await scene.context(), "apply", "work");
  assert.deepEqual(readLastSync(scene.box.host(), "shop").reports.map(({ action }) => action), [
    "would-sync",
    "synced",
  ]);
  assert.equal(await scene.tip("other"), old);
});

Deno.test("a narrow clone does not push a commit that may have been withdrawn before it followed the branch", async () => {
  await using scene = await openScene({ clone: "narrow" });
  await scene.inWorktree("export GIT_AUTHOR_DATE=2020-01-01T12:00:00; save secret.txt; publish");
  await scene.onRemote("work", "git reset -q --hard HEAD~");
  await scene.onRemote("main", "save news.txt");
  const before = await scene.remoteTip();
  await scene.sync("remote-rewrite");
  const { detail } = await scene.sync("remote-rewrite");
  assert.match(detail, /lacks \w+ "Save secret.txt" by Test, .* cannot tell/);
  assert.equal(await scene.remoteTip(), before);
  await scene.inWorktree(detail.match(/and run: (.*)\)/)[1]);
  await scene.sync("synced");
});

Deno.test("with a separate pushurl, the branch's remote copy is the one that gets the pushes", async () => {
  await using scene = await openScene();
  await scene.inWorktree(
    `git clone -q --bare ../remote.git ../other.git; git config remote.origin.pushurl "$PWD/../other.git"`,
  );
  await scene.onRemote("main", "save one.txt");
  await scene.sync("synced");
  await scene.sync("up-to-date");
  await scene.inRemote("git branch -qD work");
  await scene.onRemote("main", "save two.txt");
  await scene.sync("synced");
  assert.equal(await scene.inWorktree("git -C ../other.git rev-parse work"), await scene.tip());
});
