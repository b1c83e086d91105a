import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadConfig } from "../../src/config/load_config.ts";
import { buildInbox } from "../../src/inbox/inbox.ts";
import { timestamp } from "../../src/platform/clock.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { listRuns, readRun } from "../../src/runs/run_store.ts";
import { reportRun } from "../../src/tasks/agents/report_run.ts";
import { forceState } from "../../src/tasks/change_state.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { openTask } from "../../src/tasks/start/open_task.ts";
import { liveRunsOf } from "../../src/tasks/task_runs.ts";
import { readTask, withTask } from "../../src/tasks/task_store.ts";
import { MemoryForge } from "../support/memory_forge.ts";
import { Sandbox } from "../support/sandbox.ts";

const SEED = 20_260_916;
const HISTORIES = 30;
const ID = { project: "shop", branch: "hat" };

/** One task, and all that can happen to it. `who` is one of two reviewers. */
class World {
  #ids = 0;
  /** What the head's newest run came to. */
  ci = "pending";
  /** The ids of the reviews that stood when pr-feedback was launched, and the labels there were at task-feedback's. */
  planned = new Set();
  plannedLabels = 0;

  constructor(context, forge) {
    Object.assign(this, { context, forge, pr: forge.pr });
  }

  get task() {
    return readTask(this.context.host, ID);
  }

  #run(outcome, jobs) {
    const id = ++this.#ids;
    const source = { app: "ci", workflow: "CI", event: "push", name: "unit", state: "", url: null };
    this.pr.checks.push({ ...source, id, outcome, workflowRunId: null, isWholeRun: true });
    for (const outcome of jobs) this.pr.checks.push({ ...source, id: ++this.#ids, outcome, workflowRunId: id });
    this.ci = this.pr.truth = outcome;
  }

  #review(author, state, fields = {}) {
    const review = { id: `r${++this.#ids}`, author, state, submittedAt: this.forge.now(), commitSha: this.pr.headSha };
    this.pr.reviews.push({ ...review, isBot: false, hasBody: false, hasOpenThread: false, ...fields });
    return { author, isBot: false, at: review.submittedAt, reviewId: review.id };
  }

