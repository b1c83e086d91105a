import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { gitea as forge } from "../../src/forges/gitea/forge.ts";
import { sleep } from "../../src/platform/clock.ts";
import { readText, removePath } from "../../src/platform/files.ts";
import { giteaStage, shipCommand } from "../support/gitea_stage.ts";
import { LocalGitea } from "../support/local_gitea.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";

const subject = (branch, more = {}) => (
  { branch, prNumber: null, adopt: true, createdAt: "2020-01-01T00:00:00Z", issueNumber: null, ...more }
);

Deno.test("what Gitea and tea answer misleadingly is read rightly", needs("gitea", "tea"), async (t) => {
  // Every list has short pages.
  await using server = await LocalGitea.start({ settings: "[api]\nMAX_RESPONSE_ITEMS = 5\n" });
  await using box = new Sandbox();
  const stage = await giteaStage(server, box, { actions: false });
  const { api, checkout } = stage;
  const at = { host: box.host(), repository: checkout.address, checkout: { ...checkout, primary_remote: "origin" } };
  const log = join(box.root, "calls");
  const wrapTea = (script = "") => box.standIn("tea", `echo "$*" >>${log}\n${script}\nexec ${findTool("tea")} "$@"`);
  const callsOf = async (work) => {
    removePath(log);
    await work();
    return readText(log).split("\n").filter((line) => line.startsWith("api"));
  };
  wrapTea();
  const request = await stage.openRequest("shop-1");
  const read = () => forge.fetchPullRequest(at, request.number);
  const setStatus = (sha, context, state) => api("POST", `statuses/${sha}`, { context, state });

  await t.step("a failure on the second page of statuses is seen, and unreadable statuses are not none", async () => {
    await setStatus(request.headSha, "lint", "failure");
    for (const name of "abcdef") await setStatus(request.headSha, name, "success");
    const { checks } = await read();
    assert.deepEqual([checks.length, checks.find(({ name }) => name === "lint").outcome], [7, "failed"]);

    wrapTea(`case "$*" in *status*page=2) echo 'HTTP/1.1 500 Oops' >&2; echo '{"message":"oops"}'; exit 0; esac`);
    const unread = await read().finally(() => wrapTea());
    assert.deepEqual([unread.checks, unread.checksError], [null, "Gitea answered HTTP 500: oops"]);
  });

  await t.step("a draft's title and description survive, also when the prefix does not fit", async () => {
    for (const [title, result] of [["@a, b=c 'é'", "drafted"], ["x".repeat(254), "refused"]]) {
      await api("PATCH", `pulls/${request.number}`, { title });
      assert.equal(await forge.markDraft(at, request.number), result);
      await forge.markReady(at, request.number);
      const after = await api("GET", `pulls/${request.number}`);
      assert.deepEqual([after.title, after.body], [title, "Why"]);
    }
  });

  await t.step("a reply joins its thread, and only an unanswered request for a review counts", async () => {
    await request.requestChanges("Rename it");
    const reply = { event: "COMMENT", comments: [{ path: "hat.txt", new_position: 1, body: "Done" }] };
    await api("POST", `pulls/${request.number}/reviews`, reply);
    const pr = await read();
    assert.deepEqual(pr.openThreads.map((thread) => thread.map(({ author }) => author)), [["reviewer", "author"]]);
    assert.deepEqual([pr.reviews.map(({ hasOpenThread }) => hasOpenThread), pr.requestedReviewers], [
      [true, false],
      [],
    ]);
    assert.equal(await forge.requestReview(at, request.number, "reviewer"), "asked");
    for (const login of ["author", "nobody"]) {
      assert.equal(await forge.requestReview(at, request.number, login), "refused");
    }
    const asked = await read();
    assert.deepEqual([asked.requestedReviewers, asked.reviews.length], [["reviewer"], 2]);
  });

  await t.step("git tells a draft that conflicts from one that does not", async () => {
    await api("PATCH", `pulls/${request.number}`, { title: "[wip] Keep the hat" });
    await api("POST", "contents/scarf.txt", { content: btoa("scarf\n") });
    assert.equal((await read()).mergeable, "clean");
    const { sha } = await api("GET", "contents/hat.txt");
    await api("PUT", "contents/hat.txt", { sha, content: btoa("cap\n") });
    const refs = await box.git(checkout.path, "for-each-ref");
    assert.equal((await read()).mergeable, "conflicting");
    assert.equal(await box.git(checkout.path, "for-each-ref"), refs);
  });

  await t.step("a commit that is pushed after the merge does not count as merged", async () => {
    await box.git(checkout.path, "pull", "--quiet");
    const merged = await stage.openRequest("shop-2");
    await merged.merge({ deleteBranch: false });
    await box.commit(`${checkout.path}-shop-2`, { "late.txt": "late\n" });
    await box.git(`${checkout.path}-shop-2`, "push", "--quiet", "origin", "shop-2");
    const pr = await forge.fetchPullRequest(at, merged.number);
    assert.deepEqual([pr.state, pr.headSha], ["merged", merged.headSha]);
  });

  await t.step("a stranger's fork with the same branch name is not adopted", async () => {
    await api("POST", "forks", {}, "reviewer");
    const file = { content: btoa("x\n"), new_branch: "shop-3" };
    await server.api("POST", "repos/reviewer/shop/contents/x.txt", file, "reviewer");
    const { number } = await api("POST", "pulls", { head: "reviewer:shop-3", base: "main", title: "Mine" }, "reviewer");
    assert.equal((await forge.fetchSnapshots(at, [subject("shop-3")])).get("shop-3").pullRequest.value, null);
    const pr = await forge.fetchPullRequest(at, number);
    assert.deepEqual([pr.forkOwner, pr.headBranch], ["reviewer", "shop-3"]);
  });

  await t.step("a draft that is shipped from the user's own fork is adopted", async () => {
    await server.api("POST", "user/repos", { name: "upstream", auto_init: true, default_branch: "main" }, "reviewer");
    await server.api("POST", "repos/reviewer/upstream/forks", {});
    const cwd = join(box.root, "fork");
    await box.git(box.root, "clone", "--quiet", `${server.url}/author/upstream.git`, cwd);
    await box.git(cwd, "switch", "--quiet", "--create", "team/shop-4");
    await box.commit(cwd, { "x.txt": "x\n" });
    await box.git(cwd, "push", "--quiet", "origin", "team/shop-4");
    const target = { owner: "reviewer", repo: "upstream", base_branch: "main", title: "Mine", body: "Why" };
    await box.succeed(shipCommand({ ...target, push_remote: "origin", head: "author:team/shop-4" }), { cwd });
    const repository = { host: server.host, owner: "reviewer", name: "upstream" };
    const found = await forge.fetchSnapshots({ ...at, repository }, [subject("team/shop-4")]);
    const pr = found.get("team/shop-4").pullRequest.value;
    assert.deepEqual([pr.forkOwner, pr.isDraft, pr.checks], ["author", true, []]);
  });

  await t.step("of many tasks, a poll asks about those that changed or run, and ten more in turn", async () => {
    const subjects = [];
    for (let index = 0; index < 14; index++) {
      const branch = `many-${index}`;
      await box.git(checkout.path, "branch", branch, "shop-2");
      subjects.push(subject(branch, { adopt: false, issueNumber: (await stage.openIssue({ title: branch })).number }));
    }
    await box.git(checkout.path, "push", "--quiet", "origin", "refs/heads/many-*");
    for (const one of subjects) {
      one.prNumber = (await api("POST", "pulls", { head: one.branch, base: "main", title: "One" })).number;
    }
    let found;
    const poll = () => callsOf(async () => found = await forge.fetchSnapshots(at, subjects));
    await sleep(2000);
    const quiet = await eventually("a quiet poll", async () => {
      const calls = await poll();
      return !calls.some((call) => call.includes("timeline")) && calls;
    });
    assert.equal(quiet.filter((call) => call.includes("/status")).length, 10);
    assert.deepEqual(quiet.filter((call) => !/\/status\?|\/pulls\?|\/issues\?/.test(call)), []);

    await api("POST", `pulls/${subjects[0].prNumber}/reviews`, { event: "APPROVED" }, "reviewer");
    await api("PATCH", `issues/${subjects[1].issueNumber}`, { state: "closed" });
    await setStatus(found.get("many-0").pullRequest.value.headSha, "late", "failure");
    assert.equal((await poll()).filter((call) => call.includes("timeline")).length, 1);
    assert.equal(found.get("many-0").pullRequest.value.reviews[0].state, "approved");
    assert.deepEqual(["many-1", "many-2"].map((name) => found.get(name).issueStatus.value), ["Done", "To Do"]);
    await poll();
    assert.ok([...found.values()].every(({ pullRequest }) => pullRequest.value.checks[0].outcome === "failed"));

    // What the watcher saw is read at once, besides the ten.
    await eventually("a quiet poll", async () => !(await poll()).some((call) => call.includes("timeline")));
    const { branch, prNumber: number } = subjects.at(-1);
    const look = async (last) => {
      const pullRequests = [{ repository: at.repository, number, last }];
      return (await forge.glance(at.host, { hostname: server.host, pullRequests })).glances[0].value;
    };
    const last = await look(null);
    await setStatus(found.get(branch).pullRequest.value.headSha, "late", "success");
    await look(last);
    assert.equal((await poll()).filter((call) => call.includes("/status")).length, 11);
    assert.equal(found.get(branch).pullRequest.value.checks[0].outcome, "passed");
  });

  await t.step(
    "the watcher sees a label among several repositories, and reads no pull request that rests",
    async () => {
      const other = await server.createRepository(box);
      await server.api("POST", `repos/${other.slug}/contents/x.txt`, { content: btoa("x\n"), new_branch: "x" });
      await server.api("POST", `repos/${other.slug}/pulls`, { head: "x", base: "main", title: "Other" });
      const pullRequests = [checkout, other].map(({ address }) => ({ repository: address, number: 1, last: null }));
      let cursor;
      const look = async () => {
        const answer = await forge.glance(at.host, { hostname: server.host, pullRequests, cursor });
        cursor = answer.cursor;
        return answer.glances.map(({ value }, index) => (pullRequests[index].last = value).fingerprint);
      };
      await eventually("a look at rest", async () => !(await callsOf(look)).some((call) => call.includes("/pulls/")));
      const before = await look();
      await request.label("QA failed");
      assert.deepEqual((await look()).map((fingerprint, index) => fingerprint !== before[index]), [true, false]);
    },
  );

  await t.step("nothing blocks a merge only when Gitea would make it, and a hidden rule is unknown", async () => {
    // A stacked pull request, whose base has a slash in its name.
    await api("POST", "branches", { new_branch_name: "team/base" });
    await api("POST", "contents/x.txt", { content: btoa("x\n"), branch: "team/base", new_branch: "top" });
    const { number, head } = await api("POST", "pulls", { head: "top", base: "team/base", title: "WIP: Top" });
    assert.equal((await forge.fetchPullRequest(at, number)).title, "Top");
    await forge.markReady(at, number);
    await api("POST", `pulls/${number}/reviews`, { event: "APPROVED" }, "reviewer");
    const blockers = async () => {
      await eventually("Gitea's check", async () => (await api("GET", `pulls/${number}`)).mergeable);
      return (await forge.fetchPullRequest(at, number)).mergeBlockers;
    };
    const merge = () => api("POST", `pulls/${number}/merge`, { Do: "squash" }, "reviewer");
    assert.deepEqual(await blockers(), []);

    await api("POST", "contents/y.txt", { content: btoa("y\n"), branch: "team/base" });
    const checks = { enable_status_check: true, status_check_contexts: ["e2e (*)"] };
    const rule = { rule_name: "team/*", required_approvals: 2, block_on_outdated_branch: true, ...checks };
    await api("POST", "branch_protections", rule);
    const first = await stage.openIssue({ title: "First" });
    await api("POST", `issues/${number}/dependencies`, { owner: "author", repo: "shop", index: first.number });
    assert.deepEqual(await blockers(), [
      "a required approval is missing",
      'the required check "e2e (*)" has not reported',
      "it is behind its base branch",
      "it depends on something that is still open",
    ]);
    await assert.rejects(merge(), /405/);

    await api("PATCH", "branch_protections/team%2F*", { required_approvals: 1, block_on_outdated_branch: false });
    await setStatus(head.sha, "e2e (a/b)", "success");
    await first.close();
    assert.deepEqual(await blockers(), []);
    await using other = new Sandbox();
    await server.logIn(other, "reviewer");
    assert.equal((await forge.fetchPullRequest({ ...at, host: other.host() }, number)).mergeBlockers, undefined);
    await eventually("the merge", () => merge().then(() => true, () => false));
  });

  await t.step("an ssh remote finds its login, and another server gets none", async () => {
    await box.git(checkout.path, "remote", "add", "ssh", "ssh://git@127.0.0.1:2222/author/shop.git");
    box.standIn("ssh", 'echo "hostname $2"');
    assert.deepEqual(await forge.resolveRepository(at.host, { ...stage.source, remote: "ssh" }), checkout.address);
    const elsewhere = { ...at, repository: { ...checkout.address, host: "127.0.0.1:1" } };
    const refused = () => assert.rejects(forge.fetchPullRequest(elsewhere, 1), /tea is not logged in to 127.0.0.1:1$/);
    assert.deepEqual(await callsOf(refused), []);
  });

  await t.step("a refused token is unknown for every task, and the probe says so", async () => {
    const config = join(box.home, ".config/tea/config.yml");
    box.write(config, readText(config).replace(/token: \S+/, "token: revoked"));
    const probe = forge.probe(at.host.env, server.host);
    assert.match(probe.judge(await box.run(probe.argv)).message, /^the login was refused/);
    const found = await forge.fetchSnapshots(at, [subject("shop-1"), subject("many-0")]);
    for (const { pullRequest } of found.values()) assert.match(pullRequest.error, /HTTP 401/);
  });
});
