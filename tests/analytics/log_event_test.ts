import assert from "node:assert/strict";
import { logEvent } from "../../src/analytics/log_event.ts";
import { readLog } from "../../src/analytics/read_log.ts";
import { Sandbox } from "../support/sandbox.ts";

const MOVE = { type: "state_entered", project: "shop", branch: "me/é-1", from: "draft", to: "ci-red" };
const RUN = {
  type: "agent_run_finished",
  project: "shop",
  branch: "me/é-1",
  agent: "ci-analyst",
  started_at: "2026-03-31T23:50:00+00:00",
  finished_at: "2026-03-31T23:59:00+00:00",
};

const hostAt = (box, time) => box.host({ now: () => new Date(time) });

Deno.test("an event is one line in the file of its UTC month, with the common fields first", async () => {
  await using box = new Sandbox();
  logEvent(hostAt(box, "2026-04-01T01:00:00+02:00"), MOVE);
  assert.equal(
    Deno.readTextFileSync(box.data("analytics/shop/2026-03.jsonl")),
    '{"ts":"2026-03-31T23:00:00+00:00","project":"shop","type":"state_entered","branch":"me/é-1","from":"draft","to":"ci-red"}\n',
  );
});

Deno.test("an event after a torn line survives, and the torn line is counted", async () => {
  await using box = new Sandbox();
  box.write(box.data("analytics/shop/2026-03.jsonl"), '{"ts":"2026-03-0');
  logEvent(hostAt(box, "2026-03-05T00:00:00Z"), MOVE);
  const { tasks, skipped } = readLog(box.host());
  assert.deepEqual([tasks[0].events.map((event) => event.to), skipped], [["ci-red"], 1]);
});

Deno.test("a finished run is appended once, even when reported again in the next month", async () => {
  await using box = new Sandbox();
  logEvent(hostAt(box, RUN.finished_at), RUN);
  logEvent(hostAt(box, RUN.finished_at), RUN);
  logEvent(hostAt(box, "2026-04-01T00:05:00Z"), RUN);
  logEvent(hostAt(box, "2026-04-01T00:05:00Z"), { ...RUN, agent: "pr-feedback" });
  const agentsIn = (month) =>
    Deno.readTextFileSync(box.data(`analytics/shop/${month}.jsonl`)).trim().split("\n").map((line) =>
      JSON.parse(line).agent
    );
  assert.deepEqual([agentsIn("2026-03"), agentsIn("2026-04")], [["ci-analyst"], ["pr-feedback"]]);
});

Deno.test("a failure to log goes to the error log, or else becomes a warning", async () => {
  await using box = new Sandbox();
  box.write(box.data("analytics/shop"), "a file where the folder belongs");
  logEvent(box.host(), MOVE);
  assert.match(Deno.readTextFileSync(box.data("analytics/analytics-errors.log")), /state_entered shop\/me\/é-1: /);
  assert.deepEqual(box.warnings, []);

  logEvent(box.host({ env: { ...box.env, PABLO_ANALYTICS_DIR: box.data("analytics/shop") } }), MOVE);
  assert.match(box.warnings.join(), /Cannot write the analytics log/);
});
