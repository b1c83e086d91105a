import assert from "node:assert/strict";
import { attentionOf } from "../../src/inbox/attention.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { countAgents } from "../../src/tasks/task_runs.ts";

function attention(state, { runs = [], cached = {}, hasQa = true, ...fields } = {}) {
  const pr = { number: 1, state: "open" };
  const id = { project: "shop", branch: "hat", worktree_path: "/hat" };
  const task = newTask({ ...id, state, cached: { pr, ...cached }, ...fields }, new Date());
  const project = { name: "shop", repo: { forge: "github" }, testing: { enabled: hasQa } };
  const result = attentionOf({ task, project, runs, agents: countAgents(task, runs), isAmbiguous: false });
  return result && `${result.reason}: ${result.command}`;
}

const run = (agent, status) => ({ runs: [{ agent, status }] });
const pushed = { ...run("pr-feedback", "succeeded"), head_sha: "new", state_entered_sha: "old" };

const CASES = [
  ["ci-red", run("ci-analyst", "running"), null],
  ["ci-red", run("ci-analyst", "succeeded"), "ci-analyst has a plan: pablo task:plan hat"],
  ["ci-red", run("ci-analyst", "timed-out"), "ci-analyst timed out: pablo task:relaunch --only=ci-analyst hat"],
  ["ci-red", run("ci-analyst", "stopped"), "ci-analyst has no plan: pablo task:relaunch hat"],
  ["draft", run("rebase-conflict-resolver", "failed"), "rebase-conflict-resolver failed: pablo agent:logs hat"],
  ["draft", run("task-analyst", "succeeded"), null],
  ["draft", run("task-analyst", "failed"), "task-analyst failed: pablo agent:logs hat"],
  [
    "needs-testing",
    { ...run("task-analyst", "failed"), cached: { ci: "red" } },
    "CI is red: pablo task:state ci-red hat",
  ],
  [
    "ci-red",
    { ...run("ci-analyst", "succeeded"), cached: { ci: "blocked" } },
    "checks are blocked: pablo task:retrigger-ci hat",
  ],
  ["draft", { cached: { ci: "blocked" } }, "checks are blocked: pablo task:retrigger-ci hat"],
  ["request-changes", pushed, "pushed, but not shipped: pablo task:state draft hat"],
  [
    "request-changes",
    { ...pushed, last_sync: { old_sha: "old", new_sha: "new" } },
    "pr-feedback has a plan: pablo task:plan hat",
  ],
  ["needs-testing", { cached: { ci: "red" } }, "CI is red: pablo task:state ci-red hat"],
  ["needs-testing", { cached: { ci: "red" }, ci_ignored: true }, null],
  ["waiting-review", { cached: { conflicting: true } }, "the pull request conflicts: pablo sync:run shop --apply"],
  ["waiting-review", { cached: { commented: true } }, "a comment to read: gh pr view 1 --web"],
  ["waiting-review", { cached: { review: "changes" } }, "changes are requested: gh pr view 1 --web"],
  ["approved", { cached: { ci: "green", review: "none" }, hasQa: false }, "no approval stands: gh pr view 1 --web"],
  ["waiting", { cached: { conflicting: true } }, null],
  [
    "approved",
    { cached: { ci: "green", merge_blockers: [] }, hasQa: false },
    "approved and green: ready to merge: gh pr view 1 --web",
  ],
  ["approved", { merged: true, close_blocked: "a is untracked" }, "merged, but a is untracked: pablo task:close hat"],
];

CASES.forEach(([state, situation, expected], index) => {
  Deno.test(`in ${state}, situation ${index + 1} needs ${expected ?? "nothing"}`, () => {
    assert.equal(attention(state, situation), expected);
  });
});
