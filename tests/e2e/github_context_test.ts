import assert from "node:assert/strict";
import { FORGES } from "../../src/forges/registry.ts";
import { saveSeenChecks } from "../../src/runs/seen_checks.ts";
import { fetchContext } from "../../src/supervisor/context/fetch_context.ts";
import { TRACKERS } from "../../src/trackers/registry.ts";
import { testWithGitHub as test } from "../support/local_github/scenario.ts";
import { seedTask } from "../support/seed_data.ts";

const at = "2026-03-02T09:00:00Z";

function contextFor(box, { address }, agent, task = {}) {
  const context = {
    host: box.host(),
    forge: FORGES.github.load,
    repository: () => Promise.resolve(address),
    tracker: TRACKERS.github,
    project: { repo: { primary_branch: "main", primary_remote: "origin" }, ci: { ignore_checks: ["flaky"] } },
  };
  const record = { project: "shop", branch: "shop-1", worktree_path: box.root, issue: { key: "1" }, pr_number: 1 };
  return fetchContext(context, agent, { ...record, agent_launches: {}, ...task });
}

function assertHolds(text, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `${JSON.stringify(part)} is not in:\n${text}`);
}

test("task-analyst gets the issue", async ({ box, shop }) => {
  shop.openIssue({ body: "Add a hat.", labels: ["bug", "ui"] }).comment(null, "Still broken", { at });
  const context = await contextFor(box, shop, "task-analyst");
  assertHolds(
    context,
    "Title: Cart empties",
    "Status: To Do",
    "Labels: bug, ui",
    "Add a hat.",
    `ghost, ${at}:\nStill broken`,
  );
});

test("a pull request's number is not taken for an issue", async ({ box, shop }) => {
  shop.openPullRequest("shop-1");
  await assert.rejects(contextFor(box, shop, "task-analyst"), /Cannot read issue #1 of acme\/shop: Could not resolve/);
});

test("ci-analyst gets the failing logs while the rest of the run is unfinished", async ({ box, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  pull.check("slow", "IN_PROGRESS");
  pull.check("flaky", "FAILURE", { log: "Error: ignored" });
  pull.check("unit", "FAILURE", { log: "\x1b[31mError: no hat\x1b[0m" });
  pull.status("deploy", "ERROR");
  pull.check("expired", "TIMED_OUT", { log: null });
  pull.check("huge", "FAILURE", { log: `${`${"帽子がない".repeat(60)}\0\n`.repeat(3500)}Fatal: 終\0了` });
  pull.check("fourth", "FAILURE", { log: "Error: one too many" });

  const context = await contextFor(box, shop, "ci-analyst");
  assertHolds(context, "Failed checks (5)", "- deploy: ERROR", "- CI / fourth: FAILURE, https://git.example/");
  assertHolds(context, "\nError: no hat\n", "could not be fetched: Gone (HTTP 410)", "\nFatal: 終了\n");
  assert.doesNotMatch(context, /ignored|one too many|[^\P{Cc}\n]|\uFFFD/u);
  assert.ok(context.length < 9000);
}, "git.example/acme/shop");

test("ci-analyst gets the base, the files and the issue, and a matrix's log once", async ({ box, shop }) => {
  const { path } = await box.createRepository("checkout");
  await box.commit(path, { "帽子.ts": "" });
  const pull = shop.openPullRequest("shop-1");
  const issue = shop.openIssue({ body: "Add a hat." });
  for (const version of [18, 20, 22, 24]) {
    pull.check(`test (${version})`, "FAILURE", {
      log: `node ${version}\nTypeError: no hat\n1 failed in 0.${version}s`,
    });
  }
  pull.check("test (windows)", "FAILURE", { log: "Error: no such drive" });
  pull.check("lint", "FAILURE", { log: "a.ts:1: error: unused" });

  const context = await contextFor(box, shop, "ci-analyst", { worktree_path: path, issue: { key: `${issue.number}` } });
  assertHolds(context, "Base branch: main", "A\t帽子.ts", "Add a hat.", "node 22", "no such drive", "error: unused");
  assert.equal(context.match(/TypeError: no hat/g).length, 1);
  assert.equal(context.match(/fails alike/g).length, 3);
});

test("task-feedback gets the pull request's comments, even when the issue cannot be read", async ({ box, shop }) => {
  shop.openPullRequest("shop-1").comment("qa", "Seen on staging");
  assertHolds(await contextFor(box, shop, "task-feedback"), "Seen on staging", "The issue could not be fetched");
});

test("a stacked task's analyst gets its parent", async ({ box, shop }) => {
  const { path } = await box.createRepository("checkout");
  const sha = await box.commit(path, { "hats.ts": "" });
  seedTask(box.data(), { project: "shop", branch: "hats", prompt: "Sell hats", pr_number: 7 });
  const task = { worktree_path: path, issue: null, base_branch: "hats", base_sha: sha };
  assertHolds(await contextFor(box, shop, "task-analyst", task), "Branch: hats", "Sell hats", "#7", "A\thats.ts");
});

test("pr-feedback gets what is still open, with places and links", async ({ box, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  const threads = [{ body: "Rename it", path: "cart.ts", line: 7, outdated: true }, { body: "settled" }];
  const review = pull.review("reviewer", "CHANGES_REQUESTED", { body: "Two things", threads, at });
  review.threads[0].reply("author", "To what?");
  review.threads[1].resolve();
  pull.review("author", "PENDING", { body: "unsent" });
  pull.comment("qa", "Seen on staging");

  const context = await contextFor(box, shop, "pr-feedback");
  assertHolds(
    context,
    "Unresolved threads: 1 of 2",
    `### cart.ts:7 (outdated)\n\nreviewer, ${at}, ${pull.url}#discussion`,
  );
  assertHolds(context, "Rename it", "To what?", "CHANGES_REQUESTED by reviewer", "Two things", "Seen on staging");
  assert.doesNotMatch(context, /settled|unsent|more pages/);
});

test("a flood of feedback is cut so that the latest of each kind survives", async ({ box, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  for (let index = 0; index <= 110; index++) {
    const body = (kind) => `${kind} ${index} ${"x".repeat(2000)}`;
    pull.review("reviewer", "COMMENTED", { body: body("review"), threads: [{ body: body("thread") }] });
    pull.comment("linter[bot]", body("comment"));
  }
  const context = await contextFor(box, shop, "pr-feedback");
  assertHolds(context, "review 110", "thread 110", "comment 110", "more pages");
  assert.ok(context.length <= 24_000);
});

test("ci-analyst is given the checks that launched it, unless its run has waited", async ({ box, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  pull.check("unit", "FAILURE", { log: "Error: no hat" });
  const forge = await FORGES.github.load();
  const seen = await forge.fetchPullRequest({ host: box.host(), repository: shop.address }, 1);
  pull.check("later", "FAILURE", { log: "Error: no coat" });
  const task = { issue: null, agent_launches: { "ci-analyst": { run_id: "1" } } };
  const contextAfter = (seconds) => {
    saveSeenChecks(box.host({ now: () => new Date(Date.now() - seconds * 1000) }), "1", seen);
    return contextFor(box, shop, "ci-analyst", task);
  };

  assertHolds(await contextAfter(0), "Failed checks (1)", "Error: no hat");
  assertHolds(await contextAfter(60), "Failed checks (2)", "Error: no coat");
});
