import assert from "node:assert/strict";
import { join } from "node:path";
import { listFolder, pathExists } from "../../src/platform/files.ts";
import { isLocked } from "../../src/platform/lock.ts";
import { recoverRewrites } from "../../src/sync/recover_rewrites.ts";
import { inspectForClose } from "../../src/tasks/close/blockers.ts";
import { closeTask } from "../../src/tasks/close/close_task.ts";
import { startTask } from "../../src/tasks/start/start_task.ts";
import { listTasks } from "../../src/tasks/task_store.ts";
import { PABLO } from "../support/sandbox.ts";
import { openScene } from "../support/sync_scene.ts";

const KILLED = 137;
const APPLY = ["sync:run", "--apply"];

/** Puts a git on PATH that kills its caller at the `KILL_AT`th point: before each call, and after one that writes. */
function armGit({ box }) {
  const points = join(box.root, "tmp/points");
  box.standIn(
    "git",
    `PATH="\${PATH#*:}"; [ -n "$KILL_AT" ] || exec git "$@"
    [ -s "${points}" ] || case "$1" in $COUNT_FROM) ;; *) exec git "$@" ;; esac
    # These only read, and mostly follow another call that does, so a kill there leaves nothing new.
    case "$1" in rev-parse | rev-list | merge-base | diff* | ls-files | hash-object | symbolic-ref) exec git "$@" ;; esac
    point() {
      printf . >>"${points}"; read -r passed <"${points}"
      [ \${#passed} -lt "$KILL_AT" ] || { kill -9 $PPID; exit 1; }
    }
    point
    case "$1" in rebase | merge | push | reset | worktree | branch | update-ref) ;; *) exec git "$@" ;; esac
    git "$@"; code=$?; point; exit $code`,
  );
  return async (args, at, countFrom = "*") => {
    box.write(points, "");
    return await box.pablo(args, { env: { KILL_AT: String(at), COUNT_FROM: countFrom } });
  };
}

/** Kills the command at each point in turn, from the same start, and has `recover` check each state that this leaves. */
async function killAtEachGitCall(scene, args, recover, countFrom) {
  const { box } = scene;
  const run = armGit(scene);
  const sh = (script) => box.succeed(["sh", "-ec", script]);
  const folders = "home code work remote.git";
  await sh(`mkdir saved; cp -a ${folders} saved`);
  const seen = new Set();
  for (let at = 1;; at++) {
    const { code, stdout, stderr } = await run(args, at, countFrom);
    if (code !== KILLED) {
      assert.equal(code, 0, stdout + stderr);
      return assert.ok(seen.size >= 3, `Only ${seen.size} states were reached`);
    }
    const files = (await sh(`find ${folders} -name objects -prune -o -type f -print 2>/dev/null || true`)).split("\n");
    for (const file of files.map((name) => join(box.root, name))) {
      if (file.endsWith(".lock")) assert.ok(file.startsWith(box.data()) && !isLocked(file), `${file} is held`);
      if (file.endsWith(".json")) JSON.parse(Deno.readTextFileSync(file));
    }
    // Most calls only read, and leave what the call before them left. Whatever moves a ref lengthens a reflog.
    const state = files.filter((name) => !name.endsWith(".lock")).sort()
      .map((name) => `${name.replace(/pablo-index-.*|\d{8}-\d{6}/, "")} ${Deno.statSync(join(box.root, name)).size}`)
      .join();
    if (!seen.has(state)) {
      seen.add(state);
      box.warnings.length = 0;
      await recover().catch((cause) => {
        throw new Error(`No recovery from a kill at point ${at}`, { cause });
      });
    }
    await sh(`rm -rf ${folders}; cp -a saved/* .`);
  }
}

Deno.test("a start killed at any git call is completed by running it again", async () => {
  await using scene = await openScene();
  await killAtEachGitCall(scene, ["task:start", "--no-analyst", "Round totals"], async () => {
    const { host, config } = await scene.context();
    const { task } = await startTask(host, config, { input: "Round totals", withoutAnalyst: true });
    assert.equal(await scene.box.git(task.worktree_path, "status", "--porcelain", "--branch"), `## ${task.branch}`);
    const branches = (await scene.inCheckout("git branch --format='%(refname:short)'")).split("\n");
    assert.deepEqual(branches.sort(), ["main", ...listTasks(host).map(({ branch }) => branch)].sort());
    assert.deepEqual(scene.box.warnings, []);
  });
});

