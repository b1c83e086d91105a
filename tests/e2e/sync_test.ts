import assert from "node:assert/strict";
import { join } from "node:path";
import { runDueJobs } from "../../src/dispatch/run_due_jobs.ts";
import { lastSuccess, readJobHealth } from "../../src/dispatch/stamps.ts";
import { MINUTE_MS } from "../../src/platform/clock.ts";
import { pathExists } from "../../src/platform/files.ts";
import { createHost } from "../../src/platform/host.ts";
import { captureTimers } from "../support/hurry.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { eventually, needs } from "../support/sandbox.ts";
import { openScene, openStack } from "../support/sync_scene.ts";

Deno.test("the sync commands report, apply, log and undo, and only a real run counts as the job", async () => {
  await using scene = await openScene({ project: { sync: { auto_apply: true }, main_update: { enabled: false } } });
  const { box } = scene;
  const failures = () => readJobHealth(box.host(), "shop", "sync").consecutive_failures;
  assert.deepEqual(await box.pabloJson(["sync:log", "--format=json"]), { logs: [] });
  for (const args of [["sync:run", "--apply", "--dry-run"], ["sync:log", "--history", "--only=snyced"]]) {
    assert.equal((await box.pablo(args)).code, 2);
  }
  await scene.onRemote("main", "save news.txt");
  const old = await scene.tip();

  await scene.inCheckout("mv ../remote.git ../away.git");
  const offline = await box.pablo(["sync:run"]);
  assert.deepEqual([offline.code, failures()], [1, 1]);
  assert.match(offline.stdout, /❌ work +error — git fetch failed/);
  await scene.inCheckout("mv ../away.git ../remote.git");

  assert.match(
    await box.pabloOk(["sync:run", "--dry-run", "--task", "work"]),
    /🔄 work {21}would-sync \(behind 1, ahead 1\) — rebase onto/,
  );
  assert.deepEqual([await scene.tip(), failures(), lastSuccess(box.host(), "shop", "sync")], [old, 1, null]);

  const report = {
    branch: "work",
    action: "synced",
    behind: 1,
    ahead: 1,
    conflict_files: [],
    detail: "",
    agent_handle: null,
    old_sha: old,
  };
  const reports = [{ ...report, worktree: scene.worktree, target: "origin/main" }];
  assert.deepEqual(await box.pabloJson(["sync:run", "shop", "--format=json"]), {
    projects: [{ project: "shop", strategy: "rebase", applied: true, reports }],
  });
  assert.equal(failures(), 0);
  const { logs } = await box.pabloJson(["sync:log", "--format=json"]);
  assert.deepEqual(logs[0].reports, [{ ...report, worktree: "", target: "" }]);
  const history = await box.pabloOk(["sync:log", "--history", "--only=error,synced"]);
  assert.deepEqual(history.match(/(?<=work +)[a-z-]+/g), ["synced", "error"]);

  assert.match(await box.pabloOk(["sync:undo"], { cwd: scene.worktree }), /origin still has the synced branch/);
  assert.equal(await scene.tip(), old);
  assert.match(await box.pabloOk(["sync:main"]), /left out/);
  assert.match(await box.pabloOk(["sync:main", "shop"]), /primary checkout updated/);
  assert.equal(await scene.tip("main"), await scene.remoteTip("main"));
});

Deno.test("an undo names the collaborator's commit that a push would remove, and how to keep it", async () => {
  await using scene = await openScene();
  await scene.onRemote("work", "save theirs.txt");
  await scene.onRemote("main", "save news.txt");
  await scene.sync("synced");
  const { stdout, stderr } = await scene.box.pablo(["sync:undo", "work"]);
  assert.match(stderr, /would remove \w+ "Save theirs.txt" by Test from origin/);
  for (const advice of [stderr, stdout]) await scene.inCheckout(advice.match(/git -C .*/)[0]);
  assert.equal(await scene.inRemote("git log -3 --format=%s work"), "Save theirs.txt\nSave mine.txt\nSave shared.txt");
});

