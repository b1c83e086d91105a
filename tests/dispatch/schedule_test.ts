import assert from "node:assert/strict";
import { backOffUntil, dueJobs } from "../../src/dispatch/schedule.ts";
import { writeStamp } from "../../src/dispatch/stamps.ts";
import { at } from "../support/pull_request_facts.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("the wait doubles from the second failure, up to the job's interval", () => {
  const minutes = (failures, interval) =>
    backOffUntil({ consecutive_failures: failures, last_attempt_at: at(0) }, interval)?.getUTCMinutes() ?? null;
  assert.deepEqual([1, 2, 3, 4, 5000].map((failures) => minutes(failures, 30)), [null, 10, 20, 30, 30]);
  assert.equal(minutes(9, 1), 5);
});

Deno.test("a job is due after its interval, and with a stamp that is unreadable or from the future", async () => {
  await using box = new Sandbox();
  const project = {
    name: "shop",
    state_polling: { interval_minutes: 10 },
    sync: { interval_minutes: 30 },
    main_update: { enabled: false },
  };
  const dueAtMinute = (minute) => dueJobs(box.host({ now: () => new Date(at(minute)) }), project);
  for (const job of ["poll", "sync"]) writeStamp(box.host(), "shop", job, new Date(at(10)), 0);
  assert.deepEqual([19, 20, 40, 0].map(dueAtMinute), [[], ["poll"], ["poll", "sync"], ["poll", "sync"]]);
  box.write(box.data("stamps/shop.sync"), "{");
  assert.deepEqual(dueAtMinute(11), ["sync"]);
});
