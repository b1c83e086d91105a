import assert from "node:assert/strict";
import { gitlab as forge } from "../../src/forges/gitlab/forge.ts";
import { pathExists, readText, removePath } from "../../src/platform/files.ts";
import { ciVerdict } from "../../src/poller/ci_verdict.ts";
import { isSupervised, listRuns } from "../../src/runs/run_store.ts";
import { reviewVerdict } from "../../src/tasks/review_verdict.ts";
import { LocalGitLab } from "../support/local_gitlab.ts";
import { user } from "../support/local_gitlab/project.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const LONG_AGO = "2020-01-01T00:00:00Z";
const ciOf = (pr) => ciVerdict(pr, { ignore_checks: [], grace_seconds: 0 }, 0);
const broken = () => {
  throw new Error("Internal server error");
};

/** The login has no port in its name, as `glab auth login --api-host` writes it; the remote has one. */
function test(name, body) {
  Deno.test(`GitLab: ${name}`, needs("glab"), async () => {
    await using box = new Sandbox();
    const server = new LocalGitLab(box, "gitlab.test");
    const shop = server.addProject();
    const host = box.host();
    const source = { repoPath: box.root, remote: "origin", slug: "gitlab.test:8443/acme/web/shop" };
    const at = { host, repository: await forge.resolveRepository(host, source) };
    const poll = async (more = (_request) => ({})) => {
      const subjects = shop.requests.map((request) => ({
        ...{ branch: request.sourceBranch, prNumber: request.number, adopt: false, createdAt: LONG_AGO },
        ...{ issueNumber: null, ...more(request) },
      }));
      return [...(await forge.fetchSnapshots(at, subjects)).values()];
    };
    /** Each case is `[what happens to a merge request, what is then seen]`. All are polled together. */
    const check = async (see, cases) => {
      for (const [name, [happen]] of Object.entries(cases)) happen(shop.openRequest(name));
      const seen = (await poll()).map(({ pullRequest }) => pullRequest.known ? see(pullRequest.value) : "unknown");
      assert.deepEqual(
        Object.keys(cases).map((name, n) => [name, seen[n]]),
        Object.entries(cases).map(([name, [, end]]) => [name, end]),
      );
    };
    await body({ server, shop, at, poll, check });
  });
}

test("200 tasks take at most 15 requests, and the watcher's look two", async ({ server, shop, at, poll }) => {
  for (let n = 0; n < 200; n++) {
    const request = shop.openRequest(`shop-${n}`);
    request.startJob()(n % 2 === 0);
    request.label("QA failed");
    shop.openIssue();
  }
  const snapshots = await poll(({ number }) => ({ prNumber: null, adopt: true, issueNumber: number }));
  assert.ok(server.requests.length <= 15, `${server.requests.length} requests`);
  assert.deepEqual(
    snapshots.map((
      { pullRequest: { value }, issueStatus },
    ) => [value.number, ciOf(value), value.labelEvents.length, issueStatus.value]),
    shop.requests.map(({ number }) => [number, number % 2 ? "green" : "red", 1, "To Do"]),
  );
  const pullRequests = shop.requests.map(({ number }) => ({ repository: at.repository, number }));
  const { glances, cost } = await forge.glance(at.host, { hostname: at.repository.host, pullRequests });
  assert.deepEqual([cost, glances.every(({ known }) => known)], [2, true]);
});

