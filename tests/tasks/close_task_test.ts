import assert from "node:assert/strict";
import { join } from "node:path";
import { planPrune } from "../../src/backup/prune.ts";
import { changedFiles } from "../../src/git/worktree_status.ts";
import { DAY_MS } from "../../src/platform/clock.ts";
import { isSymlink, listFolder, pathExists, removePath } from "../../src/platform/files.ts";
import { holdWorkSession } from "../../src/tasks/agents/work_sessions.ts";
import { inspectForClose } from "../../src/tasks/close/blockers.ts";
import { closeMergedTask, closeTask } from "../../src/tasks/close/close_task.ts";
import { restoreTask } from "../../src/tasks/close/restore_task.ts";
import { trashFolderOf } from "../../src/tasks/close/trash_files.ts";
import { findUserFiles } from "../../src/tasks/close/user_files.ts";
import { listClosedTasks, readClosedTask } from "../../src/tasks/closed_tasks.ts";
import { openScene, WITH_SUBMODULE } from "../support/sync_scene.ts";

const WORK = { project: "shop", branch: "work" };
const IGNORE_ALL =
  `echo '*' >"$(git rev-parse --git-common-dir)/all"; git config core.excludesFile "$(git rev-parse --path-format=absolute --git-common-dir)/all"
  put() { for file; do mkdir -p "$(dirname "$file")"; echo "$file" >"$file"; done; }`;
const OTHER_DISK = "/dev/shm";

const closeMerged = async (scene) => await closeMergedTask(await scene.context(), scene.task(), await scene.tip());
const restore = async (scene, closeId) => await restoreTask(await scene.context(), "work", closeId);

async function discard(scene) {
  const context = await scene.context();
  const { blockers } = await inspectForClose(context, scene.task());
  return (await closeTask(context, scene.task(), { discard: blockers })).notes.join("\n");
}

async function pruneAfter(scene, days) {
  const { host, config } = await scene.context({ now: () => new Date(Date.now() + days * DAY_MS) });
  for (const step of await planPrune(host, config, 10)) await step.apply();
}

Deno.test("only what can be rebuilt is left for deletion, and a project has the last word on that", async () => {
  await using scene = await openScene({
    main: `save src/build/tool.sh; ${WITH_SUBMODULE}`,
    project: { close: { rebuildable: ["data/cache/", "*.tmp", "!coverage/"] } },
  });
  const kept = [
    ...["coverage/", "data/rows.csv", "dev.db-wal", "dist/.env.production", "dist/edited.json", "lib/notes.txt"],
    ...["notes/", "src/.git/", "src/build/key.pem", "vendor/acme/"],
  ];
  await scene.inWorktree(`${IGNORE_ALL}; mkdir empty; git init -q vendor/acme; git init -q src
    put coverage/a data/rows.csv dev.db-wal dist/.env.production dist/edited.json lib/notes.txt notes/build/plan.md
    put src/build/key.pem data/cache/a a.tmp dist/app.js node_modules/a/b.js old/node_modules/c.js vendor/x/y src/a.pyc`);
  scene.amendTask({ included_files: { "dist/edited.json": "as copied" } });
  assert.deepEqual((await findUserFiles(await scene.context(), scene.task(), false)).sort(), kept);
});

Deno.test("a close moves and names the user's files, and a restore brings back the task as it was", async () => {
  await using scene = await openScene();
  scene.amendTask({ state: "draft", summary: "Hats" });
  const describe = `git status --porcelain --ignored; git diff; git diff --cached; git log --format=%H; ls -i db.local
    git config branch.work.pushRemote; git -C clone.local log --format=%s; git -C nested log --format=%s; cat .env new.txt`;
  await scene.inWorktree(`save gone.txt; git config branch.work.pushRemote origin; rm gone.txt
    echo staged >>mine.txt; git add mine.txt; echo final >mine.txt; echo new >new.txt; echo secret >.env; touch db.local
    for clone in clone.local nested; do git init -q $clone; (cd $clone; save unpushed.txt); done`);
  const before = await scene.inWorktree(describe);
  assert.match(await discard(scene), /^Moved the ignored files .*: .env, clone.local\/, db.local, nested\/$/m);
  assert.equal(pathExists(scene.worktree), false);
  assert.equal(readClosedTask(scene.box.host(), WORK).task.summary, "Hats");

  assert.equal((await restore(scene)).isWhole, true);
  assert.equal(await scene.inWorktree(describe), before);
  assert.deepEqual([scene.task().state, scene.task().summary, scene.box.warnings], ["draft", "Hats", []]);
  await assert.rejects(restore(scene), /an open task has that branch/);
});

