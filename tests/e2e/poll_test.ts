import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../src/platform/files.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { startJira, startLinear } from "../support/tracker_stand_ins.ts";

/** A task without a worktree: the poller needs none. */
function addTask({ box, repository }, branch, state, { draft = false, ...fields } = {}) {
  const pull = repository.openPullRequest(branch, { draft, at: new Date(Date.now() - 60_000) });
  const record = {
    project: "shop",
    branch,
    worktree_path: join(box.root, branch),
    state,
    pr_number: pull.number,
    ...fields,
  };
  box.write(box.data("state/shop", `${branch}.json`), JSON.stringify(record));
  return pull;
}

function finishFeedback({ box, record }, branch) {
  const task = record(branch);
  Object.assign(task.agent_launches["pr-feedback"], { finished_at: task.updated_at, status: "succeeded" });
  box.write(box.data("state/shop", `${branch}.json`), JSON.stringify(task));
}

Deno.test(
  "a dispatch over 200 quiet tasks makes at most 9 GitHub requests, issue statuses included",
  needs("gh"),
  async () => {
    await using shop = await openShop({ project: { main_update: { enabled: false } } });
    shop.box.standIn("opencode", "echo 2.2.5");
    shop.box.write(shop.box.data("stamps/shop.sync"), JSON.stringify({ ran_at: Date.now() / 1000 }));
    for (let index = 0; index < 200; index++) {
      const issue = { provider: "github", key: String(shop.repository.openIssue().number) };
      addTask(shop, `task-${index}`, "waiting-review", { issue }).check("unit", "SUCCESS");
    }
    assert.match(await shop.box.pabloOk(["system:dispatch"]), /polled 200 tasks, 0 moved$/m);
    assert.ok(shop.github.requests.length <= 9, `${shop.github.requests.length} requests`);
    assert.equal(shop.record("task-199").cached_tracker_status, "To Do");

    shop.github.requests.length = 0;
    assert.equal((await shop.box.pabloJson(["task:list", "--format=json"])).tasks.length, 200);
    assert.deepEqual(shop.github.requests, []);
  },
);

for (const [provider, start] of Object.entries({ jira: startJira, linear: startLinear })) {
  Deno.test(`an approval and a QA failure in ${provider} between two polls are both seen`, needs("gh"), async () => {
    await using shop = await openShop({
      project: {
        issue_tracker: { provider, project_key: "OPS", repo: "acme/shop" },
        testing: { failure_signal: "QA failed" },
      },
    });
    const tracker = await start(shop.box);
    const issue = tracker.addIssue("OPS-1", { title: "Hat", status: "In Review" });
    const pull = addTask(shop, "ops-1", "waiting-review", { issue: { provider, key: "OPS-1" } });
    await shop.box.pabloOk(["system:poll"]);
    pull.review("reviewer", "APPROVED", { at: new Date(Date.now() - 30_000) });
    issue.moveTo("QA failed");
    await shop.box.pabloOk(["system:poll"]);
    assert.deepEqual([shop.record("ops-1").state, shop.launched()], ["testing-failed", ["task-feedback"]]);
  });

  Deno.test(`a QA failure in ${provider} before the approval is shown, and launches nothing`, needs("gh"), async () => {
    await using shop = await openShop({
      project: {
        issue_tracker: { provider, project_key: "OPS", repo: "acme/shop" },
        testing: { failure_signal: "QA failed" },
      },
    });
    const created_at = "2020-01-01T00:00:00+00:00";
    const issue = (await start(shop.box)).addIssue("OPS-1", { title: "Hat", status: "In Review" });
    const pull = addTask(shop, "ops-1", "waiting-review", { issue: { provider, key: "OPS-1" }, created_at });
    const poll = async () => {
      await shop.box.pabloOk(["system:poll"]);
      const { state, cached } = shop.record("ops-1");
      return [state, cached.qa_failed, shop.launched()];
    };
    await poll();
    issue.moveTo("QA failed", { at: new Date(Date.now() - 60_000) });
    assert.deepEqual(await poll(), ["waiting-review", true, []]);
    pull.review("reviewer", "APPROVED", { at: new Date(Date.now() - 30_000) });
    assert.deepEqual([await poll(), await poll()], Array(2).fill(["needs-testing", true, []]));
    issue.moveTo("In Review", { at: new Date(Date.now() - 20_000) });
    assert.deepEqual(await poll(), ["needs-testing", undefined, []]);
    issue.moveTo("QA failed");
    assert.deepEqual(await poll(), ["testing-failed", undefined, ["task-feedback"]]);
  });

  Deno.test(`a poll asks ${provider} once, and keeps the cached status when it fails`, needs("gh"), async () => {
    await using shop = await openShop({
      project: { issue_tracker: { provider, project_key: "OPS", repo: "acme/shop" } },
    });
    const tracker = await start(shop.box);
    for (let number = 1; number <= 30; number++) {
      tracker.addIssue(`OPS-${number}`, { title: "Hat", status: "In Review" });
      addTask(shop, `ops-${number}`, "waiting-review", { issue: { provider, key: `OPS-${number}` } });
    }
    await shop.box.pabloOk(["system:poll"]);
    assert.equal(tracker.calls.length, 1);
    tracker.failure = "service unavailable";
    const { code, stderr } = await shop.box.pablo(["system:poll"]);
    assert.equal(code, 1);
    assert.match(stderr, /service unavailable/);
    assert.equal(shop.record("ops-30").cached.tracker_status, "In Review");
  });
}

