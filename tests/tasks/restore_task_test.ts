import assert from "node:assert/strict";
import { readLog } from "../../src/analytics/read_log.ts";
import { DAY_MS } from "../../src/platform/clock.ts";
import { closeTask } from "../../src/tasks/close/close_task.ts";
import { restoreTask } from "../../src/tasks/close/restore_task.ts";
import { openScene } from "../support/sync_scene.ts";

Deno.test("a restored task's second life counts from the restore, and its note names the project", async () => {
  await using scene = await openScene({ project: { startup_script: "up.sh" } });
  const created = Date.parse(scene.task().created_at);
  const onDay = (day) => scene.context({ now: () => new Date(created + day * DAY_MS) });
  await closeTask(await onDay(1), scene.task());
  const { notes } = await restoreTask(await onDay(5), "work");
  assert.match(notes.join("\n"), /pablo task:relaunch --only=startup-script --project shop work/);
  await closeTask(await onDay(7), scene.task());
  const [{ events }] = readLog(scene.box.host(), { projects: ["shop"] }).tasks;
  const lives = events.filter(({ type }) => type === "task_closed").map(({ duration_s }) => duration_s * 1000 / DAY_MS);
  assert.deepEqual(lives, [1, 2]);
});
