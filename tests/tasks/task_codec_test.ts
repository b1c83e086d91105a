import assert from "node:assert/strict";
import { decodeTask } from "../../src/tasks/task_codec.ts";

const SEEN_AT = "2026-03-02T09:00:00+00:00";

function decode(fields) {
  return decodeTask({ project: "shop", branch: "hat", worktree_path: "/shop/hat", ...fields }, new Date());
}

Deno.test("an older record gets what a poll must remember from its cache", () => {
  const cached = { pr: { number: 1, state: "open" }, sessions: { busy: 1, waiting: 0, seen_at: SEEN_AT } };
  const task = decode({ cached });
  assert.deepEqual([task.pr_state, task.session_busy_at], ["open", SEEN_AT]);
  assert.equal(decode({ cached_pr_state: "📝 draft #88" }).pr_state, "draft");
});

Deno.test("the cache has no effect on a record that knows its pull request's state", () => {
  const cached = { pr: { number: 1, state: "open" } };
  assert.equal(decode({ cached, pr_state: "draft" }).pr_state, "draft");
  assert.equal(decode({ cached, pr_state: null }).pr_state, null);
});