Deno.test(
  "a failed or rate-limited answer moves no task, keeps the stamp, and shows as stale",
  needs("gh"),
  async () => {
    await using shop = await openShop();
    const { box, github } = shop;
    const pull = addTask(shop, "hat", "draft", { draft: true });
    pull.check("unit", "IN_PROGRESS");
    await box.pabloOk(["system:poll"]);
    const stamp = readText(box.data("stamps/shop.poll"));
    pull.check("unit", "SUCCESS");

    for (const failure of ["502", "401", "rate-limit"]) {
      github.recover();
      github.fail(failure);
      assert.equal((await box.pablo(["system:poll"])).code, 1);
      assert.deepEqual([shop.record("hat").state, shop.record("hat").cached_pr_state], ["draft", "📝 draft #1"]);
    }
    assert.equal(readText(box.data("stamps/shop.poll")), stamp);
    assert.match((await box.pablo(["task:list"])).stderr, /may be stale: .*rate limit/);

    github.recover();
    await box.pabloOk(["system:poll"]);
    assert.equal(shop.record("hat").state, "waiting-review");
    assert.equal((await box.pablo(["task:list"])).stderr, "");
  },
);

Deno.test("a partial answer holds back only its own task", needs("gh"), async () => {
  await using shop = await openShop();
  const [broken, healthy] = ["broken", "healthy"].map((branch) => addTask(shop, branch, "draft", { draft: true }));
  broken.check("unit", "FAILURE");
  broken.brokenField = "statusCheckRollup";
  healthy.check("unit", "SUCCESS");
  const { code, stdout } = await shop.box.pablo(["system:poll"]);
  assert.equal(code, 1);
  assert.match(stdout, /❌ broken: /);
  assert.deepEqual([shop.record("broken").state, shop.record("healthy").state], ["draft", "waiting-review"]);
});

Deno.test("a failed ready flip leaves the task in draft for the next poll", needs("gh"), async () => {
  await using shop = await openShop();
  addTask(shop, "hat", "draft", { draft: true }).check("unit", "SUCCESS");
  shop.github.fail("502", { when: ({ query }) => query?.startsWith("mutation") });
  assert.equal((await shop.box.pablo(["system:poll"])).code, 1);
  assert.equal(shop.record("hat").state, "draft");
});

Deno.test("a poll says so when only the wait for late checks holds a task back", needs("gh"), async () => {
  await using shop = await openShop({ config: { ci: { grace_seconds: 3600 } } });
  addTask(shop, "hat", "draft", { draft: true }).check("unit", "SUCCESS");
  addTask(shop, "scarf", "draft", { draft: true }).check("unit", "IN_PROGRESS");
  assert.match(await shop.box.pabloOk(["system:poll"]), /^.*hat: green so far; .* 3600 s .*\n.*2 tasks, 0 moved$/m);
});

