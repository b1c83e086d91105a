import assert from "node:assert/strict";
import { join } from "node:path";
import { JOBS } from "../../src/dispatch/jobs.ts";
import { isSupervised, listRuns, readRun, runFolder } from "../../src/runs/run_store.ts";
import { readLastSync } from "../../src/sync/sync_log.ts";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { eventually, needs, PABLO } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { openScene } from "../support/sync_scene.ts";

/** Git takes such a line for a comment when it continues a rebase. */
const SUBJECT = "#45 Ours";
const REBASE = ({ prompt }) => ({ shell: prompt.match(/git rebase [0-9a-f]{40}/)[0] });
const CONTINUE = { shell: "git add shared.txt && GIT_EDITOR=true git rebase --continue" };
const DONE = { answer: "Kept both.\n\nPABLO_SYNC_OK" };

/** A sync that has met a conflict and queued the resolver. The test starts the supervisor, so that it can also end it. */
async function openConflict(program, { alsoCommit = "", collaborator = "" } = {}) {
  const scene = await openScene();
  const { box } = scene;
  const model = new ScriptedModel();
  box.defer(() => model[Symbol.asyncDispose]());
  if (program === "builtin") box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  const runtime = program === "builtin" ? { agent_runtime: program } : useRuntime(box, program, model);
  box.writeConfig({ agent_backend: "headless", ...runtime });
  await scene.inWorktree(`echo ours >shared.txt; ${alsoCommit}
    git commit -qam "${SUBJECT}"; publish; git branch bookmark; git config rebase.updateRefs true`);
  await scene.onRemote("main", "save shared.txt theirs");
  if (collaborator) await scene.onRemote("work", collaborator);
  const old = await scene.tip();
  await scene.sync("conflict");
  const [{ run_id: runId }] = listRuns(box.host());
  const file = join(scene.worktree, "shared.txt");

  const supervise = (...script) => {
    model.script = script;
    return box.spawn([PABLO, "internal:run", runFolder(box.host(), runId)], { env: { PABLO_SHIM: "" } });
  };
  return Object.assign(scene, {
    model,
    old,
    runId,
    resolution: [{ read: file }, { write: file, content: "ours and theirs\n" }],
    supervise,
    run: () => readRun(box.host(), runId),
    report: () => readLastSync(box.host(), "shop").reports[0],
    /** Starts the supervisor, and returns it once the model has played the steps and hangs. */
    async hangAfter(...steps) {
      const reached = Promise.withResolvers();
      const supervisor = supervise(...steps, () => (reached.resolve(), { hang: true }));
      await Promise.race([reached.promise, supervisor.status]);
      return supervisor;
    },
    async assertRolledBack(status, detail) {
      assert.deepEqual([scene.run().status, scene.report().action], [status, "conflict"]);
      assert.match(scene.report().detail, detail);
      assert.equal(await scene.inWorktree("git status --porcelain --branch; git rev-parse HEAD"), `## work\n${old}`);
      assert.equal(scene.task().rewrite, undefined);
    },
  });
}

const ON_CLAUDE = needsRuntime("claude");

Deno.test("a conflict that the resolver resolves is verified, logged and can be undone", ON_CLAUDE, async () => {
  await using scene = await openConflict("claude");
  const doubtful = { answer: "Kept both.\n\nPABLO_REVIEW: the order in shared.txt\nPABLO_SYNC_OK" };
  await scene.supervise(REBASE, ...scene.resolution, CONTINUE, doubtful).output();
  const inbox = async () => (await scene.box.pabloJson(["task:list", "--format=json"])).tasks[0].attention;
  const { reason, command } = await inbox();
  assert.equal(reason, "the resolver asks for another look: the order in shared.txt");
  assert.match(await scene.box.pabloOk(command.split(" ").slice(1)), /Kept both/);
  assert.equal(await inbox(), null);
  const { status, error, handle } = scene.run();
  assert.deepEqual([status, error], ["succeeded", null]);
  assert.deepEqual([scene.report().action, scene.report().agent_handle], ["synced", handle]);
  assert.equal(await scene.inRemote("git show work:shared.txt"), "ours and theirs");
  assert.deepEqual([await scene.subjects(), await scene.tip("bookmark")], [["Save mine.txt", SUBJECT], scene.old]);
  await scene.sync("up-to-date");
  await scene.box.pabloOk(["sync:undo", "work"]);
  assert.equal(await scene.tip(), scene.old);
});

Deno.test("a resolver that gives up fails its run, and the log says why and how to reopen it", ON_CLAUDE, async () => {
  await using scene = await openConflict("claude");
  const answer = "PABLO_CONFLICT_UNRESOLVABLE: shared.txt — the sides disagree";
  await scene.supervise(REBASE, { shell: "git rebase --abort" }, { answer }).output();
  await scene.assertRolledBack("failed", /gave up: shared.txt — the sides disagree/);
  assert.deepEqual(await scene.trashRefs(), []);
  const log = await scene.box.pabloOk(["sync:log"]);
  assert.match(
    log,
    /🚫 work +conflict\n +shared.txt\n.*gave up.*\n +pablo agent:resume .*\n +claude --resume [\w-]{36}$/,
  );
  assert.equal((await scene.sync("conflict")).agent_handle, scene.run().handle);
  assert.equal(listRuns(scene.box.host()).length, 1);
});

Deno.test("markers that the resolver committed are not taken for success, nor pushed", ON_CLAUDE, async () => {
  await using scene = await openConflict("claude");
  await scene.supervise(REBASE, CONTINUE, DONE).output();
  await scene.assertRolledBack("failed", /markers were left in shared.txt/);
  assert.match(await scene.inCheckout(`git show ${await scene.trashRefs()}:shared.txt`), /^<<<<<<</);
  assert.equal(await scene.remoteTip(), scene.old);
});

