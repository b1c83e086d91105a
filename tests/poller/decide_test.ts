import assert from "node:assert/strict";
import { decide } from "../../src/poller/decide.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { aPullRequest, at } from "../support/pull_request_facts.ts";

function decision(state, { task = {}, pr = {}, ...facts } = {}) {
  return decide({
    task: newTask({ project: "shop", branch: "hat", worktree_path: "/hat", state, ...task }, new Date(at(10))),
    pr: aPullRequest(pr),
    ...{ issue: null, signal: "QA failed", signalKind: "label", ci: "pending", wasReady: true },
    reviews: { verdict: "none", standing: [] },
    ...facts,
  });
}

const changes = { verdict: "changes", standing: ["r1"] };
const approved = { verdict: "approved", standing: [] };
const handled = { handled_reviews: ["r1"] };
const labelled = (minute, label = "QA failed") => ({ labelEvents: [{ label, at: at(minute) }] });
const jira = (status) => ({ signalKind: "status", issue: { status, history: [] } });

const CASES = [
  ["in-progress", "a draft is pushed", { pr: { isDraft: true }, ci: "red" }, null],
  ["in-progress", "a pull request is opened as ready", { pr: { createdAt: at(11) } }, "draft"],
  ["in-progress", "it was ready before", {}, null],
  ["waiting", "anything happens", { ci: "red", reviews: changes }, null],
  ["waiting", "the pull request is closed", { pr: { state: "closed" } }, "closed"],
  ["draft", "checks are blocked", { ci: "blocked" }, null],
  ["ci-red", "the analysed commit is still red", { ci: "red", task: { ci_analysed_sha: "head" } }, null],
  ["ci-red", "a new commit is red", { ci: "red", task: { ci_analysed_sha: "old" } }, "ci-red"],
  ["waiting-review", "CI is red and it is approved", { ci: "red", reviews: approved }, "ci-red"],
  ["waiting-review", "red is ignored", { ci: "red", reviews: approved, task: { ci_ignored: true } }, "approved"],
  ["waiting-review", "the review was handled", { reviews: changes, task: handled }, null],
  ["ready-to-review", "changes are requested", { reviews: changes }, "request-changes"],
  ["approved", "changes are requested", { reviews: changes }, "request-changes"],
  ["needs-testing", "CI is red", { ci: "red" }, null],
  ["needs-testing", "the label is added", { pr: labelled(11), reviews: changes }, "testing-failed"],
  ["needs-testing", "the label is older", { pr: labelled(9) }, null],
  ["needs-testing", "the label was handled", { pr: labelled(11), task: { last_handled_signal_at: at(11) } }, null],
  ["needs-testing", "another label is added", { pr: labelled(11, "qa failed") }, null],
  ["needs-testing", "the status changes to the signal", jira("QA failed"), "testing-failed"],
  ["needs-testing", "the status was that already", {
    ...jira("QA failed"),
    task: { last_seen_issue_status: "QA failed" },
  }, null],
  ["needs-testing", "the status is unknown", { signalKind: "status" }, null],
  ["request-changes", "pr-feedback is running", { reviews: approved, feedbackRun: "running" }, null],
  ["request-changes", "the reviewer approves", { reviews: approved, feedbackRun: "failed" }, "approved"],
  ["request-changes", "its draft is approved while CI runs", { reviews: approved, pr: { isDraft: true } }, "draft"],
  ["draft", "it is green, with changes to make", { ci: "green", reviews: changes }, "request-changes"],
  ["request-changes", "the review is gone after a plan", { feedbackRun: "succeeded" }, "ready-to-review"],
  ["request-changes", "the review is gone after a failed run", { feedbackRun: "failed" }, null],
  ["testing-failed", "the user marks it ready", { pr: { readyAt: at(11) } }, "draft"],
  ["testing-failed", "PABLO marked it ready in the same second", { pr: { readyAt: at(10) } }, null],
  ["closed", "it stays closed", { pr: { state: "closed" } }, null],
];

for (const [state, when, facts, expected] of CASES) {
  Deno.test(`${state} ${expected ? `goes to ${expected}` : "stays"} when ${when}`, () => {
    assert.equal(decision(state, facts)?.to ?? null, expected);
  });
}
