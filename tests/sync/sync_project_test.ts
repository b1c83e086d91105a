import assert from "node:assert/strict";
import { join } from "node:path";
import { listRuns, runFile } from "../../src/runs/run_store.ts";
import { syncProject } from "../../src/sync/sync_project.ts";
import { undoSync } from "../../src/sync/undo_sync.ts";
import { noteSessions } from "../../src/tasks/agents/backend_sessions.ts";
import { lockTask } from "../../src/tasks/task_store.ts";
import { startOrca } from "../support/backend_stand_ins/orca.ts";
import { openScene, WITH_SUBMODULE } from "../support/sync_scene.ts";

const MERGE = { sync: { strategy: "merge" } };

for (const strategy of ["rebase", "merge"]) {
  Deno.test(`a ${strategy} takes in a collaborator's commit and main, and an undo stays undone`, async () => {
    await using scene = await openScene({ project: { sync: { strategy } } });
    await scene.inWorktree("save unpushed.txt");
    await scene.onRemote("work", "save theirs.txt");
    await scene.onRemote("main", "save news.txt");
    const [old, main] = [await scene.tip(), await scene.remoteTip("main")];

    const planned = await scene.sync("would-sync", { mode: "default" });
    assert.deepEqual([planned.behind, planned.ahead, await scene.tip()], [1, 2, old]);
    assert.match(planned.detail, /origin\/work, then .*origin\/main, then push/);

    assert.equal((await scene.sync("synced")).old_sha, old);
    const files = await scene.inRemote("git ls-tree --name-only work");
    assert.deepEqual(files.split("\n"), [
      ".gitignore",
      "mine.txt",
      "news.txt",
      "shared.txt",
      "theirs.txt",
      "unpushed.txt",
    ]);
    assert.equal((await scene.subjects("--no-merges origin/main..work")).length, 3);
    assert.deepEqual([await scene.tip("refs/pablo/backup/work"), await scene.remoteTip("main")], [old, main]);
    await scene.sync("up-to-date");

    const synced = await scene.tip();
    const { givenBack } = await undoSync(await scene.context(), scene.task());
    assert.deepEqual(givenBack.map(({ subject }) => subject), ["Save theirs.txt"]);
    assert.deepEqual([await scene.tip(), await scene.remoteTip()], [old, synced]);
    assert.match((await scene.sync("local-rewrite")).detail, /Only origin\/work has \w+ "Save theirs.txt" by Test\./);
    await scene.onRemote("work", "save more.txt");
    assert.match((await scene.sync("local-rewrite")).detail, /has gained commits/);
    assert.equal(await scene.tip(), old);
    await assert.rejects(undoSync(await scene.context(), scene.task()), /undone already/);
  });
}

Deno.test("an undo is refused while it would lose a file or a commit", async () => {
  await using scene = await openScene({ pushed: false });
  await scene.onRemote("main", "save news.txt");
  await scene.sync("synced");
  assert.equal(await scene.inRemote("git branch --list work"), "", "a branch never pushed stays unpushed");
  const undo = async () => await undoSync(await scene.context(), scene.task());
  await scene.inWorktree("echo edit >>news.txt");
  await assert.rejects(undo, /uncommitted: news.txt/);
  await scene.inWorktree("git commit -qam Edit");
  await assert.rejects(undo, /has moved since/);
});

Deno.test("a push between the fetch and PABLO's own is kept, and taken in next time", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  const old = await scene.tip();
  // The editor's background fetch makes a bare lease worthless.
  const race = `${scene.asCollaborator("work", "save theirs.txt")}; git fetch -q`;
  const hook = scene.hook("post-rewrite", race);
  await scene.sync("lease-failed");
  assert.equal(await scene.tip(), old);
  assert.equal(await scene.inRemote("git show work:theirs.txt"), "theirs.txt");

  Deno.removeSync(hook);
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Save theirs.txt"]);
});

Deno.test("a rolled-back sync does not vouch for a collaborator's commit that it had taken in", async () => {
  await using scene = await openScene();
  await scene.onRemote("work", "save theirs.txt");
  await scene.onRemote("main", "save news.txt");
  const hook = scene.hook("pre-push", "echo 'tests fail' >&2; echo typing >>mine.txt; exit 1");
  const old = await scene.tip();
  assert.match((await scene.sync("error")).detail, /tests fail/);
  assert.equal(await scene.tip(), old);
  assert.equal(await scene.inWorktree("tail -n 1 mine.txt"), "typing", "an edit made during the push is kept");

  Deno.removeSync(hook);
  await scene.inWorktree("git commit -qam Typing; ! git push -q --force-with-lease --force-if-includes origin work");
  assert.equal(await scene.inRemote("git show work:theirs.txt"), "theirs.txt");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Save theirs.txt", "Typing"]);
});

