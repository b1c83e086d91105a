import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { hasWorkSession } from "../../src/tasks/agents/work_sessions.ts";
import { inspectForClose } from "../../src/tasks/close/blockers.ts";
import { closeTask } from "../../src/tasks/close/close_task.ts";
import { restoreTask } from "../../src/tasks/close/restore_task.ts";
import { listTasks } from "../../src/tasks/task_store.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { eventually, needs, PABLO } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { openScene, WITH_SUBMODULE } from "../support/sync_scene.ts";
import { openTerminal } from "../support/tmux.ts";

const blockersOf = async (scene) => (await inspectForClose(await scene.context(), scene.task())).blockers;
const close = async (scene, discard) => await closeTask(await scene.context(), scene.task(), { discard });

async function assertClosed(scene) {
  assert.deepEqual([scene.task(), pathExists(scene.worktree)], [null, false]);
  assert.equal(
    await scene.inCheckout("git for-each-ref refs/heads/work refs/pablo/backup; git worktree list | wc -l"),
    "1",
  );
}

Deno.test("a squash-merged task stays while it holds work, and closes once it holds none", needs("gh"), async () => {
  await using scene = await openScene();
  const { box } = scene;
  const pull = (await startLocalGitHub(box)).addRepository("acme/shop", scene.checkout).openPullRequest("work");
  scene.amendTask({ pr_number: pull.number });
  pull.merge();
  await scene.onRemote("main", "git merge -q --squash origin/work; git commit -qm Squashed; git push -q origin :work");
  await scene.inWorktree("git fetch -qp; echo secret >.env");
  const cases = [
    ["echo edit >>mine.txt", /mine.txt is modified/],
    ["git checkout -q mine.txt; touch notes.txt", /notes.txt is untracked/],
    ["save notes.txt", /commit \w+ "Save notes.txt" is not pushed$/m],
  ];
  for (const [script, blocker] of cases) {
    await scene.inWorktree(script);
    await pollProject(await scene.context());
    assert.match(scene.task().close_blocked, blocker);
    const { code, stderr } = await box.pablo(["task:close", "work", "--yes"]);
    assert.equal(code, 1);
    assert.match(stderr, blocker);
    assert.doesNotMatch(stderr, /Save mine.txt/);
    assert.equal(await scene.inWorktree("git branch --show-current"), "work");
  }
  await scene.inWorktree(
    "git reset -q --hard HEAD~; git worktree add -q -b zeta ../zeta origin/main; git push -q origin zeta",
  );
  const second = join(box.root, "zeta");
  scene.addTask({ branch: "zeta", worktree_path: second, pr_number: pull.repository.openPullRequest("zeta").number });
  pull.repository.pullRequest("zeta").merge();
  await scene.inCheckout("git worktree remove ../zeta");
  // From inside the first worktree to go.
  assert.match(
    await box.pabloOk(["system:poll"], { cwd: scene.worktree }),
    /work: merged; closed the task and removed its worktree[^]*zeta: merged; closed the task, whose worktree was gone/,
  );
  await assertClosed(scene);
  assert.deepEqual(await scene.trashRefs(), []);
  assert.equal(await scene.inCheckout(`cat "${box.data("trash/shop/work")}"/*/.env`), "secret");

  assert.match(await box.pabloOk(["task:restore", "work"]), /^Restored work in .*\nMoved back from the trash: .env$/m);
  await pollProject(await scene.context());
  assert.deepEqual([scene.task().close_blocked, await scene.inWorktree("cat .env")], ["you restored it", "secret"]);
});

Deno.test("--discard-changes saves everything first, and the command that it prints brings it back", async () => {
  await using scene = await openScene();
  const { box } = scene;
  await scene.inWorktree(`save unpushed.txt; echo staged >>mine.txt; git add mine.txt; echo final >mine.txt
    echo note >"it's new.txt"; git update-index --assume-unchanged shared.txt; echo hidden >shared.txt
    git init -q nested; cd nested; save inner.txt; echo loose >loose.txt`);
  const unasked = await box.pablo(["task:close", "--discard-changes"], { cwd: scene.worktree });
  assert.deepEqual([unasked.code, await scene.trashRefs()], [1, []]);
  assert.match(unasked.stderr, /Add --yes/);

  const env = { GIT_AUTHOR_NAME: "", GIT_COMMITTER_NAME: "" };
  const output = await box.pabloOk(["task:close", "--discard-changes", "--yes"], { cwd: scene.worktree, env });
  await assertClosed(scene);
  await scene.inCheckout(output.match(/^ {2}git .*/gm).join("\n"));
  const recovered = await scene.inCheckout(`cd ../work-recovered; cat mine.txt shared.txt it*.txt unpushed.txt
    git show HEAD^2:mine.txt | tail -n 1; cat ../work-recovered-nested/*.txt`);
  assert.deepEqual(recovered.split("\n"), ["final", "hidden", "note", "unpushed.txt", "staged", "inner.txt", "loose"]);
  assert.equal(await scene.inRemote("git show work:mine.txt"), "mine.txt");
});

