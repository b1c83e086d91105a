import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import * as fc from "fast-check";
import { followBranch } from "../../src/git/followed_branches.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { recoverRewrites } from "../../src/sync/recover_rewrites.ts";
import { undoSync } from "../../src/sync/undo_sync.ts";
import { stopRuns } from "../../src/tasks/agents/stop_runs.ts";
import { inspectForClose } from "../../src/tasks/close/blockers.ts";
import { CloseBlockedError, closeTask } from "../../src/tasks/close/close_task.ts";
import { liveRunsOf } from "../../src/tasks/task_runs.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs } from "../support/sandbox.ts";
import { CLONES, limitFileSize, openScene, saveLarge } from "../support/sync_scene.ts";

const SEED = Number(Deno.env.get("HISTORIES_SEED") ?? 7);
const RUNS = Number(Deno.env.get("HISTORIES_RUNS") ?? 12);

/** Each event writes a line that occurs nowhere else, and notes who must be able to find it again. */
const EVENTS = {
  commit: ({ scene, mine }, line) => (mine.push(line), scene.inWorktree(`save ${line}.txt ${line}`)),
  amend: ({ scene, mine }, line) => {
    mine.push(line);
    return scene.inWorktree(`echo ${line} >${line}.txt; git add ${line}.txt; git commit -q --amend --no-edit`);
  },
  push: ({ scene }) => scene.inWorktree("git push -q --force-with-lease --force-if-includes origin work || true"),
  fetch: ({ scene }) => scene.inWorktree("git fetch -q"),
  collaborator: ({ scene, theirs }, line) => (theirs.push(line), scene.onRemote("work", `save ${line}.txt ${line}`)),
  upstream: ({ scene }, line) => scene.onRemote("main", `save ${line}.txt ${line}`),
  async conflict({ scene, mine }, line) {
    mine.push(line);
    await scene.inWorktree(`save ${line}.txt ${line}`);
    await scene.onRemote("main", `save ${line}.txt other`);
  },
  edit: ({ scene, loose }, line) => (loose.push(["shared.txt", line]), scene.inWorktree(`echo ${line} >>shared.txt`)),
  untracked: ({ scene, loose }, line) => (loose.push([line, line]), scene.inWorktree(`echo ${line} >${line}`)),
  ignored: ({ scene, loose }, line) => (loose.push([".env", line]), scene.inWorktree(`echo ${line} >>.env`)),
  async ignoredUpstream(world, line) {
    if (await world.scene.inWorktree("git ls-files .env")) return;
    await EVENTS.ignored(world, line);
    await world.scene.onRemote("main", `save .env ${line}-example`);
  },
  tidy: ({ scene }) => scene.inWorktree("git add -A; git commit -qm Tidy$(git rev-parse HEAD) || true"),
  async undo({ scene }) {
    const undone = await undoSync(await scene.context(), scene.task())
      .catch((error) => assert.match(error.message, /^Cannot undo/));
    // As the command advises.
    for (const { sha } of undone?.givenBack ?? []) await scene.inWorktree(`git cherry-pick ${sha}`);
  },
  /** The colleague adds a commit, lets the task take it in if it can, and force-pushes it away. */
  async withdraw(world, line) {
    const { scene } = world;
    await scene.onRemote("work", `save withdrawn-${line}.txt`);
    await EVENTS.sync(world);
    const without = `added=$(git log -1 --format=%H -- withdrawn-${line}.txt); git rebase -q --onto $added^ $added`;
    await scene.onRemote("work", without);
    await EVENTS.upstream(world, line);
    const { detail } = await EVENTS.sync(world);
    assert.doesNotMatch(await scene.inRemote("git ls-tree --name-only work"), /withdrawn/);
    const follow = detail.match(/Follow it with: ([^(]*)/)?.[1];
    if (follow) await scene.inWorktree(follow);
  },
  async rename(world) {
    const { scene } = world;
    await EVENTS.sync(world);
    await scene.inRemote("git branch -m work renamed");
    assert.equal((await scene.sync()).action, "remote-rewrite");
    await scene.inRemote("git branch -m renamed work");
    await scene.inWorktree("git fetch -q");
  },
  async renameMain({ scene }) {
    const rename = (names) => scene.inRemote(`[ ! -d ../upstream.git ] || cd ../upstream.git; git branch -m ${names}`);
    await rename("main trunk");
    assert.match((await scene.sync("error")).detail, /is now "trunk"/);
    await rename("trunk main");
    await scene.sync(null, { mode: "dry-run" });
  },
  async fullDisk({ scene, actions }, line) {
    await scene.onRemote("main", `save ${line}.txt ${line}; ${saveLarge(`large-${line}`)}`);
    const state = () => scene.inWorktree("git rev-parse HEAD; git status --porcelain --branch --ignored; cksum *");
    const before = await state();
    const lift = limitFileSize(scene);
    const { action } = await scene.sync();
    lift();
    actions.add(action);
    assert.doesNotMatch(action, /synced|up-to-date/);
    await stopResolver(scene);
    await recoverRewrites(await scene.context());
    assert.equal(await state(), before);
  },
  async sync({ scene, actions }) {
    const main = await scene.remoteTip("main");
    const report = await scene.sync();
    const { action, detail } = report;
    actions.add(action);
    assert.notEqual(action, "error", detail);
    assert.equal(await scene.remoteTip("main"), main);
    const subjects = await scene.subjects(`--no-merges ${scene.primaryRemote}/main..work`);
    assert.deepEqual(subjects, [...new Set(subjects)], "a commit was duplicated");
    if (action === "synced") assert.equal(await scene.remoteTip(), await scene.tip());
    if (/synced|up-to-date/.test(action)) {
      await scene.inWorktree(
        `for sha in ${main} ${await scene.remoteTip()}; do git merge-base --is-ancestor $sha HEAD; done`,
      );
    }
    await stopResolver(scene);
    return report;
  },
};

async function stopResolver(scene) {
  const context = await scene.context();
  await stopRuns(context, scene.task(), liveRunsOf(context.host, scene.task()));
}

const WEIGHTS = { sync: 6, upstream: 3, collaborator: 3, commit: 2, push: 2, tidy: 2 };
const event = fc.oneof(
  ...Object.keys(EVENTS).map((name) => ({ arbitrary: fc.constant(name), weight: WEIGHTS[name] ?? 1 })),
);
const history = fc.record({
  strategy: fc.constantFrom("rebase", "merge"),
  events: fc.array(event, { minLength: 7, maxLength: 12 }),
  isMerged: fc.boolean(),
});

async function assertNothingLost({ scene, mine, theirs, loose }) {
  const linesIn = async (sh, refs) => {
    // In the LFS clone, git holds a pointer with the hash of each line.
    const found = await sh(`git grep -h -e ^line -e ^oid ${refs} -- || true`);
    const isStored = (line) => found.includes(createHash("sha256").update(`${line}\n`).digest("hex"));
    return [...found.split("\n"), ...[...mine, ...theirs].filter(isStored)];
  };
  const onRemote = await linesIn(scene.inRemote, "work");
  for (const line of theirs) assert.ok(onRemote.includes(line), `the collaborator's ${line} left the remote branch`);
  const isOpen = pathExists(scene.worktree);
  const kept = isOpen ? await linesIn(scene.inWorktree, "HEAD") : [
    ...onRemote,
    ...await linesIn(scene.inCheckout, [`${scene.primaryRemote}/main`, ...await scene.trashRefs()].join(" ")),
    ...(await scene.inCheckout(`cat "${scene.box.data("trash/shop/work")}"/*/.env || true`)).split("\n"),
  ];
  for (const line of mine) assert.ok(kept.includes(line), `the committed ${line} is lost`);
  for (const [file, line] of loose) {
    const lines = isOpen ? readText(join(scene.worktree, file))?.split("\n") : kept;
    assert.ok(lines?.includes(line), `${line} is lost from ${file}`);
  }
}

Deno.test("no history loses a commit or a file through sync, poll and close", needs("gh", "git-lfs"), async () => {
  const actions = new Set();
  let played = 0;
  const property = fc.asyncProperty(history, async ({ strategy, events, isMerged }) => {
    const clone = Object.keys(CLONES)[played++ % Object.keys(CLONES).length];
    await using scene = await openScene({ project: { sync: { strategy } }, clone });
    // As task:start does.
    await followBranch(scene.box.host(), scene.worktree, "origin", "work");
    await scene.inWorktree("git fetch -q origin");
    const world = { scene, actions, mine: [], theirs: [], loose: [] };
    for (const [index, name] of [...events, "sync"].entries()) {
      await Promise.try(EVENTS[name], world, `line${index}`).catch((cause) => {
        throw new Error(`Event ${index}, ${name}, failed in a ${clone} clone`, { cause });
      });
      if (name === "sync") await assertNothingLost(world);
    }
    const pull = (await startLocalGitHub(scene.box)).addRepository("acme/shop", scene.checkout).openPullRequest("work");
    if (isMerged) pull.merge();
    const main = await scene.remoteTip("main");
    const context = await scene.context();
    assert.deepEqual((await pollProject(context)).map(({ error }) => error), [null]);
    if (scene.task()) {
      await closeTask(context, scene.task()).catch(async (error) => {
        assert.ok(error instanceof CloseBlockedError, error);
        await assertNothingLost(world);
        await closeTask(context, scene.task(), { discard: (await inspectForClose(context, scene.task())).blockers });
      });
    }
    assert.ok(!pathExists(scene.worktree));
    await assertNothingLost(world);
    assert.equal(await scene.remoteTip("main"), main);
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  // The histories must not all be turned away at the door.
  for (const action of ["synced", "conflict", "dirty", "local-rewrite", "remote-rewrite", "error"]) {
    assert.ok(actions.has(action), action);
  }
});