test("a pipeline is green only if all of it is known to be", async ({ shop, at, check }) => {
  const ran = (status, ...jobs) => (request) => request.runPipeline(status, jobs);
  const trigger = (downstreamPipeline) =>
    ran("SUCCESS", ["child", "SUCCESS", { kind: "Ci::Bridge", downstreamPipeline }]);
  const passes = Array.from({ length: 100 }, (_, n) => [`job ${n}`, "SUCCESS"]);
  await check((pr) => pr.checksError ? "unread" : pr.state === "merged" ? "merged" : ciOf(pr), {
    "child-fails": [trigger(shop.runPipeline("FAILED", [["unit", "FAILED", { log: "no hat" }]])), "red"],
    "child-runs": [trigger(shop.runPipeline("RUNNING")), "pending"],
    "child-hidden": [trigger(null), "blocked"],
    "no-ci": [() => {}, "green"],
    "broken-yaml": [ran("FAILED"), "red"],
    "allowed": [
      ran("SUCCESS", ["lint", "FAILED", { allowFailure: true }], ["deploy", "MANUAL", { allowFailure: true }]),
      "green",
    ],
    "gate": [ran("MANUAL", ["gate", "MANUAL"], ["after", "CREATED"]), "blocked"],
    "cancelled": [ran("CANCELED", ["unit", "CANCELED"]), "blocked"],
    "retried": [ran("SUCCESS", ["unit", "FAILED", { retried: true }], ["unit", "SUCCESS"]), "green"],
    "second-page": [ran("RUNNING", ...passes, ["last", "FAILED"]), "red"],
    "pipeline-errs": [(request) => request.headPipeline = broken, "unread"],
    "approvals-err": [(request) => request.approvedBy = broken, "unknown"],
    "merged-anyway": [(request) => (request.approvedBy = broken, request.merge()), "merged"],
  });
  const job = (await forge.fetchPullRequest(at, 1)).checks.find(({ outcome }) => outcome === "failed");
  let log = "";
  await forge.fetchJobLog(at, job, (text) => log += text);
  assert.match(`${job.name}: ${log}`, /^child \/ unit: .*no hat/s);

  shop.userPermissions.readCommitStatus = false;
  assert.match((await forge.fetchPullRequest(at, 4)).checksError, /hidden/);
  assert.match((await forge.findAccessGap(at)).message, /cannot read the pipelines/);
});

test("reviews are put together from notes and what holds now", async ({ at, check }) => {
  await check((pr) => reviewVerdict(pr, { at: LONG_AGO }, { bot_whitelist: [] }).verdict, {
    "changes": [(request) => request.requestChanges(), "changes"],
    "approved": [(request) => request.approve(), "approved"],
    "reset-by-a-push": [(request) => (request.approve(), request.approvers.clear()), "none"],
    "typed-as-a-comment": [(request) => request.say("reviewer", "approved this merge request"), "none"],
    "no-note": [(request) => request.reviewStates.set("reviewer", "REQUESTED_CHANGES"), "changes"],
    "reviewer-removed": [(request) => (request.requestChanges(), request.reviewStates.clear()), "none"],
    "bot": [(request) => request.approve("lint-bot"), "none"],
    "resolved": [(request) => request.say("reviewer", "Why?", { path: "a" }).resolved = true, "none"],
    "late-thread": [(request) => {
      for (let n = 0; n < 100; n++) request.push();
      request.say("reviewer", "Why?", { path: "a" });
    }, "changes"],
  });
  assert.equal((await forge.fetchFeedback(at, 9)).reviewThreads.totalCount, 1);
  assert.deepEqual([await forge.requestReview(at, 1, "reviewer"), await forge.requestReview(at, 1, "other")], [
    "asked",
    "refused",
  ]);
  const { requestedReviewers, reviews } = await forge.fetchPullRequest(at, 1);
  assert.deepEqual([requestedReviewers, reviews.map(({ state }) => state)], [["reviewer"], ["changes-requested"]]);
});

test("only the user's fork is adopted, and its pipeline is re-run there", async ({ server, shop, at, poll }) => {
  const own = shop.openRequest("own", { sourceProject: server.addProject("team/shop"), targetBranch: "parent" });
  shop.openRequest("other", { sourceProject: server.addProject("stranger/shop"), author: user("stranger") });
  own.startJob()(false);
  const [pr, other] = (await poll(() => ({ prNumber: null, adopt: true }))).map(({ pullRequest }) => pullRequest.value);
  assert.deepEqual([pr.forkOwner, pr.baseBranch, other], ["team", "parent", null]);
  assert.deepEqual([await forge.rerunChecks(at, pr), own.headPipeline.status], [[own.headPipeline.number], "PENDING"]);
  const rerun = async () => forge.rerunChecks(at, await forge.fetchPullRequest(at, own.number));
  own.startJob()(true);
  assert.deepEqual([await rerun(), own.headPipeline.status], [[own.headPipeline.number], "CREATED"]);
  own.runPipeline("FAILED", [["outside", "FAILED", { kind: "GenericCommitStatus" }]]);
  await assert.rejects(rerun(), /retried no job/);
});

