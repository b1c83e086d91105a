import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { buildInbox } from "../../src/inbox/inbox.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { forceState } from "../../src/tasks/change_state.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { openTask } from "../../src/tasks/start/open_task.ts";
import { readTask } from "../../src/tasks/task_store.ts";
import { endRuns } from "../support/end_runs.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

const NO_QA = { testing: { enabled: false } };
const QA = { testing: { failure_signal: "qa-failed" } };
const FORBIDDEN = "Resource not accessible by personal access token";
const HELD = "draft: checks are blocked: deploy awaits its environment's approval or timer";
const flips = ({ query }) => query?.startsWith("mutation");

/** A shop that is polled in this process, on a clock that moves a second each time it is read. */
function test(name, project, body) {
  Deno.test(name, needs("gh"), async () => {
    await using shop = await openShop({ project });
    let clock = Date.now() - 86_400_000;
    shop.github.now = () => new Date(clock += 1000);
    const host = shop.box.host({ now: shop.github.now });
    const config = await loadConfig(host);
    const context = projectContext(host, config, config.project("shop"));
    const task = ({ branch }) => readTask(host, { project: "shop", branch });
    await body({
      ...shop,
      add(branch, state, fields = {}, { draft = state === "draft" } = {}) {
        const pull = shop.repository.openPullRequest(branch, { draft });
        const place = { project: "shop", branch, worktree_path: shop.box.root };
        openTask(host, { ...place, state, pr_number: pull.number, task_analyst_ran: true, ...fields });
        return pull;
      },
      /** Returns the errors. */
      poll: async () => (await pollProject(context)).flatMap(({ error }) => error ?? []),
      /** The state, then the inbox's reason if there is one. */
      seen({ branch }) {
        const { state, attention } = buildInbox(host, config).find(({ entry }) => entry.branch === branch).entry;
        return attention ? `${state}: ${attention.reason}` : state;
      },
      plan: (pull) => endRuns(context, task(pull)),
      ship: (pull) => (pull.push(), forceState(context, task(pull), "draft")),
      context,
    });
  });
}

/** Each case is a task of its own, and all are polled together. */
async function checkCases({ add, poll, seen }, state, cases, before = (_pull) => {}) {
  const pulls = cases.map(([, happen], index) => {
    const pull = add(`case-${index}`, state);
    before(pull);
    happen(pull);
    return pull;
  });
  assert.deepEqual(await poll(), []);
  assert.deepEqual(
    pulls.map((pull, index) => [cases[index][0], seen(pull)]),
    cases.map(([name, , end]) => [name, end]),
  );
}

const after = (first, second, options) => (pull) => (pull.check("unit", first), pull.check("unit", second, options));

test("CI is judged by each workflow's newest run", QA, async (shop) => {
  shop.repository.idleApps = ["scanner"];
  await checkCases(shop, "draft", [
    ["a namesake passes", after("FAILURE", "SUCCESS", { twin: true }), "ci-red"],
    ["a namesake is skipped", after("FAILURE", "SKIPPED", { twin: true }), "ci-red"],
    ["a namesake still runs", after("FAILURE", "IN_PROGRESS", { twin: true }), "draft"],
    ["two workflows share a name", after("FAILURE", "SUCCESS", { file: "other" }), "ci-red"],
    ["a later run passes", after("FAILURE", "SUCCESS", { newRun: true }), "waiting-review"],
    ["a later attempt passes", after("FAILURE", "SUCCESS"), "waiting-review"],
    ["a later run lacks the failed job", (pull) => {
      pull.check("old", "FAILURE");
      pull.check("new", "SUCCESS", { newRun: true });
    }, "waiting-review"],
    ["a later run is queued", (pull) => (pull.check("unit", "SUCCESS"), pull.run("QUEUED", { newRun: true })), "draft"],
    ["more jobs are to come", (pull) => (pull.check("unit", "SUCCESS"), pull.run("IN_PROGRESS")), "draft"],
    ["the YAML is broken", (pull) => pull.run("STARTUP_FAILURE"), "ci-red"],
    ["the run is queued", (pull) => pull.run("QUEUED"), "draft"],
    ["the run was cancelled early", (pull) => pull.run("CANCELLED"), "draft: checks are blocked"],
    ["the run awaits approval", (pull) => pull.run("ACTION_REQUIRED"), "draft: checks are blocked: CI awaits approval"],
    ["a job is held", (pull) => pull.check("deploy", "WAITING"), HELD],
    ["a job is held, and its run goes on", (pull) => (pull.check("deploy", "WAITING"), pull.run("IN_PROGRESS")), HELD],
    ["a held job is let go", (pull) => (pull.check("deploy", "WAITING"), pull.check("deploy", "IN_PROGRESS")), "draft"],
    ["a run by hand fails", (pull) => pull.run("FAILURE", { event: "workflow_dispatch" }), "waiting-review"],
  ], (pull) => pull.check("label", "SUCCESS", { workflow: "Labeller" }));
});

