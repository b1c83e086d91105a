import assert from "node:assert/strict";
import * as fc from "fast-check";
import { currentChecks } from "../../src/forges/checks.ts";
import { outcomeOf } from "../../src/forges/github/read_checks.ts";

function check(id, state, rest = {}) {
  const source = { app: "github-actions", workflow: "CI", event: "push", url: null, workflowRunId: null };
  return { id, state, name: "test", ...source, ...rest };
}

const ids = (checks) => checks.map(({ id }) => id).sort();

Deno.test("currentChecks keeps the latest of each check that is no job, in whatever order they come", async () => {
  const checks = [
    check(1, "CANCELLED"),
    check(2, "FAILURE"),
    check(7, "QUEUED"),
    check(3, "FAILURE", { workflow: "Nightly" }),
    check(4, "FAILURE", { event: "pull_request" }),
    check(5, "FAILURE", { app: "other" }),
    check(6, "SKIPPED", { name: "lint" }),
  ];
  const shuffled = fc.shuffledSubarray(checks, { minLength: checks.length });
  await fc.assert(fc.property(shuffled, (order) => assert.deepEqual(ids(currentChecks(order, [])), [3, 4, 5, 6, 7])), {
    seed: 1,
  });
});

Deno.test("currentChecks ignores by part of the name or workflow, and a blank entry ignores nothing", () => {
  const checks = [
    check(1, "FAILURE", { name: "codecov/patch" }),
    check(2, "FAILURE", { workflow: "Nightly" }),
    check(3, "FAILURE"),
  ];
  assert.deepEqual(ids(currentChecks(checks, ["CodeCov", "night"])), [3]);
  assert.deepEqual(ids(currentChecks(checks, ["", " "])), [1, 2, 3]);
});

Deno.test("outcomeOf passes only what is known to be green", () => {
  const expected = {
    passed: ["SUCCESS", "NEUTRAL", "SKIPPED"],
    failed: ["FAILURE", "TIMED_OUT", "STARTUP_FAILURE", "ERROR"],
    pending: ["QUEUED", "IN_PROGRESS", "WAITING", "PENDING", "REQUESTED", "EXPECTED"],
    blocked: ["CANCELLED", "STALE", "ACTION_REQUIRED", "COMPLETED", "SOMETHING_NEW", ""],
  };
  assert.deepEqual(
    { ...Object.groupBy(Object.values(expected).flat(), (state) => outcomeOf(check(1, state))) },
    expected,
  );
});