Deno.test(
  "a resolution is pushed only once verify_command has passed, in the sandbox or without one",
  needs("bwrap"),
  async () => {
    for (const [sandbox, word] of [["on", "theirs"], ["on", "absent"], ["off", "absent"]]) {
      await using scene = await openConflict("builtin");
      const settings = `agents.sandbox: ${sandbox}\nverify_command: touch left; grep ${word} shared.txt\n`;
      Deno.writeTextFileSync(scene.box.data("projects/shop.yaml"), settings, { append: true });
      const inSandbox = { shell: "pablo sandbox <<<'echo ours and theirs >shared.txt'" };
      await scene.supervise(REBASE, sandbox === "on" ? inSandbox : { shell: "echo both >shared.txt" }, CONTINUE, DONE)
        .output();
      assert.equal(await scene.inWorktree("git clean -f"), sandbox === "on" ? "" : "Removing left");
      if (word === "absent") await scene.assertRolledBack("failed", /verify_command failed: exit code 1/);
      else assert.equal(scene.report().action, "synced");
      assert.equal(await scene.inRemote("git show work:shared.txt"), word === "absent" ? "ours" : "ours and theirs");
    }
  },
);

Deno.test("a resolver that dies half way has its work saved and rolled back", ON_CLAUDE, async () => {
  await using scene = await openConflict("claude");
  await scene.supervise(REBASE, ...scene.resolution, { httpError: 400 }).output();
  await scene.assertRolledBack("failed", /a rebase was left in progress/);
  assert.equal(await scene.inCheckout(`git show ${await scene.trashRefs()}:shared.txt`), "ours and theirs");
});

Deno.test("a resolver whose push loses the lease is rolled back, and the other commit stays", async () => {
  await using scene = await openConflict("builtin");
  await scene.onRemote("work", "save theirs.txt");
  await scene.supervise(REBASE, { shell: "git checkout --theirs -- shared.txt" }, CONTINUE, DONE).output();
  await scene.assertRolledBack("failed", /was not pushed.*origin\/work has moved/);
  assert.equal(await scene.inRemote("git show work:theirs.txt"), "theirs.txt");
});

Deno.test("a commit that the resolver skips is named, and is a failure if more than the conflict goes with it", async () => {
  const skip = [REBASE, { shell: "git rebase --skip" }, DONE];
  await using superseded = await openConflict("builtin");
  await superseded.supervise(...skip).output();
  assert.equal(superseded.report().action, "synced");
  assert.match(superseded.report().detail, /it left out \w+ "#45 Ours" by Test$/);

  await using lossy = await openConflict("builtin", { alsoCommit: "echo more >>mine.txt" });
  await lossy.supervise(...skip).output();
  await lossy.assertRolledBack("failed", /the work of \w+ "#45 Ours" by Test was dropped/);
});

Deno.test("a resolver that drops a collaborator's commit fails, and the remote keeps that commit", async () => {
  await using scene = await openConflict("builtin", { collaborator: "save theirs.txt" });
  const theirs = await scene.remoteTip();
  const dropIt = [{ shell: `git rebase ${theirs}` }, { shell: `git rebase --onto origin/main ${theirs}` }];
  await scene.supervise(...dropIt, DONE).output();
  await scene.assertRolledBack("failed", /the work of .*"Save theirs.txt" by Test was dropped/);
  assert.equal(await scene.remoteTip(), theirs);
});

Deno.test("a resolver whose worktree was edited while it was queued touches nothing, and gets another turn", async () => {
  await using scene = await openConflict("builtin");
  await scene.inWorktree("echo typing >>mine.txt");
  await scene.supervise(REBASE).output();
  assert.deepEqual([scene.run().error, scene.model.requests], ["Nothing was touched: uncommitted: mine.txt", []]);
  assert.equal(await scene.inWorktree("git status --porcelain"), "M mine.txt");
  await scene.inWorktree("git stash -q");
  await scene.sync("conflict");
  assert.equal(listRuns(scene.box.host()).length, 2);
});

Deno.test("closing with --yes stops the resolver, whose unfinished rebase then blocks nothing", async () => {
  await using scene = await openConflict("builtin");
  const supervisor = await scene.hangAfter(REBASE);
  assert.match((await scene.box.pablo(["task:close", "work"])).stderr, /rebase-conflict-resolver is running/);
  await scene.box.pabloOk(["task:close", "work", "--yes"]);
  await supervisor.output();
  assert.deepEqual([scene.run().status, scene.task()], ["stopped", null]);
  assert.match(scene.report().detail, /was stopped; a rebase was left in progress/);
});

Deno.test("after its supervisor is killed, a poll rolls the resolver back, unless the user has taken over", async () => {
  for (const isTakenOver of [false, true]) {
    await using scene = await openConflict("builtin");
    const supervisor = await scene.hangAfter(REBASE, ...scene.resolution);
    const resolved = await scene.inWorktree("git hash-object shared.txt");
    const seen = 'cat "$(git rev-parse --git-dir)/pablo-resolver-edits" || true';
    await eventually("the edit to be seen", async () => (await scene.inWorktree(seen)).includes(resolved));
    supervisor.kill("SIGKILL");
    await supervisor.output();
    await eventually("the lock", () => !isSupervised(scene.box.host(), scene.runId));
    if (isTakenOver) scene.box.write(join(scene.worktree, "shared.txt"), "by hand\n");
    await JOBS.poll.run(await scene.context());
    if (isTakenOver) assert.equal(await scene.inWorktree("git branch --show-current; cat shared.txt"), "by hand");
    else await scene.assertRolledBack("failed", /a rebase was left in progress/);
  }
});
