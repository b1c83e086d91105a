import assert from "node:assert/strict";
import { outcomeOf } from "../../src/forges/github/read_checks.ts";
import { ciVerdict } from "../../src/poller/ci_verdict.ts";
import { aPullRequest } from "../support/pull_request_facts.ts";

const check = (id, state, fields = {}) => ({
  id,
  state,
  outcome: outcomeOf({ state }),
  app: "actions",
  workflow: "CI",
  event: "push",
  name: "test",
  workflowRunId: null,
  ...fields,
});
const superseded = [check(1, "CANCELLED"), check(2, "SUCCESS"), check(3, "SKIPPED", { name: "lint" })];

const CASES = [
  ["a superseded run does not count", { checks: superseded }, "green"],
  ["nor does it in the other order", { checks: superseded.toReversed() }, "green"],
  [
    "the same name in another workflow does",
    { checks: [...superseded, check(0, "FAILURE", { workflow: "Nightly" })] },
    "red",
  ],
  ["a queued re-run replaces a failure", { checks: [check(1, "FAILURE"), check(2, "QUEUED")] }, "pending"],
  [
    "a failure is red while others run",
    { checks: [check(1, "TIMED_OUT"), check(2, "QUEUED", { name: "lint" })] },
    "red",
  ],
  ["a lone cancelled run is blocked", { checks: [check(1, "CANCELLED")] }, "blocked"],
  ["an unknown value is not green", { checks: [check(1, "SOMETHING_NEW")] }, "blocked"],
  ["an ignored check is dropped", { checks: [check(1, "FAILURE", { name: "Needs APPROVAL" })] }, "green"],
  ["checks of another commit are not trusted", { checks: null }, "pending"],
  ["no checks at all is green", { checks: [] }, "green"],
  ["unless the pull request conflicts", { checks: [], mergeable: "conflicting" }, "pending"],
];

const SETTINGS = { ignore_checks: ["approval"], grace_seconds: 120 };

for (const [name, fields, expected] of CASES) {
  Deno.test(`ciVerdict: ${name}`, () => assert.equal(ciVerdict(aPullRequest(fields), SETTINGS, 120), expected));
}

Deno.test("ciVerdict: green waits out the grace period, and red does not", () => {
  assert.equal(ciVerdict(aPullRequest({ checks: [check(1, "SUCCESS")] }), SETTINGS, 119), "pending");
  assert.equal(ciVerdict(aPullRequest({ checks: [check(1, "ERROR")] }), SETTINGS, 0), "red");
});