test(
  "an ignored job or workflow does not count through its run",
  { ci: { ignore_checks: ["flaky"] } },
  (shop) =>
    checkCases(shop, "draft", [
      ["a job", (pull) => (pull.check("flaky", "FAILURE"), pull.check("unit", "SUCCESS")), "waiting-review"],
      ["a workflow", (pull) => pull.run("STARTUP_FAILURE", { workflow: "Flaky" }), "waiting-review"],
    ]),
);

test("ready to merge is said only when GitHub would merge", NO_QA, async (shop) => {
  const rules = { approvals: 1, codeOwners: ["owner"], checks: ["unit"], resolvedThreads: true };
  Object.assign(shop.repository, { rules });
  const fine =
    (more = (_pull) => {}) => (pull) => (pull.check("unit", "SUCCESS"), pull.review("owner", "APPROVED"), more(pull));
  const objection = (pull) => pull.review("other", "CHANGES_REQUESTED", { sha: "old", at: "2020-01-01" });
  const blocked = (cause) => `approved: approved, but ${cause}`;
  await checkCases(shop, "waiting-review", [
    ["all is well", fine(), "approved: approved and green: ready to merge"],
    [
      "no code owner",
      (pull) => pull.check("unit", "SUCCESS"),
      blocked("a required approval is missing (a code owner has yet to review)"),
    ],
    [
      "no required check",
      (pull) => pull.review("owner", "APPROVED"),
      blocked('the required check "unit" has not reported'),
    ],
    ["an old request", fine(objection), "approved: an earlier request for changes by other stands"],
    [
      "its writer is asked again",
      fine((pull) => (objection(pull), pull.requested = ["other"])),
      blocked("a request for changes stands"),
    ],
    [
      "the author's thread",
      fine((pull) => pull.review("author", "COMMENTED", { threads: [{}] })),
      blocked("a thread is unresolved"),
    ],
    ["behind", fine((pull) => pull.mergeStateStatus = "BEHIND"), blocked("it is behind its base branch")],
    [
      "a ruleset",
      fine((pull) => pull.mergeStateStatus = "BLOCKED"),
      blocked("a rule of main, such as a required check, blocks the merge"),
    ],
    [
      "unknown",
      fine((pull) => pull.mergeable = "UNKNOWN"),
      "approved: approved and green; the forge has not said if it would merge",
    ],
    ["a draft by hand", fine((pull) => pull.markDraft()), "approved: the pull request is a draft"],
    ["queued", fine((pull) => (pull.dequeue("failed_checks"), pull.enqueue())), "approved"],
    [
      "dropped",
      fine((pull) => pull.dequeue("failed_checks")),
      "approved: it was taken out of the merge queue: failed checks",
    ],
    [
      "withdrawn",
      fine((pull) => pull.dequeue("manual", { by: "author" })),
      "approved: approved and green: ready to merge",
    ],
    [
      "no auto-merge",
      fine((pull) => pull.disableAutoMerge("Base branch changed")),
      "approved: auto-merge was switched off: base branch changed",
    ],
  ], (pull) => pull.review("reviewer", "APPROVED"));
});

test("a remark of any round is in the inbox until it is answered", QA, async (shop) => {
  const reply = (...logins) => (pull) => logins.forEach((login) => pull.threads[0].reply(login, "Hm"));
  const say = (...logins) => (pull) => logins.forEach((login) => pull.comment(login, "Hm"));
  const [shown, quiet] = ["waiting-review: a comment to read", "waiting-review"];
  await checkCases(shop, "waiting-review", [
    ["the author had the last word", reply(), quiet],
    ["a reply in an old thread", reply("reviewer"), shown],
    ["the author answers it", reply("reviewer", "author"), quiet],
    ["the author speaks elsewhere", (pull) => (reply("reviewer")(pull), say("author")(pull)), shown],
    ["it is resolved", (pull) => (reply("reviewer")(pull), pull.threads[0].resolve()), quiet],
    ["a question", say("author", "reviewer", "linter[bot]"), shown],
    ["its answer", say("reviewer", "author"), quiet],
    ["a reaction", (pull) => pull.comment("reviewer", "Thanks").react(), quiet],
    ["a bot", say("linter[bot]"), quiet],
    ["a review's text", (pull) => pull.review("reviewer", "COMMENTED", { body: "Why?" }), shown],
    ["it is hidden", (pull) => pull.review("reviewer", "COMMENTED", { body: "Why?" }).isMinimized = true, quiet],
    ["its writer approves", (pull) => (say("reviewer")(pull), pull.review("reviewer", "APPROVED")), "needs-testing"],
    [
      "another approves",
      (pull) => (say("reviewer")(pull), pull.review("other", "APPROVED")),
      "needs-testing: a comment to read",
    ],
    [
      "an approval with a question",
      (pull) => pull.review("other", "APPROVED", { threads: [{}] }),
      "needs-testing: a comment to read",
    ],
  ], (pull) => {
    pull.review("reviewer", "COMMENTED", { threads: [{}] }).threads[0].reply("author", "Done");
    pull.markDraft();
    pull.push();
    pull.markReady();
  });
});