Deno.test("a superseded run launches no agent, and a lone cancelled one is not green", needs("gh"), async () => {
  await using shop = await openShop();
  const branches = ["rerun", "reversed", "other-workflow", "cancelled"];
  const pulls = branches.map((branch) => addTask(shop, branch, "draft", { draft: true }));
  for (const pull of pulls) {
    pull.check("test", "CANCELLED");
    pull.check("lint", "SKIPPED");
    pull.status("deploy", "SUCCESS");
    if (pull.branch !== "cancelled") pull.check("test", "SUCCESS", { newRun: true });
    if (pull.branch === "other-workflow") pull.check("test", "FAILURE", { workflow: "Nightly" });
    if (pull.branch === "reversed") shop.repository.checks.push(...shop.repository.checks.splice(-4).reverse());
  }
  await shop.box.pabloOk(["system:poll"]);
  const states = branches.map((branch) => shop.record(branch).state);
  assert.deepEqual(states, ["waiting-review", "waiting-review", "ci-red", "draft"]);
  assert.deepEqual(shop.launched(), ["ci-analyst"]);
});

Deno.test("one review launches one agent however many polls race, and a new review a second", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  box.standIn("opencode", "echo 2.2.5");
  const pull = addTask(shop, "hat", "waiting-review");
  pull.review("reviewer", "CHANGES_REQUESTED");
  shop.github.latencyMs = 100;
  const race = () =>
    Promise.all(["system:dispatch", "system:dispatch", "system:poll", "system:poll"].map((job) => box.pablo([job])));
  await race();
  pull.push();
  pull.check("unit", "SUCCESS");
  await race();
  assert.deepEqual(shop.launched(), ["pr-feedback"]);
  assert.deepEqual(shop.github.writes, []);

  finishFeedback(shop, "hat");
  for (let polls = 0; polls < 5; polls++) await box.pabloOk(["system:poll"]);
  assert.deepEqual([shop.launched(), shop.github.writes], [["pr-feedback"], []]);
  pull.review("second-reviewer", "CHANGES_REQUESTED");
  await race();
  assert.deepEqual(shop.launched(), ["pr-feedback", "pr-feedback"]);
});

Deno.test("retrigger-ci keeps an approval, and a new commit does not", needs("gh"), async () => {
  await using shop = await openShop({ project: { testing: { enabled: false } } });
  const { box, github } = shop;
  const pull = addTask(shop, "hat", "waiting-review");
  const pollTo = async (...states) => {
    for (const state of states) {
      await box.pabloOk(["system:poll"]);
      assert.equal(shop.record("hat").state, state);
    }
  };
  pull.review("reviewer", "APPROVED", { at: new Date(Date.now() - 30_000) });
  pull.check("unit", "FAILURE");
  await pollTo("ci-red");
  assert.match(await box.pabloOk(["task:retrigger-ci", "hat"]), /Re-running workflow run \d+/);
  pull.check("unit", "SUCCESS");
  await pollTo("waiting-review", "approved");

  pull.push();
  await box.pabloOk(["task:state", "draft", "hat"]);
  await pollTo("waiting-review", "waiting-review");
  assert.deepEqual(github.writes.map(({ action }) => action), [
    "rerun-failed-jobs",
    "draft",
    "ready",
    "draft",
    "ready",
  ]);
});

Deno.test("a request for changes outlasts retrigger-ci, and is gone once a fix is shipped", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  const pull = addTask(shop, "hat", "waiting-review");
  const afterGreenCi = async () => {
    pull.check("unit", "SUCCESS");
    const [{ state, attention }] = (await box.pabloJson(["task:list", "--refresh", "--format=json"])).tasks;
    return [state, attention?.reason];
  };
  pull.review("reviewer", "CHANGES_REQUESTED", { at: new Date(Date.now() - 30_000) });
  assert.deepEqual(await afterGreenCi(), ["request-changes", undefined]);
  finishFeedback(shop, "hat");
  pull.markDraft();
  await box.pabloOk(["task:retrigger-ci", "hat"]);
  assert.deepEqual(await afterGreenCi(), ["waiting-review", "changes are requested"]);

  pull.push();
  await box.pabloOk(["task:state", "draft", "hat"]);
  assert.deepEqual(await afterGreenCi(), ["waiting-review", undefined]);
  assert.deepEqual(shop.launched(), ["pr-feedback"]);
});