Deno.test("a commit that the user makes during a failing push is not rolled back", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  scene.hook("pre-push", "unset GIT_REFLOG_ACTION; save meanwhile.txt; exit 1");
  assert.match((await scene.sync("error")).detail, /left as it is/);
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Save meanwhile.txt"]);
});

Deno.test("the user's git settings change nothing about what a sync does", async () => {
  await using scene = await openScene();
  await scene.inWorktree(`
    git branch bookmark; git commit -q --allow-empty -m "fixup! Save mine.txt"; git tag -am Private private origin/main
    git tag unpushed; git branch -qu origin/main
    for on in rebase.autoStash rebase.autoSquash rebase.updateRefs rebase.forkPoint push.followTags fetch.pruneTags
    do git config $on true; done
    git config --add remote.origin.fetch '+refs/tags/*:refs/tags/*'
    git config push.default upstream; git config status.showUntrackedFiles no; git config color.ui always; touch new.txt`);
  await scene.onRemote("main", "save news.txt");
  const [bookmark, main] = [await scene.tip("bookmark"), await scene.remoteTip("main")];
  assert.equal((await scene.sync("dirty")).detail, "uncommitted: new.txt");
  await scene.inWorktree("rm new.txt");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "fixup! Save mine.txt"]);
  assert.deepEqual([await scene.tip("bookmark"), await scene.remoteTip("main")], [bookmark, main]);
  assert.equal(await scene.remoteTip(), await scene.tip());
  assert.deepEqual([await scene.inRemote("git tag"), await scene.inCheckout("git tag")], ["", "private\nunpushed"]);
});

Deno.test("a merge is committed whatever merge.ff and the branch's merge options say", async () => {
  await using scene = await openScene({ project: MERGE });
  await scene.inWorktree("git config merge.ff only; git config branch.work.mergeOptions --squash");
  await scene.onRemote("main", "save news.txt");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Merge origin/main into work"]);
});

Deno.test("a conflict is rolled back unresolved, even with rerere, and goes to the resolver once", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save shared.txt theirs");
  await scene.inWorktree(`git config rerere.enabled true; git config rerere.autoUpdate true; save shared.txt ours
    git fetch -q; ! git rebase origin/main; echo both >shared.txt; git rerere; git rebase --abort`);
  const old = await scene.tip();
  const report = await scene.sync("conflict");
  assert.deepEqual([report.conflict_files, await scene.tip(), await scene.trashRefs()], [["shared.txt"], old, []]);
  assert.match(report.detail, /<<<<<<<[^]*theirs[^]*ours/);
  assert.equal(await scene.inWorktree("git status --porcelain --branch"), "## work");

  const host = scene.box.host();
  const [run] = listRuns(host);
  const prompt = Deno.readTextFileSync(runFile(host, run.run_id, "prompt.txt"));
  for (const part of [`git rebase ${await scene.remoteTip("main")}`, "Remote copy: origin/work", "  shared.txt"]) {
    assert.ok(prompt.includes(part), prompt);
  }
  assert.doesNotMatch(prompt, /git push/, "PABLO pushes, after its checks");
  assert.equal((await scene.sync("skipped")).detail, "rebase-conflict-resolver is queued");
  scene.box.write(runFile(host, run.run_id, "claim"), "");
  await scene.sync("conflict");
  assert.equal(listRuns(host).length, 1);
  await scene.onRemote("main", "save news.txt");
  await scene.sync("conflict");
  assert.equal(listRuns(host).length, 2);
});

Deno.test("a rebase flattens a plain merge commit, but gives way to a merge where one holds edits", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save one.txt");
  await scene.inWorktree("git fetch -q; git merge -q --no-edit origin/main");
  await scene.onRemote("main", "save two.txt");
  await scene.sync("synced");
  assert.deepEqual(await scene.subjects(), ["Save mine.txt"]);

  await scene.onRemote("main", "save three.txt");
  await scene.inWorktree("git fetch -q; git merge -q --no-commit origin/main; save adapted.txt");
  await scene.onRemote("main", "save four.txt");
  assert.match((await scene.sync("synced")).detail, /would drop the edits/);
  assert.equal(await scene.inWorktree("cat adapted.txt four.txt"), "adapted.txt\nfour.txt");
});