Deno.test("a worktree off its branch blocks a close, and discarding keeps the other branch and the rebase's work", async () => {
  await using scene = await openScene();
  await scene.inWorktree("git switch -qc other main; save mine.txt theirs");
  assert.deepEqual(await blockersOf(scene), ['the worktree is on branch "other"']);
  await scene.inWorktree("git switch -q --detach");
  assert.deepEqual(await blockersOf(scene), ["HEAD is detached"]);
  await scene.inWorktree("git switch -q work; git rebase other || echo half >mine.txt");
  const seen = await blockersOf(scene);
  await scene.inWorktree("touch late.txt");
  await assert.rejects(close(scene, seen), /late.txt is untracked/);
  await close(scene, await blockersOf(scene));
  await assertClosed(scene);
  assert.equal(await scene.inCheckout(`git show ${await scene.trashRefs()}:mine.txt other:mine.txt`), "half\ntheirs");
  await restoreTask(await scene.context(), "work");
  assert.equal(await scene.inWorktree("cat mine.txt; git show work:mine.txt"), "half\nmine.txt");
});

Deno.test("nothing is removed when the save fails, when git refuses, or when the worktree is not the task's", async () => {
  await using scene = await openScene();
  await scene.inWorktree("touch notes.txt; git update-ref refs/pablo/trash/work HEAD");
  await assert.rejects(close(scene, await blockersOf(scene)), /could not be saved first/);
  await scene.inWorktree("rm notes.txt; git worktree lock .");
  await assert.rejects(close(scene), /its worktree is locked/);
  await scene.inWorktree("git worktree unlock .; git worktree add -q inner.local");
  await assert.rejects(close(scene), /another worktree lies inside it/);
  scene.amendTask({ worktree_path: scene.checkout.path });
  await assert.rejects(close(scene), /primary checkout/);
  assert.equal(await scene.inWorktree("cat mine.txt"), "mine.txt");
});

Deno.test("with its folder gone, a task still cannot take unpushed commits with it", async () => {
  await using scene = await openScene({ pushed: false });
  Deno.removeSync(scene.worktree, { recursive: true });
  await assert.rejects(close(scene), /"Save mine.txt" is not pushed/);
  await scene.inCheckout("git push -q origin work; git worktree remove ../work");
  await close(scene);
  await assertClosed(scene);
});

Deno.test("closing a task whose folder is no longer a worktree forgets no other worktree", async () => {
  await using scene = await openScene();
  await scene.inCheckout(`git worktree add -q --detach ../other; (cd ../other; save detached.txt)
    mv ../other ../unplugged; rm ../work/.git`);
  await assert.rejects(close(scene), /git cannot read .* as its worktree/);
  const { notes } = await close(scene, await blockersOf(scene));
  assert.match(notes.join("\n"), /^Left .* in place: it is no longer a worktree.$/m);
  assert.deepEqual([scene.task(), pathExists(join(scene.worktree, "mine.txt"))], [null, true]);
  assert.equal(await scene.inCheckout("git branch --list work"), "");
  const subject = await scene.inCheckout("mv ../unplugged ../other; git -C ../other log -1 --format=%s");
  assert.equal(subject, "Save detached.txt");
});

Deno.test("an unmerged branch is kept in the trash, since its remote copy may be gone by now", async () => {
  await using scene = await openScene();
  const tip = await scene.tip();
  await scene.inRemote("git branch -qD work");
  await close(scene);
  await assertClosed(scene);
  assert.equal(await scene.tip(await scene.trashRefs()), tip);
});