Deno.test(
  "GitHub decides the target and when to hold off, and a sync never guesses without it",
  needs("gh"),
  async () => {
    await using scene = await openStack();
    const github = await startLocalGitHub(scene.box);
    const shop = github.addRepository("acme/shop", scene.checkout);
    const [parent, pull] = [shop.openPullRequest("parent"), shop.openPullRequest("work", { base: "parent" })];
    scene.amendTask({ pr_number: pull.number });
    await scene.onRemote("parent", "save parent.txt third");
    const old = await scene.tip();

    github.fail("401");
    await scene.sync("error");
    github.recover();
    pull.isInMergeQueue = true;
    assert.match((await scene.sync("skipped")).detail, /merge queue/);
    pull.isInMergeQueue = false;
    pull.review("reviewer", "APPROVED");
    assert.match((await scene.sync("skipped")).detail, /approved/);
    assert.equal(await scene.tip(), old);
    pull.mergeable = "CONFLICTING";
    assert.equal((await scene.sync("would-sync", { mode: "dry-run" })).target, "origin/parent");

    // The parent's file has changed again since, so only GitHub can say that the parent is merged.
    await scene.onRemote("main", "git merge -q --squash origin/parent; git commit -qm Squashed");
    parent.merge();
    pull.base = "main";
    assert.equal((await scene.sync("synced")).target, "origin/main");
    assert.deepEqual(await scene.subjects(), ["Save mine.txt"]);
  },
);

Deno.test("a fetch that hangs or wants a password ends, and holds up no other project", async () => {
  await using scene = await openScene({ project: { sync: { auto_apply: true } } });
  const { box } = scene;
  await scene.onRemote("main", "save news.txt");
  const challenge = () => new Response(null, { status: 401, headers: { "WWW-Authenticate": "Basic" } });
  await using guarded = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, challenge);
  using hanging = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const asked = join(box.root, "asked");
  box.env.GIT_ASKPASS = box.env.SSH_ASKPASS = box.standIn("askpass", `touch "${asked}"; sleep 600`);
  for (const [name, server] of Object.entries({ hanging, guarded })) {
    const path = join(box.root, `${name}-checkout`);
    await box.git(box.root, "clone", "--quiet", scene.checkout.remote, path);
    await box.git(path, "remote", "set-url", "origin", `http://127.0.0.1:${server.addr.port}/${name}`);
    await box.git(path, "worktree", "add", "--quiet", join(box.root, name));
    box.writeProject({ name, path });
    scene.addTask({ project: name, branch: name, worktree_path: join(box.root, name) });
  }

  const limit = captureTimers(20 * MINUTE_MS);
  const { host, config } = await scene.context();
  const lines = [];
  const due = ["hanging", "guarded", "shop"].map((name) => ({ project: config.project(name), jobs: ["sync", "main"] }));
  due[0].jobs.pop();
  const dispatching = runDueJobs(createHost({ ...host, sleep: limit.sleep }), due, {
    config,
    startedAt: new Date(),
    print: (line) => lines.push(line),
  });
  const connection = await hanging.accept();
  await eventually(
    "the other projects",
    () => ["[shop]", "[guarded]"].every((name) => lines.some((line) => line.startsWith(name))),
  );
  assert.match(lines.join("\n"), /\[shop\] 💚 work +synced.*\n\[shop\] 💚 primary checkout updated/);
  assert.match(lines.join("\n"), /\[guarded\] ❌ guarded +error.*terminal prompts disabled/);
  limit.fire();
  assert.match((await dispatching).join("\n"), /hanging sync: hanging: git fetch timed out after 1200 s/);
  // This ends only once git's helper process is gone too.
  assert.match(await new Response(connection.readable).text(), /^GET \/hanging/);
  assert.ok(!pathExists(asked));

  await box.git(join(box.root, "hanging"), "remote", "set-url", "origin", scene.checkout.remote);
  assert.match(await box.pabloOk(["sync:run", "hanging"]), /up-to-date/, "no lock is left held");
});

Deno.test("a rebase that passes its time limit is rolled back", async () => {
  await using scene = await openScene();
  await scene.onRemote("main", "save news.txt");
  const [old, stuck] = [await scene.tip(), join(scene.box.root, "stuck")];
  scene.hook("post-commit", `touch "${stuck}"; sleep 600`);
  const limit = captureTimers(15 * MINUTE_MS);
  const syncing = scene.sync("error", { host: { sleep: limit.sleep } });
  await eventually("the hook", () => pathExists(stuck));
  limit.fire();
  assert.match((await syncing).detail, /git rebase timed out/);
  assert.equal(await scene.inWorktree("git status --porcelain --branch; git rev-parse HEAD"), `## work\n${old}`);
});