Deno.test("a sync killed at any git call is completed by the next, with each commit once", async () => {
  await using scene = await openScene();
  await scene.inWorktree("save unpushed.txt");
  await scene.onRemote("work", "save theirs.txt");
  await scene.onRemote("main", "save news.txt");
  const old = await scene.tip();
  await killAtEachGitCall(scene, APPLY, async () => {
    assert.match((await scene.sync()).action, /^(synced|up-to-date)$/);
    assert.deepEqual(await scene.subjects(), ["Save mine.txt", "Save theirs.txt", "Save unpushed.txt"]);
    assert.deepEqual(scene.task().last_sync.old_sha, old);
    assert.equal(await scene.inWorktree("git status --porcelain; git rev-parse HEAD"), await scene.remoteTip());
  });
});

Deno.test("a sync killed at any git call of a conflict is rolled back", async () => {
  await using scene = await conflictScene();
  const old = await scene.tip();
  await killAtEachGitCall(scene, APPLY, async () => {
    assert.deepEqual(await recoverRewrites(await scene.context()), []);
    assert.equal(await scene.inWorktree("git status --porcelain --branch; git rev-parse HEAD"), `## work\n${old}`);
    assert.equal(scene.task().rewrite, undefined);
  }, "rebase");
});

Deno.test("a close killed at any git call is completed by the next, with the discarded work saved", async () => {
  await using scene = await openScene();
  await scene.inWorktree("save unpushed.txt; echo draft >notes.txt; echo secret >.env");
  await killAtEachGitCall(scene, ["task:close", "work", "--discard-changes"], async () => {
    const context = await scene.context();
    await closeTask(context, scene.task(), { discard: (await inspectForClose(context, scene.task())).blockers });
    assert.deepEqual([scene.task(), pathExists(scene.worktree), await scene.inCheckout("git branch")], [
      null,
      false,
      "* main",
    ]);
    const [first] = await scene.trashRefs();
    assert.equal(await scene.inCheckout(`git show ${first}:notes.txt ${first}^:unpushed.txt`), "draft\nunpushed.txt");
    assert.match(await scene.inCheckout(`cat "${scene.box.data("trash/shop/work")}"/*/.env`), /^secret/);
  });
});

async function conflictScene(strategy = "rebase") {
  const scene = await openScene({ project: { sync: { strategy } } });
  await scene.inWorktree("save shared.txt ours; publish");
  await scene.onRemote("main", "save shared.txt theirs");
  return scene;
}

for (const strategy of ["rebase", "merge"]) {
  Deno.test(`what the user begins after a killed ${strategy} is neither aborted nor reset`, async () => {
    await using scene = await conflictScene(strategy);
    const run = armGit(scene);
    const takeOvers = [`git ${strategy} --abort; ! git ${strategy} origin/main`, "echo resolved >shared.txt"];
    for (const takeOver of takeOvers) {
      assert.equal((await run(APPLY, 2, strategy)).code, KILLED);
      await scene.inWorktree(takeOver);
      const state = () => scene.inWorktree("git status; cat shared.txt");
      const before = await state();
      assert.equal((await scene.sync("skipped")).detail, `a ${strategy} is in progress`);
      assert.equal(await state(), before);
      await scene.inWorktree(scene.box.warnings.pop().match(/run there: (.*)/)[1]);
      assert.equal(await scene.inWorktree("git status --porcelain; git rev-parse HEAD"), await scene.remoteTip());
    }
  });
}

Deno.test("a close clears up after a killed sync rather than blame the user for it", async () => {
  await using scene = await conflictScene();
  assert.equal((await armGit(scene)(APPLY, 2, "rebase")).code, KILLED);
  const { code, stderr } = await scene.box.pablo(["task:close", "work"]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /was interrupted: a rebase was left in progress.*refs\/pablo\/trash\/work/);
});

Deno.test("a full disk leaves the previous record whole, and no sync begins without its note", async () => {
  await using scene = await openScene();
  const { box } = scene;
  await scene.onRemote("main", "save news.txt");
  // The record is larger than the limit on a file's size, which git's files here are not.
  scene.amendTask({ prompt: "x".repeat(200_000) });
  const record = box.data("state/shop/work.json");
  const [before, old] = [Deno.readTextFileSync(record), await scene.tip()];
  await box.pabloOk(["--version"]);
  for (const args of [["task:waiting", "work"], APPLY]) {
    const { code, stderr } = await box.run([
      "sh",
      "-c",
      'trap "" XFSZ; ulimit -f 128; exec "$@"',
      "sh",
      PABLO,
      ...args,
    ]);
    assert.equal(code, 1, stderr);
    assert.match(stderr, /Cannot write ".*work\.json"/);
    assert.deepEqual([Deno.readTextFileSync(record), await scene.tip()], [before, old]);
    assert.deepEqual(listFolder(box.data("state/shop")).map(({ name }) => name), ["work.json", "work.lock"]);
  }
  await scene.sync("synced");
});
