import assert from "node:assert/strict";
import { DAY_MS, timestamp } from "../../src/platform/clock.ts";
import { Sandbox } from "../support/sandbox.ts";
import { seedData, seedEvents } from "../support/seed_data.ts";

const START = Date.now() - 3 * DAY_MS;
const at = (seconds) => timestamp(new Date(START + seconds * 1000));

/** A log small enough to work out on paper. Times are seconds after three days ago. */
function smallLog() {
  const box = new Sandbox();
  const task = (project, branch, ...events) =>
    events.map(([seconds, type, fields]) => ({ ts: at(seconds), project, type, branch, ...fields }));
  const move = (seconds, from, to) => [seconds, "state_entered", { from, to }];
  const run = (agent, start, end, fields, logged = end) => [logged, "agent_run_finished", {
    agent,
    started_at: at(start),
    finished_at: at(end),
    duration_s: end - start,
    harvest: fields ? "exact" : "none",
    ...fields,
  }];
  const usage = (input, output, reasoning, cache_read, cache_write) => ({
    input,
    output,
    reasoning,
    cache_read,
    cache_write,
  });
  seedData(box.data());
  seedEvents(box.data(), [
    ...task("shop", "old", [-40 * 86_400, "task_opened"], [50, "task_closed", { merged: true, duration_s: 9e6 }]),
    ...task(
      "shop",
      "a",
      [0, "task_opened", { initial_state: "in-progress" }],
      move(0, "in-progress", "in-progress"),
      [0, "agent_run_started", { agent: "task-analyst" }],
      run("task-analyst", 0, 100),
      run("task-analyst", 0, 100, { ...usage(100, 40, 10, 600, 100), cost: 0.1, models: ["sonnet", "haiku"] }, 130),
      move(400, "in-progress", "draft"),
      move(410, "in-progress", "draft"),
      move(1000, "draft", "ci-red"),
      [1000, "agent_run_started", { agent: "ci-analyst" }],
      run("ci-analyst", 1000, 1060, { status: "failed" }),
      [2000, "task_closed", { final_state: "ci-red", merged: true, duration_s: 2000 }],
    ),
    ...task(
      "shop",
      "b",
      [0, "task_opened", { initial_state: "in-progress" }],
      [0, "agent_run_started", { agent: "task-analyst" }],
      run("task-analyst", 0, 200, { ...usage(200, 50, 0, 0, 200), cost: 0.20004, models: ["=opus"] }, 260),
      move(300, "in-progress", "draft"),
      move(500, "draft", "waiting-review"),
      [1000, "task_closed", { merged: false, duration_s: 1000 }],
    ),
    ...task("shop", "c", [0, "task_opened", { initial_state: "in-progress" }], [6000, "task_closed", {
      merged: true,
      duration_s: 6000,
    }]),
    ...task("blog", "b", [0, "task_opened"], [5, "agent_run_started", { agent: "task-analyst" }]),
  ]);
  return box;
}

Deno.test("stats gives the figures worked out on paper", async () => {
  await using box = smallLog();
  const noTokens = { tokens_in: 0, tokens_out: 0, reasoning: 0, context_tokens: 0, cache_read: 0, cache_write: 0 };
  assert.deepEqual(await box.pabloJson(["stats", "--format=json"]), {
    days: 30,
    tasks: [
      { project: "blog", opened: 1, closed: 0, merge_rate_pct: 0, avg_life_s: -1, p50_life_s: -1, p90_life_s: -1 },
      {
        project: "shop",
        opened: 3,
        closed: 3,
        merge_rate_pct: 66.7,
        avg_life_s: 3000,
        p50_life_s: 2000,
        p90_life_s: 5200,
      },
    ],
    agents: [
      {
        agent: "task-analyst",
        runs: 2,
        starts: 3,
        avg_run_s: 150,
        tokens_in: 300,
        tokens_out: 100,
        reasoning: 10,
        context_tokens: 1200,
        cache_read: 600,
        cache_write: 300,
        cache_hit_pct: 50,
        cost: 0.3,
        avg_user_wait_s: 200,
      },
      {
        agent: "ci-analyst",
        runs: 1,
        starts: 1,
        avg_run_s: 60,
        ...noTokens,
        cache_hit_pct: -1,
        cost: null,
        avg_user_wait_s: -1,
      },
    ],
    states: [
      { state: "in-progress", entries: 3, avg_dwell_s: 2233 },
      { state: "draft", entries: 2, avg_dwell_s: 400 },
      { state: "ci-red", entries: 1, avg_dwell_s: 1000 },
      { state: "waiting-review", entries: 1, avg_dwell_s: 500 },
    ],
  });
  assert.match(await box.pabloOk(["stats"]), /shop +3 +3 +66\.7% +50m +33m 20s +1h 26m\n/);
});

