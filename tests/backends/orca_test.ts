import assert from "node:assert/strict";
import { countSessions } from "../../src/backends/orca/count_sessions.ts";
import { findHiddenWorktrees } from "../../src/backends/orca/hidden_worktrees.ts";
import { startOrca } from "../support/backend_stand_ins/orca.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a closed Orca has no sessions, but a hidden worktree or an error says nothing of a worktree", async () => {
  await using box = new Sandbox();
  const orca = startOrca(box);
  const count = async () => Object.fromEntries(await countSessions(box.host(), ["/a", "/b"]));
  const none = { busy: 0, waiting: 0 };
  orca.agents = { "/a": ["working", "blocked", "waiting", "done"] };
  assert.deepEqual(await count(), { "/a": { busy: 1, waiting: 3 } });
  orca.agents["/b"] = [];
  assert.deepEqual((await count())["/b"], none);
  orca.failure = "runtime_unavailable";
  assert.deepEqual(await count(), { "/a": none, "/b": none });
  orca.failure = "runtime_timeout";
  await assert.rejects(count, /runtime_timeout/);
});

Deno.test("the doctor says what to switch on when Orca hides a repository's worktrees", async () => {
  await using box = new Sandbox();
  const orca = startOrca(box);
  const hintFor = async (worktrees) => (await findHiddenWorktrees(box.host(), { checkout: box.root, worktrees }))?.hint;
  assert.equal(await hintFor([]), undefined);
  assert.match(await hintFor([box.home]), /Show hidden worktrees/);
  orca.agents = { [box.home]: [] };
  assert.equal(await hintFor([box.home]), undefined);
  orca.repos = [{ path: box.root, externalWorktreeVisibility: "hide" }];
  assert.match(await hintFor([]), /Show hidden worktrees/);
});