test("an older server is served, and a refusal is unknown", async ({ server, shop, poll }) => {
  for (const label of ["QA failed", "backend", "backend", "backend"]) {
    shop.openRequest(`shop-${shop.requests.length}`).label(label);
  }
  Object.assign(server, { lackingFields: ["resourceLabelEvents", "detailedMergeStatus"], maxComplexity: 130 });
  const snapshots = await poll(() => ({ watchedLabel: "QA failed" }));
  assert.deepEqual(snapshots.map(({ pullRequest }) => pullRequest.value.labelEvents.length), [1, 0, 0, 0]);
  assert.equal(server.requests.filter((route) => route.startsWith("GET")).length, 1);

  Object.assign(server, { lackingFields: [], maxComplexity: 250 });
  const first = async () => (await poll())[0].pullRequest;
  server.logIn("expired");
  assert.match((await first()).error, /login to gitlab.test was refused/);
  server.logIn("");
  assert.match((await first()).error, /not logged in|was refused/);
  server.logIn();
  server.failure = () => new Response("Retry later\n", { status: 429 });
  assert.equal((await first()).rateLimited, true);
  server.failure = () => new Response("<html>Sign in</html>");
  assert.equal((await first()).known, false);
});

Deno.test("on GitLab, a task goes from its issue to its merge", needs("glab"), async () => {
  await using model = new ScriptedModel({ answer: "The plan." });
  await using box = new Sandbox();
  const server = new LocalGitLab(box);
  const shop = server.addProject();
  const checkout = await box.createRepository();
  await box.git(checkout.path, "remote", "set-url", "origin", `${shop.webUrl}.git`);
  await box.git(checkout.path, "config", `url.${checkout.remote}.insteadOf`, `${shop.webUrl}.git`);
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless", ci: { grace_seconds: 0 } });
  box.writeProject(checkout, {
    issue_tracker: { provider: "gitlab", project_key: "SHOP" },
    testing: { failure_signal: "QA failed" },
  });

  const issue = shop.openIssue({ title: "Cart empties", body: "The hat falls out", comment: "Also the scarf" });
  const { branch, worktree_path: cwd } = (await box.pabloJson(["task:start", "--format=json", issue.webUrl])).task;
  const recordFile = box.data("state/shop", `${branch}.json`);
  const pollTo = async (state) => {
    const said = await box.pabloOk(["system:poll"]);
    assert.equal(JSON.parse(readText(recordFile)).state, state, said);
  };
  const promptOf = async (agent) => {
    assert.equal((await box.pabloJson(["task:plan", "--wait", "--format=json"], { cwd })).agent, agent);
    await eventually(
      "the runs to end",
      () => !listRuns(box.host()).some(({ run_id }) => isSupervised(box.host(), run_id)),
    );
    return model.requests.at(-1).prompt;
  };
  assert.match(await promptOf("task-analyst"), /Cart empties.*The hat falls out.*Also the scarf/s);

  const request = shop.openRequest(branch, { title: "Draft: Keep the hat" });
  const ship = async (text, passes) => {
    request.push(await box.commit(cwd, { "hat.txt": text }));
    await box.git(cwd, "push", "--quiet", "--set-upstream", "origin", branch);
    await box.pabloOk(["task:state", "draft"], { cwd });
    request.startJob()(passes, "Error: no hat");
  };
  await ship("cap\n", false);
  await pollTo("ci-red");
  assert.match(await promptOf("ci-analyst"), /Log of test.*Error: no hat/s);
  await ship("hat\n", true);
  await pollTo("waiting-review");
  assert.equal(request.title, "Keep the hat");
  request.approve();
  await pollTo("needs-testing");

  request.merge();
  await box.git(cwd, "push", "--quiet", "origin", "HEAD:main");
  removePath(box.data("stamps/shop.poll"));
  await box.pabloOk(["system:dispatch"]);
  assert.deepEqual([pathExists(recordFile), pathExists(cwd)], [false, false]);
});

test("yolo learns who may write, and opens a draft that runs no quick action", async ({ server, shop, at }) => {
  shop.members = { ann: 20, anna: 30 };
  const access = await Promise.all(["ann", "Anna", "stranger"].map((login) => forge.canWrite(at, login)));
  assert.deepEqual(access, [false, true, false]);
  assert.equal(await forge.fetchIssueAuthor(at, shop.openIssue().number), "author");

  const draft = { base: "main", branch: "hat", head: "hat", fork: null, title: "Hats", body: "Adds a hat.\n/merge" };
  const posted = {
    source_branch: "hat",
    target_branch: "main",
    title: "Draft: Hats",
    description: "Adds a hat.\n\\/merge",
  };
  assert.deepEqual([await forge.openDraft(at, draft), shop.posted], [shop.requests[0].number, posted]);
  const fork = server.addProject("me/shop");
  await forge.openDraft(at, { ...draft, fork: "gitlab.test/me/shop" });
  assert.deepEqual(fork.posted, { ...posted, target_project_id: shop.number });
});
