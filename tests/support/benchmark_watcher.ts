// Plays one of the watcher's scenes for the benchmark, with the default settings, and prints its figures.
import assert from "node:assert/strict";
import { join } from "node:path";
import { HEAP_LIMITS } from "../../scripts/build/compile.ts";
import { inCheckout, runStep } from "../../scripts/checkout.ts";
import { sleep } from "../../src/platform/clock.ts";
import { pathExists } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { eventually, PABLO } from "./sandbox.ts";
import { seedTask } from "./seed_data.ts";
import { openShop } from "./shop.ts";

const GRACE_SECONDS = 120;
const LATENCY_MS = 150;
const SCHEDULED_POLLS_AN_HOUR = 6;
const SCHEDULED_SYNCS_AN_HOUR = 2;

async function openDefaultShop(project = {}) {
  // In place of the tests' grace period of nothing.
  const shop = await openShop({ program: "builtin", config: { ci: {} }, project });
  shop.github.latencyMs = LATENCY_MS;
  return shop;
}

/** Leaves the scheduled jobs nothing to do, so that whatever happens is the watcher's doing. */
function stampJobs({ box }) {
  const stamp = JSON.stringify({ ran_at: Date.now() / 1000 });
  for (const job of ["poll", "sync", "main"]) box.write(box.data(`stamps/shop.${job}`), stamp);
}

function startWatcher(shop, executable = PABLO) {
  stampJobs(shop);
  return shop.box.spawn([executable, "system:dispatch", "--watch"]);
}

const looksOf = ({ github }) => github.requests.filter(({ query }) => query?.startsWith("query Glance"));

/** Resolves just after that many more looks have been answered: the worst moment for a change. */
async function afterLooks(shop, count) {
  const wanted = looksOf(shop).length + count;
  await eventually("the watcher to look", () => looksOf(shop).length >= wanted);
  await sleep(2 * LATENCY_MS);
}

async function secondsUntil(what, check) {
  const start = performance.now();
  await eventually(what, check, 300_000);
  return (performance.now() - start) / 1000;
}

async function taskWithPullRequest(shop, summary, { draft }) {
  const task = await shop.start(summary);
  const cwd = task.worktree_path;
  await shop.box.pabloOk(["task:plan", "--wait"], { cwd });
  await shop.push(task);
  return {
    pull: shop.repository.openPullRequest(task.branch, { draft }),
    enter: (state) => shop.box.pabloOk(["task:state", state], { cwd }),
    isIn: (state) => shop.record(task.branch).state === state,
    isClosed: () => !pathExists(cwd),
  };
}

async function fiftyWaitingForReview() {
  const shop = await openDefaultShop();
  for (let number = 1; number <= 50; number++) {
    const pull = shop.repository.openPullRequest(`task-${number}`, { number, at: Date.now() - 60_000 });
    for (let job = 0; job < 12; job++) pull.check(`job-${job}`, "SUCCESS");
    const seen = { head_sha: pull.headSha, head_seen_at: "2020-01-01T00:00:00+00:00" };
    seedTask(shop.box.data(), {
      project: "shop",
      branch: pull.branch,
      state: "waiting-review",
      pr_number: number,
      ...seen,
    });
  }
  return shop;
}

