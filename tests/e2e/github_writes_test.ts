import assert from "node:assert/strict";
import { github as forge } from "../../src/forges/github/forge.ts";
import { testWithGitHub as test } from "../support/local_github/scenario.ts";

const isMutation = ({ query }) => query.startsWith("mutation");
const actions = ({ writes }) => writes.map(({ action }) => action);

async function rerun(box, { repository: { address }, number }) {
  return forge.rerunChecks(
    { host: box.host(), repository: address },
    await forge.fetchPullRequest({ host: box.host(), repository: address }, number),
  );
}

test("a flip is written once, and not at all when it is already true", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1", { draft: true });
  assert.equal(await forge.markDraft({ host: box.host(), repository: shop.address }, 1), "drafted");
  await forge.markReady({ host: box.host(), repository: shop.address }, 1);
  await forge.markReady({ host: box.host(), repository: shop.address }, 1);
  assert.equal(pull.isDraft, false);
  assert.equal(await forge.markDraft({ host: box.host(), repository: shop.address }, 1), "drafted");
  assert.deepEqual([pull.isDraft, actions(github)], [true, ["ready", "draft"]]);
});

test("only a repository without drafts counts as a refusal", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  const draft = (number = 1) => forge.markDraft({ host: box.host(), repository: shop.address }, number);
  pull.isOffLimits = true;
  await assert.rejects(draft(), /does not have permission/);
  shop.allowsDrafts = false;
  assert.equal(await draft(), "refused");
  github.fail("502", { when: isMutation });
  await assert.rejects(draft(), /Cannot turn pull request #1 into a draft: HTTP 502/);
  await assert.rejects(draft(404), /Could not resolve to a PullRequest/);
  pull.merge();
  await assert.rejects(draft(), /it is merged/);
  github.fail("401");
  await assert.rejects(draft(), { hint: "Log in with: gh auth login --hostname github.com" });
});

test("a flip whose reply was lost is seen to have happened", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1", { draft: true });
  github.fail("lost-reply", { when: isMutation });
  await forge.markReady({ host: box.host(), repository: shop.address }, 1);
  assert.deepEqual([pull.isDraft, actions(github)], [false, ["ready"]]);
});

test("only the latest runs with failed or cancelled jobs are re-run", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  pull.check("old name", "FAILURE", { workflow: "Lint" });
  pull.check("lint", "SUCCESS", { workflow: "Lint", newRun: true });
  pull.check("scan", "FAILURE", { app: "scanner" });
  const ids = [pull.check("test", "FAILURE").run.id, pull.check("docs", "CANCELLED", { workflow: "Docs" }).run.id];
  assert.deepEqual(await rerun(box, pull), ids);
  assert.deepEqual(
    github.writes,
    ids.map((number) => ({ action: "rerun-failed-jobs", repository: "acme/shop", number })),
  );
}, "git.example/acme/shop");

test("everything is re-run when nothing failed, but not while a run is under way", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  await assert.rejects(rerun(box, pull), /no GitHub Actions run/);
  const { run } = pull.check("test", "SUCCESS");
  assert.deepEqual(await rerun(box, pull), [run.id]);
  await assert.rejects(rerun(box, pull), /has not finished/);
  assert.deepEqual(actions(github), ["rerun"]);
});

test("a run without jobs is re-run whole, and one that awaits approval is not", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  pull.check("test", "FAILURE");
  const { id } = pull.run("STARTUP_FAILURE", { newRun: true });
  assert.deepEqual([await rerun(box, pull), actions(github)], [[id], ["rerun"]]);
  pull.run("ACTION_REQUIRED");
  await assert.rejects(rerun(box, pull), /awaits approval/);
});

test("a re-run that fails midway says which runs were restarted", async ({ box, github, shop }) => {
  const pull = shop.openPullRequest("shop-1");
  const [first, second] = ["CI", "Docs"].map((workflow) => pull.check("test", "FAILURE", { workflow }).run.id);
  github.fail("502", { when: ({ path }) => path.includes(second) });
  await assert.rejects(rerun(box, pull), new RegExp(`run ${second}: HTTP 502 \\(already restarted: ${first}\\)`));
});