Deno.test("work that is pushed during a pause shows as not shipped afterwards", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  addTask(shop, "hat", "waiting", { task_analyst_ran: true, state_before_waiting: "in-progress" });
  await box.pabloOk(["system:poll"]);
  await box.pabloOk(["task:waiting", "hat"]);
  assert.match(await box.pabloOk(["task:list"]), /pushed, but not shipped/);
});

Deno.test("where drafts are refused, shipping warns and an old approval no longer counts", needs("gh"), async () => {
  await using shop = await openShop();
  shop.repository.allowsDrafts = false;
  const pull = addTask(shop, "hat", "waiting-review");
  pull.review("reviewer", "APPROVED", { at: new Date(Date.now() - 30_000) });
  pull.push();
  const { code, stderr } = await shop.box.pablo(["task:state", "draft", "hat"]);
  assert.equal(code, 0);
  assert.match(stderr, /does not allow drafts/);
  await shop.box.pabloOk(["system:poll"]);
  await shop.box.pabloOk(["system:poll"]);
  assert.equal(shop.record("hat").state, "waiting-review");
});

Deno.test("skip-ci mutes red until the task is shipped again", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  const pull = addTask(shop, "hat", "draft", { draft: true });
  assert.match((await box.pablo(["task:skip-ci", "hat"])).stderr, /is in draft, not ci-red/);
  pull.check("unit", "FAILURE");
  await box.pabloOk(["system:poll"]);
  await box.pabloOk(["task:skip-ci", "hat"]);
  await box.pabloOk(["system:poll"]);
  assert.deepEqual([shop.record("hat").state, pull.isDraft], ["waiting-review", false]);
  await box.pabloOk(["task:state", "draft", "hat"]);
  await box.pabloOk(["system:poll"]);
  assert.deepEqual([shop.record("hat").state, shop.launched()], ["ci-red", ["ci-analyst"]]);
});

Deno.test("a closed pull request parks its task, and a new one on the branch is adopted", needs("gh"), async () => {
  await using shop = await openShop();
  addTask(shop, "hat", "waiting-review").close();
  await shop.box.pabloOk(["system:poll"]);
  assert.equal(shop.record("hat").state, "closed");
  shop.repository.openPullRequest("hat", { fork: "stranger" });
  await shop.box.pabloOk(["system:poll"]);
  assert.equal(shop.record("hat").state, "closed");
  const second = shop.repository.openPullRequest("hat");
  await shop.box.pabloOk(["system:poll"]);
  assert.deepEqual([shop.record("hat").state, shop.record("hat").pr_number], ["draft", second.number]);
  assert.deepEqual(shop.github.writes, []);
});

Deno.test("a task taken out of closed by hand is shipped on its new pull request", needs("gh"), async () => {
  await using shop = await openShop();
  addTask(shop, "hat", "waiting-review").close();
  await shop.box.pabloOk(["system:poll"]);
  await shop.box.pabloOk(["task:state", "in-progress", "--no-trigger", "hat"]);
  const second = shop.repository.openPullRequest("hat", { draft: true });
  await shop.box.pabloOk(["task:state", "draft", "hat"]);
  assert.equal(shop.record("hat").pr_number, second.number);
});

Deno.test("the list is right between a command and the next poll", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, repository } = shop;
  const listed = async (...flags) => (await box.pabloJson(["task:list", "--format=json", ...flags])).tasks[0];
  const issue = { provider: "github", key: String(repository.openIssue().number) };
  const pull = addTask(shop, "hat", "in-progress", { draft: true, issue });
  pull.check("unit", "CANCELLED");
  await box.pabloOk(["task:state", "draft", "hat"]);
  const { tracker_status: status, attention } = await listed();
  assert.deepEqual([status, attention.reason], ["To Do", "checks are blocked"]);
  await box.pabloOk(["task:retrigger-ci", "hat"]);
  assert.equal((await listed()).attention, null);

  await box.pabloOk(["task:state", "testing-failed", "--no-trigger", "hat"]);
  pull.push();
  assert.equal((await listed("--live")).attention.reason, "pushed, but not shipped");
});