Deno.test("an ignored file is not overwritten by an incoming or a replayed commit", async () => {
  await using scene = await openScene();
  await scene.inWorktree("echo secret >.env; echo harmless >other.local");
  await scene.onRemote("main", "save .env example");
  assert.equal((await scene.sync("dirty")).detail, "ignored, and would be overwritten: .env");
  await scene.onRemote("main", "git rm -q .env; git commit -qm Remove");
  await scene.inWorktree("save db.local old; git rm -q --cached db.local; git commit -qm Untrack; echo new >db.local");
  assert.equal((await scene.sync("dirty")).detail, "ignored, and would be overwritten: db.local");
  await scene.inWorktree("rm db.local");
  await scene.sync("synced");
  assert.equal(await scene.inWorktree("cat .env other.local"), "secret\nharmless");
});

Deno.test("a worktree that is not simply on its branch is skipped, and no ref moves", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save mine.txt theirs");
  await scene.inWorktree("git fetch -q");
  const cases = {
    'the worktree is on branch "other"': "git switch -qc other",
    "HEAD is detached": "git switch -q --detach work",
    "a rebase is in progress": "git switch -q work; ! git rebase origin/main",
  };
  for (const [reason, script] of Object.entries(cases)) {
    await scene.inWorktree(script);
    const state = () => scene.inWorktree("git for-each-ref; git status");
    const before = await state();
    assert.equal((await scene.sync("skipped")).detail, reason);
    assert.equal(await state(), before);
  }
  await scene.inWorktree("git rebase --abort; git commit -q --amend -m Amended");
  assert.match((await scene.sync("local-rewrite")).detail, /git push --force-with-lease --force-if-includes origin/);
  Deno.removeSync(scene.worktree, { recursive: true });
  assert.equal((await scene.sync("skipped")).detail, "its worktree is missing");
});

Deno.test("a locked task and an unreachable fork do not stop a branch on another fork", async () => {
  await using scene = await openScene();
  await scene.inCheckout(`git init -q --bare ../fork.git; git remote add fork "$PWD/../fork.git"
    git remote add gone "$PWD/../gone.git"; git config branch.work.pushRemote fork; git push -q fork work
    git worktree add -q -b astray ../astray; git config branch.astray.pushRemote gone; git worktree add -q -b busy ../busy`);
  for (const branch of ["astray", "busy"]) scene.addTask({ branch, worktree_path: join(scene.box.root, branch) });
  scene.addTask({ branch: "main", worktree_path: scene.checkout.path });
  await scene.onRemote("main", "save news.txt");
  const onOrigin = await scene.remoteTip();
  using _lock = await lockTask(scene.box.host(), { project: "shop", branch: "busy" });
  const { reports, errors } = await syncProject(await scene.context(), "apply");
  assert.deepEqual(reports.map(({ branch, action }) => `${branch} ${action}`), [
    "astray error",
    "busy locked",
    "work synced",
  ]);
  assert.equal(errors.length, 1);
  assert.equal(await scene.inCheckout("git -C ../fork.git rev-parse work"), await scene.tip());
  assert.equal(await scene.remoteTip(), onOrigin);
});

Deno.test("submodules follow a sync and its roll-back", async () => {
  await using scene = await openScene({ main: WITH_SUBMODULE });
  await scene.inWorktree("git submodule -q update --init; cd ../lib; save lib.txt two");
  await scene.onRemote(
    "main",
    'git update-index --cacheinfo "160000,$(git -C ../lib rev-parse HEAD),lib"; git commit -qm Bump',
  );
  const hook = scene.hook("pre-push", "exit 1");
  await scene.sync("error");
  assert.equal(await scene.inWorktree("git status --porcelain; cat lib/lib.txt"), "one");
  Deno.removeSync(hook);
  await scene.sync("synced");
  assert.equal(await scene.inWorktree("git status --porcelain; cat lib/lib.txt"), "two");
});

Deno.test("a session at work holds off a sync and an undo; a silent backend's last word holds for a while", async () => {
  await using scene = await openScene();
  scene.box.writeConfig({ agent_backend: "orca" });
  const orca = startOrca(scene.box);
  const lastPoll = (minutesAgo) => {
    const task = scene.task();
    noteSessions(task, { busy: 1, waiting: 0 }, new Date(Date.now() - minutesAgo * 60_000));
    scene.amendTask(task);
  };
  await scene.onRemote("main", "save news.txt");
  orca.agents[scene.worktree] = ["working"];
  assert.match((await scene.sync("skipped")).detail, /a session is at work/);

  orca.failure = "runtime_timeout";
  lastPoll(60);
  await scene.sync("would-sync", { mode: "dry-run" });
  lastPoll(1);
  await scene.sync("skipped");

  Object.assign(orca, { failure: null, agents: { [scene.worktree]: ["done"] } });
  await scene.sync("synced");
  orca.agents[scene.worktree] = ["working"];
  await assert.rejects(undoSync(await scene.context(), scene.task()), /a session is at work/);
});
