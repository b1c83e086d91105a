import assert from "node:assert/strict";
import { glance } from "../../src/forges/github/glance.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

function watched(name, numbers) {
  return numbers.map((number) => ({ repository: { host: "github.com", owner: "acme", name }, number }));
}

Deno.test("each change to a pull request changes its fingerprint, and no other's", needs("gh"), async () => {
  await using box = new Sandbox();
  const github = await startLocalGitHub(box);
  let time = Date.now();
  github.now = () => new Date(time);
  const shop = github.addRepository("acme/shop");
  shop.idleApps = ["scanner"];
  const changes = {
    nothing: () => {},
    "a check starts": (pull) => pull.check("lint", "IN_PROGRESS"),
    "a status starts": (pull) => pull.status("deploy", "PENDING"),
    "a run is queued": (pull) => pull.run("QUEUED", { workflow: "Docs" }),
    "a run cannot start": (pull) => pull.run("STARTUP_FAILURE", { workflow: "Docs" }),
    "a re-run passes": (pull) => pull.check("unit", "SUCCESS"),
    "a review": (pull) => pull.review("ada", "APPROVED"),
    "a resolved thread": (pull) => pull.threads[0].resolve(),
    "a label": (pull) => pull.label("qa-failed"),
    "a push": (pull) => pull.push(),
    "a conflict": (pull) => pull.mergeable = "CONFLICTING",
    "a merge": (pull) => pull.merge(),
  };
  const pulls = Object.keys(changes).map((_, index) => shop.openPullRequest(`task-${index}`));
  for (const pull of pulls) {
    pull.check("unit", "FAILURE");
    pull.review("ada", "COMMENTED", { threads: [{}] });
  }
  const look = async () => {
    const pullRequests = watched("shop", pulls.map(({ number }) => number));
    return (await glance(box.host(), { pullRequests })).glances.map(({ value }) => value);
  };
  const inTheSameSecond = await look();
  time += 5000;
  const before = await look();
  assert.notEqual(before[0].fingerprint, inTheSameSecond[0].fingerprint);
  Object.values(changes).forEach((change, index) => change(pulls[index]));
  time += 5000;
  const after = await look();
  const where = (test) => Object.keys(changes).filter((_, index) => test(after[index], before[index]));
  assert.deepEqual(where((now, then) => now.fingerprint === then.fingerprint), ["nothing"]);
  assert.deepEqual(where(({ isCiRunning }) => isCiRunning), ["a check starts", "a status starts", "a run is queued"]);
});

Deno.test("a look takes one call for 50 pull requests, and passes on gaps and limits", needs("gh"), async () => {
  await using box = new Sandbox();
  const github = await startLocalGitHub(box);
  const now = new Date("2026-03-02T09:00:00Z");
  github.now = () => now;
  github.remainingPoints = 900;
  const opened = ["shop", "blog"].flatMap((name) => {
    const repository = github.addRepository(`acme/${name}`);
    return watched(name, Array.from({ length: 25 }, (_, index) => repository.openPullRequest(`task-${index}`).number));
  });
  const look = () => glance(box.host(), { pullRequests: [...watched("gone", [1]), ...opened] });
  const { glances: [gone, ...others], ...rest } = await look();
  assert.match(gone.error, /Could not resolve to a Repository/);
  assert.equal(others.filter(({ known }) => known).length, 50);
  assert.deepEqual(rest, { cost: 2, quota: { limit: 5000, remaining: 900, resetsInSeconds: 1800 } });

  for (const [kind, rateLimited, wait] of [["retry-after", true, 600], ["rate-limit", true], ["502"]]) {
    github.requests = [];
    github.fail(kind, { times: 1 });
    const { glances, retryAfterSeconds } = await look();
    assert.deepEqual([glances[50].known, glances[50].rateLimited, retryAfterSeconds], [false, rateLimited, wait], kind);
    assert.equal(github.requests.length, 1);
  }
});
