import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { nextPoll } from "../../src/dashboard/board/poll_schedule.ts";
import { Sandbox } from "../support/sandbox.ts";
import { seedData } from "../support/seed_data.ts";

Deno.test("the next poll is a whole number of ticks after the last dispatch, wherever in the hour that was", async () => {
  await using box = new Sandbox();
  seedData(box.data());
  box.writeConfig({ state_polling: { interval_minutes: 8 } });
  const started_at = "2026-03-02T09:02:30+00:00";
  box.write(box.data("stamps/dispatch.health"), JSON.stringify({ started_at, outcome: "ok" }));
  box.write(box.data("stamps/shop.poll"), JSON.stringify({ ran_at: Date.parse(started_at) / 1000 }));
  const host = box.host({ now: () => new Date("2026-03-02T09:03:00Z") });
  const config = await loadConfig(host);
  assert.deepEqual(nextPoll(host, config, [config.project("shop")]), new Date("2026-03-02T09:12:30Z"));
});