Deno.test("an issue that is started again counts at each opening, and its last stay ends at the close", async () => {
  await using box = new Sandbox();
  const event = (hours, type, fields) => ({
    ts: at(hours * 3600),
    project: "shop",
    branch: "shop-45",
    type,
    ...fields,
  });
  const opened = (hours) => event(hours, "task_opened", { initial_state: "in-progress" });
  seedData(box.data());
  seedEvents(box.data(), [
    opened(0),
    event(1, "task_closed", { merged: false, duration_s: 3600 }),
    opened(2),
    event(5, "state_entered", { from: "in-progress", to: "waiting-review" }),
    event(11, "task_closed", { merged: true, duration_s: 9 * 3600 }),
    opened(12),
  ]);
  const { tasks, states } = await box.pabloJson(["stats", "--format=json"]);
  const lives = { avg_life_s: 5 * 3600, p50_life_s: 5 * 3600, p90_life_s: 29_520 };
  assert.deepEqual(tasks, [{ project: "shop", opened: 3, closed: 2, merge_rate_pct: 50, ...lives }]);
  assert.deepEqual(states, [
    { state: "in-progress", entries: 3, avg_dwell_s: 2 * 3600 },
    { state: "waiting-review", entries: 1, avg_dwell_s: 6 * 3600 },
  ]);
});

Deno.test("stats narrows by period, project, type and agent", async () => {
  await using box = smallLog();
  const stats = (...args) => box.pabloJson(["stats", "--format=json", ...args]);
  const opened = async (...args) => (await stats(...args)).tasks.map((row) => `${row.project} ${row.opened}`);
  assert.deepEqual(await opened("--days=0", "--project=shop"), ["shop 4"]);
  assert.deepEqual(await opened("--type=personal"), ["blog 1"]);
  const { agents, states } = await stats("--agent=ci-analyst");
  assert.deepEqual([agents.map((row) => row.agent), states.length], [["ci-analyst"], 4]);
  assert.equal(await box.pabloOk(["stats", "--days=2"]), "no activity (last 2 days)");
  const unknown = await box.pablo(["stats", "--project=../shop"]);
  assert.deepEqual([unknown.code, unknown.stdout], [1, ""]);
  assert.equal((await box.pablo(["stats", "--days=-1"])).code, 2);
});

Deno.test("a breakdown is ordered by tokens, and its CSV holds no formula", async () => {
  await using box = smallLog();
  assert.deepEqual((await box.pabloOk(["stats", "--by=model", "--format=csv"])).split("\n"), [
    "model,runs,duration_s,avg_run_s,tokens_in,tokens_out,cache_read,cache_write,tokens_total,cost",
    '"haiku, sonnet",1,100,100,100,50,600,100,850,0.1',
    "'=opus,1,200,200,200,50,0,200,450,0.2",
    "(unknown),1,60,60,0,0,0,0,0,",
  ]);
  const { stdout, stderr } = await box.pablo(["stats", "--by=task", "--limit=1", "--format=json"]);
  assert.deepEqual(JSON.parse(stdout).groups.map(({ name, runs }) => [name, runs]), [["shop/a", 2]]);
  assert.match(stderr, /Showing 1 of 2/);
});

Deno.test("stats says how many lines it skipped, and keeps its JSON clean", async () => {
  await using box = smallLog();
  box.write(box.data("analytics/parser", `${at(0).slice(0, 7)}.jsonl`), '{"other":"tool"}\n{"ts":"20');
  const { code, stdout, stderr } = await box.pablo(["stats", "--format=json"]);
  assert.deepEqual([code, JSON.parse(stdout).tasks.length], [0, 2]);
  assert.match(stderr, /Skipped 2 unreadable lines/);
});

Deno.test("task:history tells a closed task's story", async () => {
  await using box = smallLog();
  const { entries, totals } = await box.pabloJson(["task:history", "a", "--format=json"]);
  assert.deepEqual(entries.map(({ ts, event, dwell_s, status }) => [ts, event, dwell_s ?? status]), [
    [at(0), "task_opened", 400],
    [at(100), "agent_run_finished", null],
    [at(400), "state_entered", 600],
    [at(1000), "state_entered", 1000],
    [at(1060), "agent_run_finished", "failed"],
    [at(2000), "task_closed", undefined],
  ]);
  assert.deepEqual(totals, {
    runs: 2,
    duration_s: 160,
    tokens_in: 100,
    tokens_out: 50,
    cache_read: 600,
    cache_write: 100,
    cost: 0.1,
  });
  assert.match(await box.pabloOk(["task:history", "a"]), /ci-analyst failed +1m +no usage reported/);
});

Deno.test("task:history asks for the project of a shared branch name, and refuses an unknown one", async () => {
  await using box = smallLog();
  const shared = await box.pablo(["task:history", "b"]);
  assert.equal(shared.code, 1);
  assert.match(shared.stderr, /several projects \(blog, shop\)/);
  assert.equal((await box.pabloJson(["task:history", "b", "--project=blog", "--format=json"])).entries.length, 1);
  assert.match((await box.pablo(["task:history", "nothing"])).stderr, /nothing is logged/);
});
