import assert from "node:assert/strict";
import { fetchSnapshots } from "../../src/forges/github/fetch_snapshots.ts";
import { testWithGitHub } from "../support/local_github/scenario.ts";

const at = (hour) => `2026-03-02T${hour}:00:00Z`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const unpinned = (branch) => ({ branch, prNumber: null, adopt: true, createdAt: at(12), issueNumber: null });
const pinned = ({ branch, number }) => ({ ...unpinned(branch), prNumber: number, adopt: false });
const numberOf = ({ pullRequest }) => pullRequest.known ? pullRequest.value?.number ?? null : "unknown";

function test(name, body, slug?) {
  testWithGitHub(name, async ({ box, github, shop }) => {
    const poll = async (subjects) => {
      const snapshots = await fetchSnapshots({ host: box.host(), repository: shop.address }, subjects);
      return subjects.map(({ branch }) => snapshots.get(branch));
    };
    const read = async (pull) => (await poll([pinned(pull)]))[0].pullRequest.value;
    const openMany = (count) => times(count, (index) => shop.openPullRequest(`shop-${index}`));
    await body({ box, github, shop, poll, read, openMany });
  }, slug);
}

test("a poll reads a pull request with its checks, reviews, labels and issue", async ({ box, shop, poll }) => {
  Object.assign(box.env, { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1" });
  const issue = shop.openIssue();
  issue.close();
  const pull = shop.openPullRequest("shop-1", { draft: true, title: "帽子", fork: "author", at: at(10) });
  pull.markReady({ at: at(11) });
  pull.mergeable = "CONFLICTING";
  const job = pull.check("test", "IN_PROGRESS");
  pull.status("deploy", "ERROR", { at: at(11) });
  pull.label("qa-failed", { at: at(15) });
  pull.review(null, "APPROVED", { at: at(14) });
  pull.review("linter[bot]", "COMMENTED", { body: "Hm", threads: [{}], at: at(12) }).threads[0].reply("author", "No", {
    at: at(16),
  });
  pull.review("reviewer", "CHANGES_REQUESTED", { threads: [{}], at: at(13) }).threads[0].resolve();
  pull.review("reviewer", "APPROVED").dismiss();
  pull.review("author", "PENDING");

  const [{ pullRequest, issueStatus }] = await poll([{ ...pinned(pull), issueNumber: issue.number }]);
  const { checks, reviews, openThreads, ...rest } = JSON.parse(JSON.stringify(pullRequest.value));
  assert.deepEqual(openThreads.map((thread) => thread.map(({ author }) => author)), [["linter", "author"]]);
  assert.deepEqual(issueStatus, { known: true, value: "Done" });
  assert.deepEqual(rest, {
    ...{ number: 2, url: pull.url, title: "帽子", state: "open", isDraft: false, author: "author" },
    ...{ createdAt: at(10), readyAt: at(11), baseBranch: "main", headBranch: "shop-1", headSha: pull.headSha },
    ...{ forkOwner: "author", mergeable: "conflicting", inMergeQueue: false },
    ...{ earlierReadyAt: [], mergeBlockers: ["it conflicts"], requestedReviewers: [], conversation: [] },
    labels: ["qa-failed"],
    labelEvents: [{ label: "qa-failed", at: at(15) }],
  });
  assert.deepEqual(
    checks.map(({ workflow, event, name, state, workflowRunId }) => [workflow, event, name, state, workflowRunId]),
    [
      ["CI", "pull_request", "test", "IN_PROGRESS", job.run.id],
      ["", "", "deploy", "ERROR", null],
      ["CI", "pull_request", "CI", "IN_PROGRESS", null],
    ],
  );
  assert.deepEqual(reviews.map((one) => [one.author, one.isBot, one.state, one.hasBody, one.hasOpenThread]), [
    ["linter", true, "commented", true, true],
    ["reviewer", false, "changes-requested", false, false],
    [null, false, "approved", false, false],
    ["author", false, "commented", false, false],
    ["reviewer", false, "dismissed", false, false],
  ]);
});

test("the previous commit's checks are not shown while GitHub trails a push", async ({ shop, read }) => {
  const pull = shop.openPullRequest("shop-1");
  pull.check("test", "SUCCESS");
  pull.staleHead = pull.headSha;
  pull.push();
  assert.equal((await read(pull)).checks, null);
  pull.staleHead = null;
  assert.deepEqual((await read(pull)).checks, []);
});

test("further pages of every list are followed", async ({ shop, read }) => {
  const pull = shop.openPullRequest("shop-1");
  for (let index = 0; index < 101; index++) {
    pull.check(`test ${index}`, "SUCCESS", { workflow: `Flow ${index}` });
    pull.comment("reviewer", "Hm");
    pull.label(`label ${index}`);
    pull.review("reviewer", "COMMENTED", { threads: index > 40 ? [{}] : [] });
  }
  times(50, () => pull.threads[0].reply("author", "No"));
  const { checks, reviews, labelEvents, conversation, openThreads } = await read(pull);
  const lists = [checks, reviews, labelEvents, conversation, openThreads, openThreads[0]];
  assert.deepEqual(lists.map(({ length }) => length), [202, 151, 101, 101, 60, 51]);
});

test("a branch's own pull request is adopted, whatever the branch is called", async ({ shop, poll }) => {
  const own = ["2", "@x", 'a"b{owner}'].map((branch) => shop.openPullRequest(branch));
  own.push(shop.openPullRequest("patch-1", { fork: "author" }));
  times(100, (index) => shop.openPullRequest("patch-1", { fork: `stranger${index}` }));
  const closed = shop.openPullRequest("again");
  closed.close();
  const issueNumber = shop.openIssue().number;
  const subjects = [...own.map(({ branch }) => unpinned(branch)), { ...pinned(closed), adopt: true, issueNumber }];
  assert.deepEqual((await poll(subjects)).map(numberOf), [1, 2, 3, 4, closed.number]);

  const successor = shop.openPullRequest("again");
  const [snapshot] = await poll(subjects.slice(-1));
  assert.deepEqual([numberOf(snapshot), snapshot.issueStatus.value], [successor.number, "To Do"]);
});

test("200 tasks take 8 requests, with issues, strangers' and old pull requests among them", async (rig) => {
  const { github, shop, poll, openMany } = rig;
  const pulls = openMany(170);
  times(10, (index) => shop.openPullRequest(`new-${index}`, { fork: "stranger" }));
  times(10, (index) => shop.openPullRequest(`new-${10 + index}`).merge({ at: at(11) }));
  pulls[0].close();
  const subjects = [...pulls.map(pinned), ...times(30, (index) => unpinned(`new-${index}`))]
    .map((subject) => ({ ...subject, issueNumber: shop.openIssue().number }));
  subjects[0].adopt = true;

  const snapshots = await poll(subjects);
  assert.deepEqual(snapshots.map(numberOf), subjects.map(({ prNumber }) => prNumber));
  assert.ok(snapshots.every(({ issueStatus }) => issueStatus.value === "To Do"));
  assert.deepEqual([github.requests.length, github.writes], [8, []]);
});

test("a partial error makes only its own fact unknown", async ({ shop, poll, openMany }) => {
  const pulls = openMany(4);
  pulls[0].brokenField = "reviews";
  pulls[1].brokenField = "isCrossRepository";
  const snapshots = await poll([
    { ...pinned(pulls[0]), issueNumber: shop.openIssue().number },
    unpinned(pulls[1].branch),
    { ...pinned(pulls[2]), issueNumber: 404 },
    unpinned(pulls[3].branch),
    pinned({ branch: "gone", number: 404 }),
  ]);
  assert.deepEqual(snapshots.map(numberOf), ["unknown", "unknown", 3, 4, "unknown"]);
  assert.deepEqual(snapshots.map(({ issueStatus }) => issueStatus?.known), [
    true,
    undefined,
    false,
    undefined,
    undefined,
  ]);
});

test("a batch that is cut off is halved until the pull request at fault stands alone", async (rig) => {
  const { github, poll, openMany } = rig;
  const pulls = openMany(4);
  github.fail("504", { times: 1 });
  github.fail("502", { when: ({ query }) => query.includes("number: 2)") });
  assert.deepEqual((await poll(pulls.map(pinned))).map(numberOf), [1, "unknown", 3, 4]);
});

test("a batch that exceeds the resource limits is halved", async ({ github, poll, openMany }) => {
  github.fail("resource-limit", { when: ({ query }) => query.includes("pull2:") });
  assert.deepEqual((await poll(openMany(4).map(pinned))).map(numberOf), [1, 2, 3, 4]);
  assert.equal(github.requests.length, 3);
});

test("a merge is seen whichever part of the pull request cannot be read", async ({ poll, openMany }) => {
  const fields = ["statusCheckRollup", "checkSuites", "commits", "reviews", "reviewThreads", "timelineItems"];
  const pulls = openMany(fields.length);
  pulls.forEach((pull, index) => Object.assign(pull, { brokenField: fields[index] }).merge());
  const snapshots = await poll(pulls.map(pinned));
  assert.deepEqual(snapshots.map(({ pullRequest }) => pullRequest.value?.state), fields.map(() => "merged"));
});

test("halving stops when GitHub is down", async ({ github, poll, openMany }) => {
  github.fail("502");
  const snapshots = await poll(openMany(25).map(pinned));
  assert.ok(snapshots.every(({ pullRequest }) => /502/.test(pullRequest.error)));
  assert.ok(github.requests.length <= 10, `${github.requests.length} requests`);
});

for (const kind of ["rate-limit", "secondary-rate-limit"]) {
  test(`no further batch is sent after a ${kind}`, async ({ github, poll }) => {
    github.fail(kind);
    const snapshots = await poll(times(200, (index) => ({ ...unpinned(`shop-${index}`), issueNumber: 1 })));
    assert.ok(snapshots.every(({ pullRequest, issueStatus }) => pullRequest.rateLimited && !issueStatus.known));
    assert.equal(github.requests.length, 4);
  });
}

test("a missing login, repository or gh leaves everything unknown, with the cause", async (rig) => {
  const { box, github, poll } = rig;
  const cause = async () => (await poll([unpinned("shop-1")]))[0].pullRequest.error;
  github.repositories = [];
  assert.match(await cause(), /Could not resolve to a Repository/);
  assert.ok(!(await poll([unpinned("shop-1")]))[0].pullRequest.rateLimited);
  github.logOut();
  assert.equal(await cause(), "gh is not logged in to github.com");
  box.env.PATH = box.home;
  assert.match(await cause(), /"gh": it is not installed/);
}, "acme/rate-limiter");

test("an Enterprise server that lacks newer fields is polled without them", async ({ github, shop, read }) => {
  github.lackingFields = ["isInMergeQueue", "event", "mergeStateStatus"];
  const pull = shop.openPullRequest("shop-1");
  pull.check("test", "FAILURE");
  const { checks, inMergeQueue } = await read(pull);
  assert.deepEqual([checks[0].state, inMergeQueue], ["FAILURE", false]);
  assert.deepEqual(github.requests.map(({ host }) => host), ["git.example", "git.example"]);
}, "git.example/acme/shop");