const SCENES = {
  async redCheck() {
    await using shop = await openDefaultShop();
    const { pull, enter } = await taskWithPullRequest(shop, "Keep the hat", { draft: true });
    pull.check("unit", "IN_PROGRESS");
    await enter("draft");
    await using _watcher = startWatcher(shop);
    await afterLooks(shop, 3);
    pull.check("unit", "FAILURE", { log: "Error: no hat" });
    return [await secondsUntil("the model", () => shop.model.requests.some(({ prompt }) => prompt.includes("no hat")))];
  },

  async people() {
    await using shop = await openDefaultShop({ testing: { failure_signal: "qa-failed" } });
    const tasks = [];
    for (const [index, state] of ["waiting-review", "needs-testing", "waiting-review"].entries()) {
      tasks.push(await taskWithPullRequest(shop, `Change ${index}`, { draft: false }));
      await shop.box.pabloOk(["system:poll"]);
      await tasks[index].enter(state);
    }
    const [reviewed, tested, merged] = tasks;
    await sleep(3000);
    await using _watcher = startWatcher(shop);
    await afterLooks(shop, 2);
    reviewed.pull.review("reviewer", "CHANGES_REQUESTED", { body: "Rename the hat" });
    tested.pull.label("qa-failed");
    merged.pull.merge();
    const haveMoved = () => reviewed.isIn("request-changes") && tested.isIn("testing-failed") && merged.isClosed();
    return [await secondsUntil("all three to move", haveMoved)];
  },

  async greenCi() {
    await using shop = await openDefaultShop();
    await using _watcher = startWatcher(shop);
    const { pull, enter } = await taskWithPullRequest(shop, "Keep the hat", { draft: true });
    pull.check("unit", "SUCCESS");
    const [seconds] = await Promise.all([secondsUntil("ready", () => !pull.isDraft), enter("draft")]);
    assert.ok(seconds > GRACE_SECONDS - 1, "It did not wait for late checks");
    return [seconds - GRACE_SECONDS];
  },

  async idle() {
    await using shop = await fiftyWaitingForReview();
    await using without = await openDefaultShop();
    seedTask(without.box.data(), { project: "shop", branch: "unshipped", state: "in-progress" });
    const { requests } = shop.github;
    await shop.box.pabloOk(["system:dispatch"]);
    const ofAllJobs = requests.length;
    Deno.removeSync(shop.box.data("stamps/shop.poll"));
    await shop.box.pabloOk(["system:dispatch"]);
    const ofPoll = requests.length - ofAllJobs;
    const scheduled = ofPoll * SCHEDULED_POLLS_AN_HOUR + (ofAllJobs - ofPoll) * SCHEDULED_SYNCS_AN_HOUR;
    await using _watcher = startWatcher(shop);
    await using _other = startWatcher(without);
    await afterLooks(shop, 2);
    const before = { count: requests.length, at: performance.now() };
    await afterLooks(shop, 4);
    const own = (requests.length - before.count) * 3_600_000 / (performance.now() - before.at);
    assert.ok(pathExists(without.box.data("stamps/watch.health")), "The second watcher did not start");
    return [own + scheduled, without.github.requests.length];
  },

  async day() {
    await using shop = await fiftyWaitingForReview();
    const { box } = shop;
    const portable = join(box.root, "pablo");
    await runStep(Deno.execPath(), ["task", "--quiet", "build", "--portable", "--output", portable]);
    box.env.XDG_CACHE_HOME = join(box.root, "cache");
    await box.succeed([portable, "system:dispatch"]);
    const [build] = Deno.readDirSync(join(box.env.XDG_CACHE_HOME, "pablo"));
    const unpacked = join(box.env.XDG_CACHE_HOME, "pablo", build.name);
    const ghSeconds = await replayLooks(shop, portable);

    stampJobs(shop);
    const flags = ["--allow-all", "--quiet", "--no-config", "--no-lock", "--no-npm", "--no-remote", HEAP_LIMITS];
    const clock = ["--preload", inCheckout("scripts/benchmark/simulated_day.js")];
    const output = await box.succeed(
      [
        join(unpacked, "app/deno"),
        "run",
        ...flags,
        ...clock,
        join(unpacked, "app/main.js"),
        "system:dispatch",
        "--watch",
      ],
      { env: { PABLO_PORTABLE_PATH: portable, DENO_DIR: join(unpacked, "deno") } },
    );
    assert.doesNotMatch(output, /⚠️|❌/);
    const { mb, cpuSeconds } = JSON.parse(output.split("\n").at(-1));
    const looks = Deno.statSync(join(box.root, "looks")).size;
    assert.ok(looks > 4800, `It looked only ${looks} times`);
    return [100 * (cpuSeconds + looks * ghSeconds) / 86_400, mb];
  },
};

/** A day's calls of the real gh would take a quarter of an hour, so one answer is replayed. Returns its CPU seconds. */
async function replayLooks(shop, executable) {
  const { box } = shop;
  {
    await using _watcher = startWatcher(shop, executable);
    await afterLooks(shop, 2);
  }
  const request = box.write(join(box.root, "request"), JSON.stringify({ query: looksOf(shop)[0].query }));
  const [gh, answer, looks] = [
    Deno.realPathSync(join(box.bin, "gh")),
    join(box.root, "answer"),
    join(box.root, "looks"),
  ]
    .map((path) => shellQuote(path));
  const script =
    `TIMEFORMAT='%U %S'; time for _ in {1..10}; do ${gh} api graphql -i --input "$0" >${answer} || exit; done`;
  const { code, stderr } = await box.run(["bash", "-c", script, request]);
  assert.equal(code, 0, stderr);
  box.standIn(
    "gh",
    `case "$*" in *--include*) echo >>${looks}; cat >/dev/null; exec cat ${answer} ;; esac\nexec ${gh} "$@"`,
  );
  return stderr.trim().split(" ").reduce((sum, time) => sum + Number(time), 0) / 10;
}

const figures = await SCENES[Deno.args[0]]();
await Deno.stdout.write(new TextEncoder().encode(`${JSON.stringify(figures)}\n`));
