// What every forge must do, through its real tool. `tests/support/forge_stages.ts` says how to add one.
import assert from "node:assert/strict";
import { currentChecks } from "../../src/forges/checks.ts";
import { FORGES } from "../../src/forges/registry.ts";
import { ciVerdict } from "../../src/poller/ci_verdict.ts";
import { reviewVerdict } from "../../src/tasks/review_verdict.ts";
import { TRACKERS } from "../../src/trackers/registry.ts";
import { STAGES } from "../support/forge_stages.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";

const LONG_AGO = "2020-01-01T00:00:00Z";
const ciOf = (pr) => ciVerdict(pr, { ignore_checks: [], grace_seconds: 0 }, 0);
const reviewsOf = (pr) => reviewVerdict(pr, { at: LONG_AGO }, { bot_whitelist: [] }).verdict;
const subject = (branch, more = {}) => (
  { branch, prNumber: null, adopt: true, createdAt: LONG_AGO, issueNumber: null, ...more }
);

for (const [name, { tools, open }] of Object.entries(STAGES)) {
  Deno.test(`${name} keeps the contract of a forge`, needs(...tools), async (t) => {
    await using box = new Sandbox();
    const stage = await open(box);
    const forge = await FORGES[name].load();
    const host = box.host();
    const repository = await forge.resolveRepository(host, stage.source);
    const at = { host, repository };
    const snapshot = async (wanted) => (await forge.fetchSnapshots(at, [wanted])).get(wanted.branch);
    const request = await stage.openRequest("shop-1");
    const pinned = subject("shop-1", { prNumber: request.number, adopt: false });
    const read = async () => {
      const { pullRequest } = await snapshot(pinned);
      assert.ok(pullRequest.known, pullRequest.error);
      return pullRequest.value;
    };

    await t.step("a branch's draft is found, and its link leads back to it", async () => {
      const found = await forge.fetchSnapshots(at, [subject("shop-1"), subject("shop-2")]);
      assert.deepEqual(found.get("shop-2"), { pullRequest: { known: true, value: null }, issueStatus: null });
      const pr = found.get("shop-1").pullRequest.value;
      assert.deepEqual(
        [
          pr.number,
          pr.state,
          pr.isDraft,
          pr.author,
          pr.baseBranch,
          pr.headBranch,
          pr.headSha,
          pr.forkOwner,
          pr.readyAt,
        ],
        [request.number, "open", true, "author", "main", "shop-1", request.headSha, null, null],
      );
      assert.notEqual(pr.mergeable, "conflicting");
      assert.match(pr.url, FORGES[name].requestLink);
      assert.deepEqual(forge.parseLink(new URL(pr.url)), { repository, kind: "pull", number: pr.number });
      assert.equal((await forge.fetchPullRequest(at, pr.number)).headSha, pr.headSha);
    });

    await t.step("running CI is pending, the watcher sees it fail, and the failed job has its log", async () => {
      let [last, cursor] = [null, undefined];
      const look = async () => {
        const pullRequests = [{ repository, number: request.number, headSha: request.headSha, last }];
        const answer = await forge.glance(host, { hostname: repository.host, pullRequests, cursor });
        assert.ok(answer.glances[0].known, answer.glances[0].error);
        cursor = answer.cursor ?? cursor;
        return last = answer.glances[0].value;
      };
      const finish = await request.startJob();
      assert.equal(ciOf(await read()), "pending");
      await eventually("two equal looks", async () => last?.fingerprint === (await look()).fingerprint);
      const running = last;
      assert.equal(running.isCiRunning, true);

      await finish(false, "Error: no hat");
      assert.notEqual((await look()).fingerprint, running.fingerprint);
      assert.equal(last.isCiRunning, false);
      const pr = await read();
      assert.equal(ciOf(pr), "red");
      const job = currentChecks(pr.checks, []).find((check) => check.outcome === "failed" && check.workflowRunId);
      assert.equal(job.name, "test");
      let log = "";
      await forge.fetchJobLog(at, job, (text) => log += text);
      assert.match(log, /Error: no hat/);
      await assert.rejects(forge.fetchJobLog(at, { ...job, id: 987654 }, () => {}));
    });

    await t.step("a push leaves the old failure behind", async () => {
      await request.push();
      await (await request.startJob())(true, "Done");
      const pr = await read();
      assert.deepEqual([pr.headSha, ciOf(pr)], [request.headSha, "green"]);
    });

    await t.step("ready and draft can be asked for twice, and keep the title", async () => {
      for (const _ of [1, 2]) await forge.markReady(at, request.number);
      const ready = await read();
      assert.deepEqual([ready.isDraft, ready.title], [false, "Keep the hat, and the scarf"]);
      assert.ok(Date.parse(ready.readyAt) >= Date.parse(ready.createdAt));
      for (const _ of [1, 2]) assert.equal(await forge.markDraft(at, request.number), "drafted");
      assert.equal((await read()).isDraft, true);
      await forge.markReady(at, request.number);
    });

    await t.step("a request for changes stands, with its thread, until its author approves", async () => {
      assert.equal(reviewsOf(await read()), "none");
      await request.requestChanges("Rename the hat");
      assert.equal(reviewsOf(await read()), "changes");
      const [thread] = (await forge.fetchFeedback(at, request.number)).reviewThreads.nodes;
      const [{ author, body }] = thread.comments.nodes;
      assert.deepEqual([thread.isResolved, thread.path, author, body], [
        false,
        "hat.txt",
        "reviewer",
        "Rename the hat",
      ]);
      await request.approve();
      assert.equal(reviewsOf(await read()), "approved");
    });

    await t.step("a label is an event with a time", async () => {
      await request.label("QA failed");
      const { labels, labelEvents, createdAt } = await read();
      assert.deepEqual([labels, labelEvents.map(({ label }) => label)], [["QA failed"], ["QA failed"]]);
      assert.ok(Date.parse(labelEvents[0].at) >= Date.parse(createdAt));
    });

    await t.step("an issue is read by its link, and its status comes with the poll", async () => {
      const issue = await stage.openIssue({ title: "Cart empties", body: "Twice a day", comment: "Here too" });
      const context = { host, repository: () => Promise.resolve(repository) };
      const details = await TRACKERS[name].fetchDetails(context, String(issue.number));
      assert.deepEqual(
        [details.title, details.description, details.status, details.comments.map(({ body }) => body)],
        ["Cart empties", "Twice a day", "To Do", ["Here too"]],
      );
      assert.equal(await TRACKERS[name].keyFromLink(context, new URL(details.url)), String(issue.number));
      await issue.close();
      const { issueStatus } = await snapshot({ ...pinned, issueNumber: issue.number });
      assert.deepEqual(issueStatus, { known: true, value: "Done" });
    });

    await t.step("what the forge will not show is unknown", async () => {
      const missing = await snapshot({ ...pinned, prNumber: 9999, issueNumber: 9998 });
      assert.deepEqual([missing.pullRequest.known, missing.issueStatus.known], [false, false]);
      await assert.rejects(forge.fetchPullRequest(at, 9999), /9999/);
      await assert.rejects(forge.markReady(at, 9999), /9999/);
      const hidden = { ...repository, name: "hidden" };
      const found = await forge.fetchSnapshots({ host, repository: hidden }, [subject("shop-1")]);
      assert.equal(found.get("shop-1").pullRequest.known, false);
      const pullRequests = [{ repository: hidden, number: 1, headSha: null, last: null }];
      assert.equal((await forge.glance(host, { hostname: repository.host, pullRequests })).glances[0].known, false);
    });

    await t.step("a merge shows, but not to a later task of the same branch name", async () => {
      await request.merge();
      const pr = await read();
      assert.deepEqual([pr.state, pr.headSha, pr.headBranch], ["merged", request.headSha, "shop-1"]);
      assert.equal((await snapshot(subject("shop-1"))).pullRequest.value.number, request.number);
      const later = await snapshot(subject("shop-1", { createdAt: "2100-01-01T00:00:00Z" }));
      assert.deepEqual(later.pullRequest, { known: true, value: null });
      await assert.rejects(forge.markDraft(at, request.number), /merged/);
    });
  });
}
