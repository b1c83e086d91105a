import assert from "node:assert/strict";
import { notePullRequest } from "../../src/tasks/task_pull_request.ts";

Deno.test("after the clock was set back, a task's baselines do not stay in the future", () => {
  const [now, future] = ["2026-03-02T09:00:00+00:00", "2026-03-02T15:00:00+00:00"];
  const task = { state_entered_at: future, needs_testing_entered_at: future, issue: null };
  notePullRequest(task, { number: 1, url: "", headSha: "a", state: "open", isDraft: true }, new Date(now));
  assert.deepEqual([task.state_entered_at, task.needs_testing_entered_at], [now, now]);
});