Deno.test("a submodule that is no longer checked out blocks a close only while it holds unpushed commits", async () => {
  await using scene = await openScene({ main: WITH_SUBMODULE });
  await scene.inWorktree(
    `git submodule -q update --init; (cd lib; git switch -qc side; save side.txt; git switch -qd HEAD~)
    git submodule -q deinit lib`,
  );
  await assert.rejects(close(scene), /a submodule that is not checked out holds unpushed commits/);
  await scene.inWorktree("git submodule -q update --init; git -C lib push -q origin side; git submodule -q deinit lib");
  await close(scene);
  await assertClosed(scene);
});

Deno.test("a submodule's work blocks a close and is saved by a discard; a clean submodule blocks nothing", async () => {
  await using dirty = await openScene({ main: WITH_SUBMODULE });
  await dirty.inWorktree(
    "git submodule -q update --init; cd lib; git switch -qc side; save side.txt; git switch -q -d HEAD~",
  );
  await assert.rejects(close(dirty), /lib holds commits that are not pushed/);
  await dirty.inWorktree(`cd lib; for name in older newer; do echo $name >lib.txt; git stash -q -m $name; done
    echo edit >lib.txt`);
  await assert.rejects(close(dirty), /lib is modified/);
  await close(dirty, await blockersOf(dirty));
  await assertClosed(dirty);
  const [, inner] = await dirty.trashRefs();
  assert.equal(await dirty.inCheckout(`git show ${inner}:lib.txt`), "edit");
  const subjects = await dirty.inCheckout(`git log --format=%s ${inner}`);
  for (const kept of [/Save side.txt/, /: older$/m, /: newer$/m]) assert.match(subjects, kept);
  await restoreTask(await dirty.context(), "work");
  assert.equal(await dirty.inWorktree(`cd lib; git diff --name-only; cat lib.txt`), "lib.txt\nedit");

  await using clean = await openScene({ main: WITH_SUBMODULE });
  await clean.inWorktree("git submodule -q update --init");
  await close(clean);
  await assertClosed(clean);
});

Deno.test("a start that a missing filter breaks leaves nothing, and its retry never tracks main", async () => {
  await using scene = await openScene({ main: "save .gitattributes '*.bin filter=big'; save data.bin" });
  const { box } = scene;
  await scene.inCheckout(`git config filter.big.required true; git config filter.big.smudge no-such-filter
    git config push.default upstream; git config branch.autoSetupMerge always`);
  const start = ["task:start", "--no-analyst", "Round totals"];
  const { code, stderr } = await box.pablo(start);
  assert.equal(code, 1);
  assert.match(stderr, /no-such-filter/);
  assert.deepEqual([listTasks(box.host()).length, await scene.inCheckout("git branch --list 'shop-*'")], [1, ""]);

  await scene.inCheckout("git config --remove-section filter.big");
  await box.pabloOk(start);
  const { branch, worktree_path: worktree } = scene.task("shop-round-totals");
  await scene.inCheckout(`cd "${worktree}"; save round.txt; git push -q origin ${branch}`);
  await scene.onRemote("main", "save news.txt");
  const main = await scene.remoteTip("main");
  await scene.sync("synced", { branch });
  assert.equal(await scene.inCheckout(`git config branch.${branch}.merge || true`), "");
  assert.equal(await scene.remoteTip("main"), main);
});

Deno.test("an open task:work holds off a close and a sync, until its terminal is closed", needs("tmux"), async () => {
  await using model = new ScriptedModel({ answer: "The plan." });
  await using scene = await openScene();
  const { box } = scene;
  box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless", default_model: "scripted" });
  Object.assign(box.env, { PABLO_SHIM: "", PABLO_BASE_URL: `${model.url}/builtin/v1` });
  const { task } = await box.pabloJson(["task:start", "Add a hat", "--format=json"]);
  const { branch } = task;
  await box.pabloOk(["task:plan", "--wait", branch]);
  const terminal = await openTerminal(box, [PABLO, "task:work", branch]);
  await terminal.waitFor(/Enter sends/);
  await scene.onRemote("main", "save news.txt");
  const sync = ["sync:run", "--apply", "--task", branch];
  assert.match(await box.pabloOk(sync), /skipped.*a session is at work/);
  assert.match((await box.pablo(["task:close", branch])).stderr, /a session is open/);

  await terminal.close();
  await eventually("the session to end", () => !hasWorkSession(box.host(), task));
  assert.match(await box.pabloOk(sync), /synced/);
  await box.pabloOk(["task:close", branch]);
});
