import assert from "node:assert/strict";
import { agentStats } from "../../src/analytics/agent_stats.ts";
import { dailyCounts } from "../../src/analytics/daily_counts.ts";
import { readLog } from "../../src/analytics/read_log.ts";
import { stateStats } from "../../src/analytics/state_stats.ts";
import { taskStats } from "../../src/analytics/task_stats.ts";
import { Sandbox } from "../support/sandbox.ts";
import { seedData, seedEvents } from "../support/seed_data.ts";

const on = (day, type, fields = {}) => ({
  ts: `2026-${day}T12:00:00+00:00`,
  project: "shop",
  branch: "a",
  type,
  ...fields,
});

Deno.test("every event of a log that spans many chunks and months is read", async () => {
  await using box = new Sandbox();
  seedData(box.data(), { events: 4000, days: 70 });
  const { tasks, skipped } = readLog(box.host());
  assert.deepEqual([tasks.flatMap((task) => task.events).length, skipped], [4000, 0]);
});

Deno.test("a character that straddles two chunks stays whole", async () => {
  await using box = new Sandbox();
  const branch = "字".repeat(50_000);
  seedEvents(box.data(), [on("03-01", "task_opened", { branch })]);
  assert.equal(readLog(box.host()).tasks[0].branch, branch);
});

Deno.test("foreign lines are counted, blank ones are not, and months before the period stay unread", async () => {
  await using box = new Sandbox();
  box.write(box.data("analytics/shop/2026-02.jsonl"), "garbage\n");
  const foreign = [
    null,
    [],
    on("03-09", "deployed"),
    on("03-09", "task_opened", { ts: "soon" }),
    on("03-09", "state_entered"),
  ];
  box.write(
    box.data("analytics/shop/2026-03.jsonl"),
    `${foreign.map((line) => JSON.stringify(line)).join("\r\n")}\n\n`,
  );
  seedEvents(box.data(), [on("03-01", "task_opened"), on("03-10", "task_closed")]);
  const { tasks, skipped } = readLog(box.host(), { since: new Date("2026-03-05") });
  assert.deepEqual([tasks[0].events.map((event) => event.type), skipped], [["task_closed"], 5]);
});

Deno.test("a branch name that is used again joins no stay, wait or close across the two tasks", async () => {
  await using box = new Sandbox();
  const move = { from: "in-progress", to: "draft" };
  seedEvents(box.data(), [
    on("03-01", "state_entered", move),
    on("03-02", "agent_run_finished", { agent: "ci-analyst" }),
    on("03-03", "task_closed", { merged: true, duration_s: 5 }),
    on("03-05", "task_opened"),
    on("03-06", "state_entered", move),
  ]);
  const { tasks } = readLog(box.host());
  assert.deepEqual(stateStats(tasks), [{ state: "draft", entries: 2, avg_dwell_s: 2 * 86_400 }]);
  assert.equal(agentStats(tasks)[0].avg_user_wait_s, -1);
  assert.deepEqual(taskStats(tasks).map(({ opened, closed }) => [opened, closed]), [[1, 0]]);
  assert.deepEqual(dailyCounts(tasks, undefined, new Date("2026-03-06T00:00:00Z")), [
    { day: "2026-03-03", opened: 0, closed: 1 },
    { day: "2026-03-04", opened: 0, closed: 0 },
    { day: "2026-03-05", opened: 1, closed: 0 },
    { day: "2026-03-06", opened: 0, closed: 0 },
  ]);
});
