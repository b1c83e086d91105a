import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadConfig } from "../../src/config/load_config.ts";
import { buildInbox } from "../../src/inbox/inbox.ts";
import { pollProject } from "../../src/poller/poll_project.ts";
import { listRuns } from "../../src/runs/run_store.ts";
import { forceState, togglePause } from "../../src/tasks/change_state.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { openTask } from "../../src/tasks/start/open_task.ts";
import { STATES } from "../../src/tasks/states.ts";
import { readTask } from "../../src/tasks/task_store.ts";
import { endRuns } from "../support/end_runs.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

const SEED = 20_260_302;
const TASKS = 8;
const STEPS = 24;

/** What people, CI and agents can do to a task. `causes` collects the events that may each launch one agent. */
const EVENTS = {
  ciFails: ({ pull, causes }) => (pull.check("unit", "FAILURE"), causes["ci-analyst"].add(pull.headSha)),
  ciPasses: ({ pull }) => pull.check("unit", "SUCCESS"),
  ciIsCancelled: ({ pull }) => pull.check("unit", "CANCELLED"),
  push: ({ pull }) => (pull.push(), pull.check("unit", "IN_PROGRESS")),
  ship: async (world) => {
    if (STATES[world.task().state].cannotShip) return;
    EVENTS.push(world);
    await forceState(world.context, world.task(), "draft");
  },
  approve: ({ pull }) => pull.review("reviewer", "APPROVED"),
  requestChanges: ({ pull, causes }) => causes["pr-feedback"].add(pull.review("reviewer", "CHANGES_REQUESTED").id),
  openThread: ({ pull, causes }) => causes["pr-feedback"].add(pull.review("other", "COMMENTED", { threads: [{}] }).id),
  resolveThreads: ({ pull }) => pull.threads.forEach((thread) => thread.resolve()),
  dismiss: ({ pull }) => pull.reviews.at(-1)?.dismiss(),
  failQa: ({ pull, causes }) => (pull.label("qa-failed"), causes["task-feedback"].add(pull.events.length)),
  markReady: ({ pull }) => pull.markReady(),
  closeOrReopen: ({ pull }) => pull.state === "OPEN" ? pull.close() : pull.reopen(),
  pauseOrResume: async ({ context, task, causes, pull }) => {
    if (STATES[task().state].cannotPause || pull.state !== "OPEN") return;
    const { launched } = await togglePause(context, task());
    for (const agent of launched) causes[agent].add(Symbol("resumed"));
  },
  agentSucceeds: ({ context, task }) => endRuns(context, task()),
  agentFails: ({ context, task }) => endRuns(context, task(), "crashed"),
};

/** What ordinarily happens next in each state. Blind choice alone leaves most tasks paused, closed or not yet shipped. */
const USUAL_EVENTS = {
  "in-progress": ["ship"],
  "waiting": ["pauseOrResume"],
  "closed": ["closeOrReopen"],
  "draft": ["ciPasses", "ciPasses", "ciFails"],
  "ci-red": ["agentSucceeds", "ciPasses", "push"],
  "waiting-review": ["approve", "approve", "requestChanges", "openThread"],
  "needs-testing": ["failQa", "requestChanges"],
  "request-changes": ["agentSucceeds", "ship", "dismiss"],
  "testing-failed": ["agentSucceeds", "ship"],
};

/** Half of the time any event at all, and otherwise a usual one for the state that the task is then in. */
const aChoice = fc.tuple(fc.boolean(), fc.nat()).map(([isUsual, number]) => (state) => {
  const events = isUsual ? USUAL_EVENTS[state] : Object.keys(EVENTS);
  return events[number % events.length];
});

/** Whether something outside PABLO is bound to move the task on, or the user has been told to. */
function isAttended({ state, agents, attention }, pull) {
  if (attention || agents.queued > 0 || ["waiting", "closed", "in-progress"].includes(state)) return true;
  if (state === "draft" || state === "ci-red") {
    return pull.repository.checks.findLast(({ sha }) => sha === pull.headSha)?.state === "IN_PROGRESS";
  }
  return (state === "waiting-review" || state === "needs-testing") && !pull.isDraft;
}

Deno.test("random events leave no task stuck, launch no agent twice, and cause no flapping", needs("gh"), async () => {
  await using shop = await openShop({ project: { testing: { failure_signal: "qa-failed" } } });
  const { box, github, repository } = shop;
  let clock = Date.parse("2026-03-02T09:00:00Z");
  github.now = () => new Date(clock);
  const host = box.host({ now: github.now });
  const config = await loadConfig(host);
  const context = projectContext(host, config, config.project("shop"));

  const sequences = await fc.sample(fc.array(aChoice, { minLength: STEPS, maxLength: STEPS }), {
    seed: SEED,
    numRuns: TASKS,
  });
  const worlds = sequences.map((choices, index) => {
    const id = { project: "shop", branch: `task-${index}` };
    openTask(host, { ...id, worktree_path: box.root, task_analyst_ran: true });
    const pull = repository.openPullRequest(id.branch, { draft: true });
    const causes = { "ci-analyst": new Set(), "pr-feedback": new Set(), "task-feedback": new Set() };
    return { context, choices, events: [], pull, causes, task: () => readTask(host, id) };
  });

  const visited = new Set();
  const position = () => JSON.stringify([worlds.map(({ task }) => task().state), github.writes, shop.launched()]);
  /** Polls until nothing changes. From draft, the longest chain without a new event is three moves. */
  const settle = async () => {
    for (let polls = 0, before = null; before !== position(); polls++) {
      assert.ok(polls < 6, "The tasks keep moving although nothing happens");
      before = position();
      clock += 1000;
      assert.deepEqual((await pollProject(context)).filter(({ error }) => error), []);
      for (const { task } of worlds) visited.add(task().state);
    }
    clock += 1000;
  };
  const everyTask = async (act) => {
    for (const world of worlds) await act(world);
    await settle();
  };

  for (let step = 0; step < STEPS; step++) {
    await everyTask((world) => {
      world.events.push(world.choices[step](world.task().state));
      return EVENTS[world.events[step]](world);
    });
    const [entries, runs] = [buildInbox(host, config).map(({ entry }) => entry), listRuns(host)];
    for (const { task, pull, events, causes } of worlds) {
      const { branch, state } = task();
      const story = `${branch} is in ${state} after ${events.join(", ")}`;
      assert.ok(isAttended(entries.find((entry) => entry.branch === branch), pull), `Stuck: ${story}`);
      for (const [agent, { size }] of Object.entries(causes)) {
        const launches = runs.filter((run) => run.branch === branch && run.agent === agent).length;
        assert.ok(launches <= size, `${launches} launches of ${agent} for ${size} events: ${story}`);
      }
    }
  }
  assert.deepEqual(Object.keys(STATES).filter((state) => !visited.has(state)), ["ready-to-review", "approved"]);
  assert.ok(shop.launched().length >= 2 * TASKS, "Too few agents were launched to show that none is launched twice");

  // Whatever happened, ordinary work from here on must reach QA.
  await everyTask(({ pull }) => pull.reopen());
  await everyTask((world) => world.task().state === "waiting" && EVENTS.pauseOrResume(world));
  for (const event of ["agentSucceeds", "ship", "ciPasses", "approve"]) await everyTask(EVENTS[event]);
  assert.deepEqual(new Set(worlds.map(({ task }) => task().state)), new Set(["needs-testing"]));
});