test("changes requested on a draft count, launch once, and flip nothing", QA, async (shop) => {
  const { add, poll, seen, plan, ship, github } = shop;
  const pull = add("hat", "waiting-review");
  pull.review("early", "APPROVED");
  await ship(pull);
  pull.check("unit", "IN_PROGRESS");
  const request = pull.review("reviewer", "CHANGES_REQUESTED");
  await poll();
  assert.equal(seen(pull), "draft: changes are requested");
  pull.check("unit", "SUCCESS");
  await poll();
  await plan(pull);
  await poll();
  assert.equal(seen(pull), "request-changes: pr-feedback has a plan");
  assert.deepEqual([shop.launched(), github.writes.length], [["pr-feedback"], 1]);

  // Neither the approval of round one nor a red head gets through when the request goes.
  request.dismiss();
  pull.check("unit", "FAILURE");
  await poll();
  await poll();
  assert.deepEqual([seen(pull), pull.isDraft], ["ci-red", true]);
  await plan(pull);
  pull.check("unit", "SUCCESS");
  await poll();
  await poll();
  assert.equal(seen(pull), "waiting-review");
});

test("QA's signal counts from the approval, not from the poll", QA, (shop) =>
  checkCases(shop, "waiting-review", [
    ["after it", (pull) => (pull.review("reviewer", "APPROVED"), pull.label("qa-failed")), "testing-failed"],
    ["before it", (pull) => (pull.label("qa-failed"), pull.review("reviewer", "APPROVED")), "needs-testing: QA failed"],
    ["taken off again", (pull) => (pull.label("qa-failed"), pull.labels = []), "waiting-review"],
  ]));

test("a clock that was set back costs one grace period", { ci: { grace_seconds: 60 } }, async (shop) => {
  const sha = "a".repeat(40);
  const pull = shop.add("hat", "draft", { head_sha: sha, head_seen_at: "2999-01-01T00:00:00Z" });
  pull.push(sha);
  await shop.poll();
  assert.equal(shop.seen(pull), "draft");
  for (let seconds = 0; seconds < 60; seconds++) shop.github.now();
  await shop.poll();
  assert.equal(shop.seen(pull), "waiting-review");
});

