import assert from "node:assert/strict";
import { newReport } from "../../src/sync/report.ts";
import { logLateResult, logSync, readLastSync, readSyncHistory } from "../../src/sync/sync_log.ts";
import { Sandbox } from "../support/sandbox.ts";

const SOURCE = { project: "shop", strategy: "rebase" };

Deno.test("a late result replaces its branch's report, and the history keeps 200 runs and skips bad lines", async () => {
  await using box = new Sandbox();
  const host = box.host();
  const old = JSON.stringify({ ...SOURCE, apply: false, timestamp: "2026-01-01T00:00:00+00:00", reports: [] });
  box.write(box.data("logs/sync-history-shop.jsonl"), `${`${old}\n`.repeat(250)}{"cut`);
  const reports = [
    newReport({ branch: "a", action: "conflict", worktree: "/a" }),
    newReport({ branch: "b", action: "dirty" }),
  ];
  await logSync(host, { ...SOURCE, apply: true, reports });
  await logLateResult(host, SOURCE, newReport({ branch: "a", action: "synced" }));

  const actions = (log) => log.reports.map(({ action }) => action);
  assert.deepEqual(actions(readLastSync(host, "shop")), ["synced", "dirty"]);
  assert.equal(readSyncHistory(host, "shop").length, 199);
  assert.deepEqual(readSyncHistory(host, "shop", { limit: 2 }).map(actions), [["synced"], ["conflict", "dirty"]]);
  assert.deepEqual(readSyncHistory(host, "shop", { only: ["conflict"] }).map((log) => log.reports), [
    [newReport({ branch: "a", action: "conflict" })],
  ]);
});