Deno.test("two closes of one branch are both recoverable, and a restore overwrites nothing", async () => {
  await using scene = await openScene();
  await scene.inWorktree("echo first >draft.txt; echo first >.env");
  const first = await discard(scene);
  await scene.inCheckout("git worktree add -q ../work work; cd ../work; echo second >draft.txt");
  scene.addTask({ branch: "work", worktree_path: scene.worktree });
  const commands = `${first}\n${await discard(scene)}`.match(/^ {2}git .*/gm);
  assert.equal(
    await scene.inCheckout(`(${commands.join(" && ")}) >/dev/null; cat ../work-rec*/draft.txt | sort`),
    "first\nsecond",
  );

  const [, { id }] = listClosedTasks(scene.box.host(), WORK);
  await scene.inCheckout("git branch work main; mkdir ../work; touch ../work/other.txt");
  await assert.rejects(restore(scene, id), /a branch of that name exists/);
  await scene.inCheckout("git branch -m work other");
  await assert.rejects(restore(scene, id), /already exists/);
  await scene.inCheckout("rm ../work/other.txt; rmdir ../work");
  scene.hook("post-checkout", "echo template >.env");
  const { isWhole, notes } = await restore(scene, id);
  assert.deepEqual([isWhole, await scene.inWorktree("cat draft.txt .env; rm .env")], [false, "first\ntemplate"]);
  assert.match(notes.join("\n"), /task:restore work --project shop --from \d/);
  assert.equal((await restore(scene)).isWhole, true);
  assert.equal(await scene.inWorktree("cat .env"), "first");
});

Deno.test("a merged task stays while its worktree is unseen, moved, locked or in use, and nothing piles up", async () => {
  await using scene = await openScene();
  await scene.inWorktree("echo secret >.env");
  const cases = [
    ["mv ../work ../disk", /cannot be seen/, "mv ../disk ../work"],
    ["mv ../work ../disk; mkdir ../work", /git cannot read/, "rmdir ../work; mv ../disk ../work"],
    ["git worktree move ../work ../moved", /has moved to/, "git worktree move ../moved ../work"],
    ["git worktree lock --reason USB ../work", /is locked \(USB\)/, "git worktree unlock ../work"],
  ];
  for (const [cause, reason, repair] of cases) {
    await scene.inCheckout(cause);
    assert.match(await closeMerged(scene), reason);
    await scene.inCheckout(repair);
  }
  await scene.onRemote("main", "save news.txt");
  {
    using _session = await holdWorkSession(scene.box.host(), WORK);
    assert.match(await closeMerged(scene), /a session is open/);
    await assert.rejects(discard(scene), /a session is open/);
    const tip = await scene.tip();
    assert.match((await scene.sync()).detail, /a session is at work/);
    assert.equal(await scene.tip(), tip);
  }
  assert.equal(pathExists(scene.box.data("trash")), false);
  assert.equal(await closeMerged(scene), null);
  assert.match(scene.box.warnings.at(-1), /^Moved the ignored files of "work" to .*: .env$/);
});

Deno.test("when git refuses to remove the worktree, its files are put back", async () => {
  await using scene = await openScene();
  await scene.inWorktree("echo secret >.env");
  scene.box.standIn("git", `[ "$1 $2" != "worktree remove" ] || exit 1; PATH="\${PATH#*:}" exec git "$@"`);
  await assert.rejects(closeMerged(scene), /Cannot remove the worktree/);
  assert.deepEqual([await scene.inWorktree("cat .env"), listFolder(scene.box.data("trash/shop/work"))], ["secret", []]);
});

Deno.test("discarding a worktree that cannot be seen keeps its staged files", async () => {
  await using scene = await openScene();
  await scene.inWorktree("echo staged >mine.txt; git add mine.txt; mv ../work ../disk");
  await discard(scene);
  await restore(scene);
  assert.equal(await scene.inWorktree("git status --porcelain; cat mine.txt"), "M  mine.txt\nstaged");
});