  events = {
    push: () => (Object.assign(this.pr, { headSha: `sha${++this.#ids}`, checks: [] }), this.#run("pending", [])),
    ship: async () => {
      this.events.push();
      await forceState(this.context, ID, "draft").catch((error) => assert.match(error.message, /down/));
    },
    pass: () => this.#run("passed", ["passed"]),
    fail: () => this.#run("failed", ["failed"]),
    failBesideNamesake: () => this.#run("failed", ["failed", "passed"]),
    failToStart: () => this.#run("failed", []),
    approve: (who) => this.#review(who, "approved"),
    requestChanges: (who) => this.#review(who, "changes-requested"),
    dismiss: (who) => Object.assign(this.#decisionOf(who) ?? {}, { state: "dismissed" }),
    openThread: (who) => this.pr.openThreads.push([this.#review(who, "commented", { hasOpenThread: true })]),
    reply: (who) => this.pr.openThreads[0]?.push(this.#review(who, "commented")),
    answerThread: () => this.events.reply("author"),
    comment: (who) => this.pr.conversation.push({ author: who, isBot: false, at: this.forge.now() }),
    answerComment: () => this.events.comment("author"),
    failQa: () => (this.pr.labels = ["qa"], this.pr.labelEvents.push({ label: "qa", at: this.forge.now() })),
    failCall: () => this.forge.faults.push("fail"),
    refuseWrite: () => this.forge.faults.push("refuse", "refuse"),
    loseReply: () => this.forge.faults.push("lose"),
    plan: async () => {
      const { context, context: { host } } = this;
      for (const { run_id: runId } of liveRunsOf(host, this.task)) {
        const run = { ...readRun(host, runId), status: "succeeded", finished_at: timestamp(host.now()) };
        await withTask(host, ID, (task) => reportRun(context, task, run));
      }
    },
  };

  #decisionOf(who) {
    return this.pr.reviews.findLast(({ author, state }) => author === who && state !== "commented");
  }

  async poll() {
    const [{ outcome, error }] = await pollProject(this.context);
    if (error) assert.match(error, /down/);
    if (outcome?.launched?.includes("task-feedback")) this.plannedLabels = this.pr.labelEvents.length;
    if (outcome?.launched?.includes("pr-feedback")) {
      const fresh = this.task.handled_reviews.filter((id) => !this.planned.has(id));
      assert.notEqual(fresh.length, 0, "pr-feedback was launched with no new review");
      for (const id of fresh) this.planned.add(id);
    }
    return outcome?.kind === "moved" || outcome?.launched?.length > 0;
  }

  async settle() {
    this.forge.faults = [];
    for (let moves = 0; await this.poll() || liveRunsOf(this.context.host, this.task).length > 0; moves++) {
      assert.ok(moves < 10, "The task keeps moving although nothing happens");
      await this.events.plan();
    }
    const flips = this.forge.flips.length;
    assert.deepEqual([await this.poll(), this.forge.flips.length], [false, flips], "The draft flaps");
  }

  /** A pattern for each thing that is still owed to someone, worked out from the events alone. */
  owed() {
    const { pr, planned } = this;
    const approvedAfter = ({ author, at }) =>
      pr.reviews.some((one) => one.author === author && one.state === "approved" && one.submittedAt > at);
    const isOpen = (remark, index, all) =>
      all.slice(index).every(({ author }) => author !== "author") && !planned.has(remark.reviewId) &&
      !approvedAfter(remark);
    const requests = ["ann", "bob"].map((who) => this.#decisionOf(who))
      .filter((review) => review?.state === "changes-requested" && !planned.has(review.id));
    return [
      ...requests.length > 0 ? ["changes"] : [],
      ...[pr.conversation, ...pr.openThreads].some((remarks) => remarks.some(isOpen)) ? ["comment"] : [],
      ...pr.labelEvents.length > this.plannedLabels ? ["QA failed"] : [],
    ];
  }
}

/** Lives a history, polling after the steps that `polls` picks. Returns what it came across. */
async function live(history, polls) {
  await using box = new Sandbox();
  box.env.PABLO_SHIM = "/bin/true";
  box.writeConfig({ agent_backend: "headless", ci: { grace_seconds: 0 } });
  box.writeProject({ name: "shop", path: box.root }, { testing: { failure_signal: "qa" } });
  let clock = Date.parse("2026-03-02T09:00:00Z");
  const host = box.host({ now: () => new Date(clock) });
  const config = await loadConfig(host);
  const forge = new MemoryForge(ID.branch, host.now);
  const context = {
    ...projectContext(host, config, config.project("shop")),
    forge: () => forge,
    repository: () => ({}),
  };
  openTask(host, { ...ID, worktree_path: box.root, state: "waiting-review", pr_number: 1 });
  const world = new World(context, forge);
  const happen = (event, who?) => (clock += 1000, world.events[event](who));
  const reason = () => buildInbox(host, config)[0].entry.attention?.reason ?? "";

  for (const [event, who, isPolled] of history) {
    await happen(event, who);
    clock += 1000;
    if (polls(isPolled)) await world.poll();
  }
  clock += 1000;
  await world.settle();
  const owed = world.owed();
  if (owed.length > 0 || world.ci === "failed") assert.ok(reason(), `${owed} or red CI is lost in ${world.task.state}`);
  if (world.ci === "failed") assert.notEqual(world.task.state, "waiting-review");

  // Any line would do above. Once the plans are shipped and CI is green, the line must be about what people said.
  for (let rounds = 0; rounds === 0 || /plan|shipped|draft/.test(reason()); rounds++) {
    assert.ok(rounds < 4, `Shipping never clears: ${reason()}`);
    if (/plan|shipped|draft/.test(reason())) await happen("ship");
    await happen("pass");
    await world.settle();
  }
  if (world.owed().length > 0) assert.match(reason(), new RegExp([...world.owed(), "changes"].join("|")));
  else assert.doesNotMatch(reason(), /comment|QA failed/);
  assert.deepEqual(forge.flips.filter(({ to, pr }) => to === "ready" && (pr.truth ?? "passed") !== "passed"), []);
  return [...owed, ...listRuns(host).map(({ agent }) => agent), ...forge.flips.map(({ to }) => to)];
}

Deno.test("however rarely PABLO polls, no red head is marked ready and nothing that people said is lost", async () => {
  const names = Object.keys(new World(null, {}).events);
  // Single events alone seldom take a task as far as QA, or into a second round.
  const usual = [["approve", "failQa"], ["pass", "approve"], ["plan", "ship", "pass"], ["requestChanges", "plan"], [
    "requestChanges",
    "plan",
    "fail",
    "approve",
  ]];
  const events = fc.oneof(
    { arbitrary: fc.constantFrom(...names).map((name) => [name]), weight: 3 },
    fc.constantFrom(...usual),
  );
  const steps = fc.tuple(events, fc.constantFrom("ann", "bob"), fc.constantFrom(false, false, true))
    .map(([names, who, isPolled]) => names.map((name, index) => [name, who, isPolled && index === 0]));
  const aHistory = fc.array(steps, { maxLength: 16, size: "max" }).map((lists) => lists.flat());
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(aHistory, async (history) => {
      for (const polls of [() => true, (isPolled) => isPolled]) {
        for (const thing of await live(history, polls)) seen.add(thing);
      }
    }),
    { seed: SEED, numRuns: HISTORIES },
  );
  const all = ["QA failed", "changes", "ci-analyst", "comment", "drafted", "pr-feedback", "ready", "task-feedback"];
  assert.deepEqual([...seen].sort(), all, "The histories are too tame to show anything");
});