test("a draft flip that keeps failing is shown, and an approval still moves the task", QA, async (shop) => {
  const { add, poll, seen, plan, github } = shop;
  const [stuck, retried] = ["stuck", "retried"].map((branch) => add(branch, "waiting-review"));
  for (const pull of [stuck, retried]) pull.review("reviewer", "CHANGES_REQUESTED");
  await poll();
  github.fail("502", { when: flips });
  for (const pull of [stuck, retried]) await plan(pull);
  assert.match(seen(stuck), /^request-changes: pr-feedback has a plan; Cannot turn .* into a draft: HTTP 502/);
  stuck.review("reviewer", "APPROVED");
  assert.match((await poll()).join(), /^Cannot turn pull request #2 into a draft/);
  github.recover();
  assert.deepEqual(await poll(), []);
  assert.deepEqual([seen(stuck), seen(retried)], ["needs-testing", "request-changes: pr-feedback has a plan"]);
  assert.deepEqual([stuck.isDraft, retried.isDraft], [false, true]);
});

test("checks that a token cannot read hide neither a review nor a merge", QA, async (shop) => {
  const { box, add, poll, seen, repository } = shop;
  const [draft, reviewed] = [add("draft", "draft"), add("reviewed", "waiting-review")];
  const { branch } = await shop.start("Mend the hat");
  const merged = repository.openPullRequest(branch);
  await box.git(shop.record(branch).worktree_path, "push", "--quiet", "origin", branch);
  await box.pabloOk(["task:state", "waiting-review", branch]);
  await poll();
  await shop.plan(merged);
  for (const pull of [draft, reviewed, merged]) {
    Object.assign(pull, { brokenField: "statusCheckRollup", brokenMessage: FORBIDDEN });
  }
  await shop.ship(draft);
  reviewed.review("reviewer", "CHANGES_REQUESTED");
  merged.merge();
  assert.equal((await poll()).length, 2);
  assert.deepEqual([seen(draft), seen(reviewed)], [
    `draft: its checks cannot be read: ${FORBIDDEN}`,
    "request-changes",
  ]);
  assert.throws(() => shop.record(branch), Deno.errors.NotFound);
  const { checks } = JSON.parse((await box.pablo(["doctor", "--json"])).stdout);
  assert.match(
    checks.find(({ group }) => group === "forge").message,
    /^the token .* cannot read the checks of acme\/shop/,
  );
});

test("task:ask-review asks the last round's people, once, and posts nothing", QA, async (shop) => {
  const { box, add, ship, poll, seen, github, repository } = shop;
  const pull = add("hat", "waiting-review");
  assert.match((await box.pablo(["task:ask-review", "hat"])).stderr, /nobody has reviewed #1/);
  pull.review("first-round", "APPROVED");
  await ship(pull);
  await poll();
  for (const login of ["reviewer", "outsider", "satisfied", "linter[bot]"]) pull.review(login, "CHANGES_REQUESTED");
  await ship(pull);
  await poll();
  assert.deepEqual([seen(pull), pull.requested], [
    "waiting-review: an earlier request for changes by reviewer, outsider, satisfied stands",
    [],
  ]);
  pull.review("satisfied", "APPROVED");
  repository.outsiders = ["outsider"];
  const { code, stdout, stderr } = await box.pablo(["task:ask-review", "hat"]);
  assert.deepEqual([code, stdout], [1, "hat: asked reviewer to review again\n"]);
  assert.match(stderr, /Cannot ask outsider/);
  repository.outsiders = [];
  assert.match(await box.pabloOk(["task:ask-review", "hat"]), /asked outsider .*\n.*already waiting for reviewer$/);
  assert.deepEqual(new Set(github.writes.map(({ action }) => action)), new Set(["draft", "ready", "request-review"]));
});

test(
  "review.rerequest asks when a round is marked ready, although calls fail",
  { review: { rerequest: true } },
  async (shop) => {
    const { add, ship, poll, seen, github } = shop;
    const pull = add("hat", "waiting-review");
    pull.review("reviewer", "CHANGES_REQUESTED");
    await ship(pull);
    github.fail("502", { times: 1, when: ({ path }) => path.endsWith("requested_reviewers") });
    github.fail("lost-reply", { times: 1, when: ({ path }) => path.endsWith("requested_reviewers") });
    await poll();
    assert.match(seen(pull), /^waiting-review: .*Cannot ask reviewer to review/);
    assert.equal((await poll()).length, 1);
    assert.deepEqual([await poll(), seen(pull), pull.requested], [[], "waiting-review", ["reviewer"]]);
    assert.deepEqual(github.writes.map(({ action }) => action), ["draft", "ready", "request-review"]);
  },
);

test(
  "review.rerequest asks only when it was PABLO that ended the draft",
  { review: { rerequest: true } },
  async (shop) => {
    const { add, ship, poll, seen, github, repository } = shop;
    const secondRound = async (branch) => {
      const pull = add(branch, "waiting-review");
      pull.review("reviewer", "CHANGES_REQUESTED");
      await ship(pull);
      return pull;
    };
    const byHand = await secondRound("by-hand");
    byHand.markReady();
    const replyLost = await secondRound("reply-lost");
    github.fail("lost-reply", { times: 1, when: flips });
    // The look that would have told whether it landed.
    github.fail("502", { times: 1, when: () => !replyLost.isDraft });
    assert.equal((await poll()).length, 1);
    repository.allowsDrafts = false;
    const noDrafts = await secondRound("no-drafts");
    const outcomes = await pollProject(shop.context);
    assert.deepEqual(outcomes.flatMap(({ error, outcome }) => error ?? outcome.note ?? []), []);
    const pulls = [byHand, replyLost, noDrafts];
    for (const pull of pulls) assert.match(seen(pull), /^waiting-review/);
    assert.deepEqual(pulls.map(({ requested }) => requested), [[], ["reviewer"], ["reviewer"]]);
  },
);