Deno.test("the trash keeps a folder that is named like a time for its 30 days, and the record for good", async () => {
  await using scene = await openScene();
  await scene.inWorktree(`${IGNORE_ALL}; put 20200101-000000/result.txt`);
  await discard(scene);
  await pruneAfter(scene, 29);
  assert.equal(await scene.inCheckout(`ls "${scene.box.data("trash/shop/work")}"/*/2020*`), "result.txt");
  await pruneAfter(scene, 31);
  assert.deepEqual([listFolder(scene.box.data("trash")), await scene.trashRefs()], [[], []]);
  assert.equal((await restore(scene)).isWhole, false);
  assert.match(scene.box.warnings.at(-1), /no longer in the trash: 20200101-000000\//);
});

Deno.test("with the trash on another disk, files are moved on their own disk, restored and pruned", {
  ignore: !pathExists(OTHER_DISK),
}, async () => {
  await using scene = await openScene();
  const trash = Deno.makeTempDirSync({ dir: OTHER_DISK });
  using _trash = { [Symbol.dispose]: () => removePath(trash) };
  Deno.symlinkSync(trash, scene.box.data("trash"));
  const hidden = () => listFolder(scene.box.root).filter(({ name }) => name.startsWith(".pablo-trash"));
  await scene.inWorktree("echo rows >db.local");
  const { ino } = Deno.statSync(join(scene.worktree, "db.local"));
  await discard(scene);
  const folder = trashFolderOf(scene.box.host(), WORK, readClosedTask(scene.box.host(), WORK).id);
  assert.deepEqual([isSymlink(folder), Deno.statSync(join(folder, "db.local")).ino], [true, ino]);
  await restore(scene);
  assert.deepEqual([await scene.inWorktree("cat db.local"), hidden()], ["rows", []]);
  await discard(scene);
  await pruneAfter(scene, 31);
  assert.deepEqual([hidden(), listFolder(trash)], [[], []]);
});

Deno.test("files marked assume-unchanged cost one git process, however many they are", async () => {
  await using scene = await openScene();
  await scene.inWorktree(`touch $(seq 1000); git add .; git commit -qm Many
    git update-index --assume-unchanged $(seq 1000); echo edit >500`);
  const calls = join(scene.box.root, "calls");
  scene.box.standIn("git", `echo "$1" >>"${calls}"; PATH="\${PATH#*:}" exec git "$@"`);
  assert.deepEqual(await changedFiles(scene.box.host(), scene.worktree), [{ path: "500", kind: "modified" }]);
  assert.equal(Deno.readTextFileSync(calls).match(/hash-object/g).length, 1);
});

Deno.test("discarded files come back exactly, also those that git would convert, ignore or leave out", async () => {
  await using scene = await openScene({
    main: `git config filter.strip.clean 'grep -v output'; printf '* text=auto\\n*.nb filter=strip\\n' >.gitattributes
      git add .gitattributes; save near/old.nb; save far/away.txt`,
  });
  await scene.inWorktree(`git sparse-checkout set near; printf 'a\\r\\n' >rows.csv; echo key >key; chmod 600 key
    printf 'code\\noutput\\n' | tee new.nb >near/old.nb; echo meant >meant.local; git add -Nf meant.local`);
  const describe = "cksum rows.csv new.nb near/old.nb meant.local; ls -l key | cut -c1-10; git diff --name-only -- far";
  const before = await scene.inWorktree(describe);
  await discard(scene);
  assert.equal((await restore(scene)).isWhole, true);
  assert.equal(await scene.inWorktree(describe), before);
});

Deno.test("a commit held only by a submodule's own tag or a worktree's own ref blocks a close, and is saved", async () => {
  await using scene = await openScene({ main: WITH_SUBMODULE });
  const aside = (file, keep) =>
    `git checkout -q --detach; save ${file}; ${keep}; git rev-parse HEAD; git checkout -q HEAD~`;
  await scene.inWorktree(`(cd ../lib; ${aside("release.txt", "git tag -am One v1")}; git switch -q main)
    git submodule -q update --init; git -C lib fetch -q --tags`);
  const blockers = async () => (await inspectForClose(await scene.context(), scene.task())).blockers.join("; ");
  assert.equal(await blockers(), "");
  const commits = await scene.inWorktree(`(cd lib; ${aside("tagged.txt", "git tag -am Mine mine")})
    ${aside("kept.txt", "git update-ref refs/worktree/keep HEAD")}; git switch -q work`);
  assert.match(await blockers(), /^lib holds commits that are not pushed; commit \w+ is held only by .*worktree\/$/);
  await discard(scene);
  const saved = await scene.inCheckout("git rev-list --glob=refs/pablo/trash");
  for (const sha of commits.split("\n")) assert.ok(saved.includes(sha));
});

Deno.test("a discard moves large untracked files, and copies none of them into git", async () => {
  await using scene = await openScene();
  const describe = "ls -i dist/*.bin; cat dist/a.txt; git status --short";
  const before = await scene.inWorktree(
    `mkdir dist; yes | head -c 2000000 >'dist/[a]*.bin'; echo a >dist/a.txt; ${describe}`,
  );
  const blob = await scene.inWorktree("git hash-object dist/*.bin");
  await discard(scene);
  await assert.rejects(scene.inCheckout(`git cat-file -e ${blob}`));
  await restore(scene);
  assert.equal(await scene.inWorktree(describe), before);
});
