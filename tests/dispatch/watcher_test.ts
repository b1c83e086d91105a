import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { createApp } from "../../src/dashboard/app.tsx";
import { watcherStatus } from "../../src/dispatch/watch/health.ts";
import { keepWatching } from "../../src/dispatch/watch/keep_watching.ts";
import { pollChanged } from "../../src/dispatch/watch/poll_changed.ts";
import { Watcher } from "../../src/dispatch/watch/watcher.ts";
import { checkDispatcher } from "../../src/doctor/dispatcher_checks.ts";
import { FORGES } from "../../src/forges/registry.ts";
import { pauseDispatch } from "../../src/install/dispatch_pause.ts";
import { sleep, timestamp } from "../../src/platform/clock.ts";
import { RateLimitError } from "../../src/platform/errors.ts";
import { known } from "../../src/platform/known.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { wakeWatcher, watcherLockPath } from "../../src/platform/wake_watcher.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { seedTask } from "../support/seed_data.ts";

/** A watcher on a clock of its own. The forge's look and the poll are replaced by ones that take notes. */
async function openScene({ tasks = ["a", "b"], isLocked = true } = {}) {
  const box = new Sandbox();
  const scene = {
    box,
    time: Date.parse("2026-03-02T09:00:00Z"),
    /** By pull request number. */
    shown: {},
    /** Laid over the forge's answer; it may throw. */
    answer: (_request) => ({}),
    pollError: null,
    looks: [],
    polls: [],
    lines: [],
    project: (settings = {}, name = "shop") => box.writeProject({ name, path: box.root }, settings),
    task: (branch, fields = {}) =>
      seedTask(box.data(), {
        project: "shop",
        branch,
        state: "waiting-review",
        pr_number: branch.charCodeAt(0),
        ...fields,
      }),
    show: (branch, fingerprint, isCiRunning = false) =>
      scene.shown[branch.charCodeAt(0)] = { fingerprint, isCiRunning },
    status: async () => watcherStatus(host, (await loadConfig(host)).projects),
    /** Returns how often it looked in that time, and which tasks it had polled. */
    async pass(seconds) {
      const before = { looks: scene.looks.length, polls: scene.polls.length };
      for (let second = 0; second < seconds; second++) {
        scene.time += 1000;
        await scene.watcher.step();
        await scene.watcher.settled();
      }
      return { looks: scene.looks.length - before.looks, polls: scene.polls.slice(before.polls) };
    },
    restart: () => scene.watcher = new Watcher(host, scene.work),
    work: {
      print: (line) => scene.lines.push(line),
      poll(_host, _project, branches) {
        scene.polls.push(branches.join());
        const results = branches.map((branch) => ({ branch, isDone: !scene.pollError, error: scene.pollError }));
        return Promise.resolve({ lines: [], tasks: results, rateLimited: false });
      },
    },
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
  const host = scene.host = box.host({ now: () => new Date(scene.time) });
  const forge = await FORGES.github.load();
  const { glance, resolveRepository } = forge;
  box.defer(() => Object.assign(forge, { glance, resolveRepository }));
  forge.resolveRepository = (_host, { slug }) =>
    Promise.resolve({ host: slug.split("/")[0], owner: "acme", name: "shop" });
  forge.glance = async (_host, request) => {
    scene.looks.push(request);
    const glances = request.pullRequests.map(({ number }) =>
      known(scene.shown[number] ?? { fingerprint: "", isCiRunning: false })
    );
    return { glances, cost: 1, ...await scene.answer(request) };
  };
  scene.project();
  for (const branch of tasks) scene.task(branch);
  const lock = isLocked ? await tryLock(host, watcherLockPath(host)) : null;
  box.defer(() => lock?.[Symbol.dispose]());
  scene.restart();
  if (isLocked) await scene.pass(1);
  return scene;
}

const failing = (error) => () => Promise.reject(error);

Deno.test("an idle hour costs under 240 looks and no poll, and nothing without an open pull request", async () => {
  await using scene = await openScene();
  assert.deepEqual(scene.polls, ["a,b"]);
  assert.deepEqual(await scene.pass(3600), { looks: 211, polls: [] });
  scene.task("a", { pr_number: null });
  scene.task("b", { state: "closed" });
  await scene.pass(20);
  wakeWatcher(scene.host);
  assert.deepEqual(await scene.pass(300), { looks: 0, polls: [] });
});

Deno.test("only the task that changed is polled, and running CI quickens the pace for half an hour", async () => {
  await using scene = await openScene();
  scene.show("b", "running", true);
  assert.deepEqual((await scene.pass(17)).polls, ["b"]);
  assert.deepEqual(await scene.pass(1795), { looks: 359, polls: [] });
  assert.equal((await scene.pass(170)).looks, 10);
});

Deno.test("many pull requests slow the pace to 1,000 points an hour", async () => {
  await using scene = await openScene();
  scene.answer = () => ({ cost: 10 });
  scene.show("a", "running", true);
  await scene.pass(17);
  assert.equal((await scene.pass(360)).looks, 10);
});

Deno.test("a wake-up, an agent's end and the end of the grace period each cause a poll at once", async () => {
  await using scene = await openScene();
  await scene.pass(3);
  const shipped = { state: "draft", head_seen_at: timestamp(scene.host.now()), cached: { ci: "pending" } };
  scene.task("c", shipped);
  wakeWatcher(scene.host);
  assert.deepEqual(await scene.pass(1), { looks: 1, polls: ["c"] });
  assert.deepEqual((await scene.pass(118)).polls, []);
  assert.deepEqual((await scene.pass(1)).polls, ["c"]);
  assert.deepEqual((await scene.pass(60)).polls, []);

  // A merged task is no longer looked at, but its close may be waiting for this agent.
  const at = timestamp(scene.host.now());
  scene.task("a", { merged: true, agent_launches: { "pr-feedback": { launched_at: at, finished_at: at } } });
  wakeWatcher(scene.host);
  assert.deepEqual((await scene.pass(1)).polls, ["a"]);
  assert.equal(scene.looks.at(-1).pullRequests.length, 2);
});

Deno.test("a change stays new until a poll of it has succeeded", async () => {
  await using scene = await openScene();
  scene.pollError = "Jira is down";
  scene.show("a", "reviewed");
  assert.deepEqual((await scene.pass(120)).polls, ["a", "a", "a", "a", "a"]);
  assert.equal((await scene.status()).message, "has backed off: a: Jira is down");
  scene.pollError = null;
  assert.deepEqual((await scene.pass(600)).polls, ["a"]);
  assert.equal((await scene.status()).state, "watching");
});

Deno.test("in an outage it backs off and says so, and afterwards it finds what it missed", async () => {
  await using scene = await openScene();
  scene.answer = failing(new Error("HTTP 502"));
  scene.show("a", "merged");
  assert.deepEqual(await scene.pass(600), { looks: 8, polls: [] });
  assert.equal((await scene.status()).message, "has backed off: acme: HTTP 502");
  scene.answer = () => ({});
  assert.deepEqual((await scene.pass(120)).polls, ["a"]);
  assert.deepEqual(scene.lines, ["⚠️ acme: HTTP 502", "The watcher has recovered."]);
});

for (
  const [cause, answer, seconds] of [
    ["Retry-After", () => ({ retryAfterSeconds: 300 }), 300],
    ["a rate limit that names no time", failing(new RateLimitError("rate limit")), 60],
    ["the reserve", () => ({ quota: { limit: 5000, remaining: 999, resetsInSeconds: 200 } }), 200],
  ]
) {
  Deno.test(`neither a wake-up nor a restart ends the pause for ${cause}`, async () => {
    await using scene = await openScene();
    scene.answer = answer;
    assert.equal((await scene.pass(17)).looks, 1);
    scene.answer = () => ({});
    wakeWatcher(scene.host);
    assert.deepEqual(await scene.pass(20), { looks: 0, polls: [] });
    scene.restart();
    assert.deepEqual(await scene.pass(seconds - 21), { looks: 0, polls: [] });
    assert.match((await scene.status()).message, /^has backed off: acme: .* \(until \d\d:\d\d\)$/);
    assert.deepEqual(await scene.pass(1), { looks: 1, polls: ["a,b"] });
  });
}

Deno.test("a host that hangs holds up no other, and is asked once", async () => {
  await using scene = await openScene();
  scene.project({ issue_tracker: { provider: "github", project_key: "VPN", repo: "vpn/shop" } }, "inside");
  scene.task("v", { project: "inside" });
  const hang = Promise.withResolvers();
  scene.answer = ({ hostname }) => hostname === "vpn" ? hang.promise : {};
  scene.show("a", "reviewed");
  for (let second = 0; second < 40; second++, scene.time += 1000) await scene.watcher.step().then(() => sleep(0));
  assert.deepEqual(scene.polls, ["a,b", "a"]);
  assert.equal(scene.looks.filter(({ hostname }) => hostname === "vpn").length, 1);
  hang.resolve({});
  await scene.watcher.settled();
});

Deno.test("it follows the settings as they are edited, broken and mended", async () => {
  await using scene = await openScene();
  const { box } = scene;
  for (
    const [spoil, state] of [
      [() => scene.project({ state_polling: { watch: false } }), "off"],
      [() => box.write(box.data("projects/shop.yaml"), "name: [shop"), "off"],
      [() => box.write(box.data("config.yaml"), "ci: [broken"), null],
    ]
  ) {
    spoil();
    await scene.pass(15);
    assert.deepEqual(await scene.pass(60), { looks: 0, polls: [] });
    if (state) assert.equal((await scene.status()).state, state);
    else assert.match(scene.lines.at(-1), /config\.yaml/);
    scene.project();
    box.writeConfig({});
    assert.deepEqual((await scene.pass(20)).polls, ["a,b"]);
  }
});

Deno.test("after a night's sleep it looks at once, and does not make up for the missed looks", async () => {
  await using scene = await openScene();
  scene.time += 8 * 3_600_000;
  assert.match((await scene.status()).message, /^does not respond \(last seen 8h ago\)/);
  scene.show("b", "merged");
  assert.deepEqual(await scene.pass(4), { looks: 1, polls: ["b"] });
  assert.equal((await scene.status()).state, "watching");
});

Deno.test("a second watcher waits its turn, outlives a clock set back and a deleted lock, and is missed", async () => {
  await using scene = await openScene({ isLocked: false });
  const { box } = scene;
  const start = () => {
    const stop = new AbortController();
    const done = keepWatching(
      box.host({ now: scene.host.now, signal: stop.signal, sleep: () => sleep(5) }),
      scene.work,
    );
    return () => (stop.abort(), done);
  };
  const looked = (times) => eventually(`look ${times}`, () => scene.looks.length === times);
  const stopFirst = start();
  await looked(1);
  const stopSecond = start();
  await eventually("the second to stand by", () => /Another watcher/.test(scene.lines.join()));
  assert.equal(scene.looks.length, 1);
  await stopFirst();
  await looked(2);
  scene.time -= 3_600_000;
  await looked(3);
  Deno.removeSync(box.data("stamps"), { recursive: true });
  await looked(4);
  await stopSecond();

  const checks = checkDispatcher({ host: scene.host, config: await loadConfig(scene.host) });
  assert.match(checks.find(({ name, status }) => name === "watcher" && status === "warn").message, /has stopped/);
  assert.match(
    await (await createApp(scene.host).request("/", { headers: { host: "localhost" } })).text(),
    /The watcher has stopped/,
  );
});

Deno.test("no poll of the watcher starts during an update or a restore", async () => {
  await using scene = await openScene();
  using _paused = await pauseDispatch(scene.host);
  assert.deepEqual((await pollChanged(scene.host, "shop", ["a"])).tasks, []);
});
