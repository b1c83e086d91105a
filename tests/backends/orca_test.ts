import assert from "node:assert/strict";
import { countSessions } from "../../src/backends/orca/count_sessions.ts";
import { startOrca } from "../support/backend_stand_ins/orca.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a closed Orca has no sessions, but a truncated list or an error says nothing of a worktree", async () => {
  await using box = new Sandbox();
  const orca = startOrca(box);
  const count = async () => Object.fromEntries(await countSessions(box.host(), ["/a", "/b"]));
  const none = { busy: 0, waiting: 0 };
  orca.agents = { "/a": ["working", "blocked", "waiting", "done"] };
  assert.deepEqual(await count(), { "/a": { busy: 1, waiting: 3 }, "/b": none });
  orca.truncated = true;
  assert.deepEqual(await count(), { "/a": { busy: 1, waiting: 3 } });
  orca.failure = "runtime_unavailable";
  assert.deepEqual(await count(), { "/a": none, "/b": none });
  orca.failure = "runtime_timeout";
  await assert.rejects(count, /runtime_timeout/);
});
