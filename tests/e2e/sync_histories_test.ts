import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { pathExists, readText } from "../../src/platform/files.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { undoSync } from "../../src/sync/undo_sync.ts";
import { stopRuns } from "../../src/tasks/agents/stop_runs.ts";
import { inspectForClose } from "../../src/tasks/close/blockers.ts";
import { CloseBlockedError, closeTask } from "../../src/tasks/close/close_task.ts";
import { liveRunsOf } from "../../src/tasks/task_runs.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs } from "../support/sandbox.ts";
import { openScene } from "../support/sync_scene.ts";

const SEED = Number(Deno.env.get("HISTORIES_SEED") ?? 7);
const RUNS = Number(Deno.env.get("HISTORIES_RUNS") ?? 10);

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
  async sync({ scene, actions }) {
    const main = await scene.remoteTip("main");
    const { action, detail } = await scene.sync();
    actions.add(action);
    assert.notEqual(action, "error", detail);
    assert.equal(await scene.remoteTip("main"), main);
    const subjects = await scene.subjects("--no-merges origin/main..work");
    assert.deepEqual(subjects, [...new Set(subjects)], "a commit was duplicated");
    const context = await scene.context();
    await stopRuns(context, scene.task(), liveRunsOf(context.host, scene.task()));
  },
};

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
  const linesIn = async (sh, refs) => (await sh(`git grep -h line ${refs} -- || true`)).split("\n");
  const onRemote = await linesIn(scene.inRemote, "work");
  for (const line of theirs) assert.ok(onRemote.includes(line), `the collaborator's ${line} left the remote branch`);
  const isOpen = pathExists(scene.worktree);
  const kept = isOpen ? await linesIn(scene.inWorktree, "HEAD") : [
    ...onRemote,
    ...await linesIn(scene.inCheckout, ["origin/main", ...await scene.trashRefs()].join(" ")),
    ...(await scene.inCheckout(`cat "${scene.box.data("trash/shop/work")}"/*/.env || true`)).split("\n"),
  ];
  for (const line of mine) assert.ok(kept.includes(line), `the committed ${line} is lost`);
  for (const [file, line] of loose) {
    const lines = isOpen ? readText(join(scene.worktree, file))?.split("\n") : kept;
    assert.ok(lines?.includes(line), `${line} is lost from ${file}`);
  }
}

Deno.test("no history loses a commit or a file through sync, poll and close", needs("gh"), async () => {
  const actions = new Set();
  const property = fc.asyncProperty(history, async ({ strategy, events, isMerged }) => {
    await using scene = await openScene({ project: { sync: { strategy } } });
    const world = { scene, actions, mine: [], theirs: [], loose: [] };
    for (const [index, name] of [...events, "sync"].entries()) {
      await EVENTS[name](world, `line${index}`);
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
  for (const action of ["synced", "conflict", "dirty", "local-rewrite"]) assert.ok(actions.has(action), action);
});
