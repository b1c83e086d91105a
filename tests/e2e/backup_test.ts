import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { listFolder, pathExists, readText, removePath } from "../../src/platform/files.ts";
import { eventually, needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { openScene } from "../support/sync_scene.ts";
import { openTerminal } from "../support/tmux.ts";

const contentsOf = (box) => box.succeed(["sh", "-c", "find . -type f | sort | xargs cksum"], { cwd: box.home });

Deno.test("a backup restores tasks, plans and worktrees in another home folder", needs("gh"), async () => {
  await using shop = await openShop({
    config: { agent_runtime: "builtin", agent_backend: "headless", default_model: "m" },
  });
  const { box, checkout, model } = shop;
  Object.assign(box.env, { PABLO_SHIM: "", PABLO_BASE_URL: `${model.url}/builtin/v1` });
  const inHome = join(box.home, "code/shop");
  await box.git(box.root, "clone", "--quiet", checkout.remote, inHome);
  // A dotfiles link, whose content is what gets saved.
  Deno.renameSync(
    box.writeProject({ name: "shop", path: inHome }, { branch_prefix: "me/" }),
    join(box.root, "shop.yaml"),
  );
  Deno.symlinkSync(join(box.root, "shop.yaml"), box.data("projects/shop.yaml"));
  const pushed = await shop.start("Pushed");
  await box.pabloOk(["task:plan", "--wait", pushed.branch]);
  await shop.push(pushed);
  await shop.start("Local", "--no-analyst");
  const orca = 'echo "$@" >>"$HOME/orca-calls"; echo \'{"ok":true,"result":{"repos":[]}}\'';
  const env = { PABLO_AGENT_BACKEND: "orca", ORCA_CLI_COMMAND: box.standIn("orca-cli", orca) };
  await box.pabloOk(["archive:backup", "saved"], { env });
  const archive = join(box.root, "saved.tar.gz");
  assert.match((await box.pablo(["archive:backup", archive])).stderr, /that file exists/);
  const listing = await box.succeed(["tar", "-tzf", archive]);
  assert.match(listing, /^manifest\.json$.*^orca-repos\.json$/ms);
  assert.doesNotMatch(listing, /worktrees|\.lock|prompt/);
  removePath(box.home);

  await using other = new Sandbox({ homeName: "new home" });
  const { code, stderr } = await other.pablo(["archive:restore", archive, "--yes"], { env });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Skipped the worktree of "me\/shop-local"/);
  const worktree = await other.pabloOk(["task:path", pushed.branch]);
  assert.equal(worktree, other.data("worktrees/shop", pushed.branch));
  assert.equal(readText(join(worktree, "change-1.txt")), "changed\n");
  assert.equal(await other.pabloOk(["task:plan"], { cwd: worktree }), "The plan.");
  assert.match(readText(other.data("projects/shop.yaml")), /path: ~\/code\/shop/);
  assert.equal(readText(join(other.home, "orca-calls")), `repo add --path ${join(other.home, "code/shop")} --json\n`);
});

Deno.test("a restore replaces only what was agreed to, and keeps it", needs("tmux"), async () => {
  await using box = new Sandbox();
  const [config, record, log] = [box.data("config.yaml"), box.data("state/shop/a.json"), box.data("logs/hooks.log")];
  for (const path of [config, record, log]) box.write(path, "# saved\n");
  await box.pabloOk(["archive:backup", "saved.tar.gz"]);
  const newer = box.data("state/shop/newer.json");
  for (const path of [config, record, newer]) box.write(path, "# mine\n");
  removePath(log);
  const contents = () => [config, record, newer, log].map((path) => readText(path)?.slice(2, -1));

  assert.match(await box.pabloOk(["archive:restore", "saved.tar.gz"]), /Kept the configuration.*Kept the data/s);
  assert.deepEqual(contents(), ["mine", "mine", "mine", "saved"]);

  removePath(log);
  const terminal = await openTerminal(box, [PABLO, "archive:restore", "saved.tar.gz"]);
  await terminal.waitFor("Overwrite the configuration");
  await terminal.press("Enter");
  await terminal.waitFor("Replace the tasks");
  box.write(log, "# meanwhile\n");
  await terminal.type("y");
  assert.equal(await terminal.exitCode(), 0);
  assert.deepEqual(contents(), ["mine", "saved", undefined, "meanwhile"]);
  const [kept] = listFolder(join(box.home, ".pablo-backups"));
  assert.equal(readText(join(box.home, ".pablo-backups", kept.name, "state/shop/newer.json")), "# mine\n");
});

Deno.test("a damaged or foreign archive is refused before anything changes", async () => {
  await using box = new Sandbox();
  box.writeConfig({ dashboard_port: 9000 });
  const file = (name, text) => ({ header: { name, size: text.length }, body: text });
  const archiveOf = async (...entries) => gzipSync(await packTar([file("config.yaml", "# theirs"), ...entries]));
  const manifest = file("manifest.json", '{"version":1}');
  const whole = await archiveOf(manifest);
  const archives = [
    [whole.subarray(0, -4), /damaged/],
    [whole.with(whole.length - 6, whole.at(-6) ^ 1), /damaged/],
    [new TextEncoder().encode("notes"), /not a \.tar\.gz/],
    [await archiveOf(), /no manifest\.json/],
    [await archiveOf(file("manifest.json", '{"version":2}')), /version 2/],
    [await archiveOf(file("manifest.json", '{"name":"an extension"}')), /not PABLO's/],
    [await archiveOf(manifest, file("state/../../escaped", "x")), /leads out/],
    [await archiveOf(manifest, { header: { name: "logs/a", size: 0, type: "symlink", linkname: ".." } }), /symlink/],
    [await archiveOf(manifest, file("state", "x")), /"state" is not PABLO's/],
    [await archiveOf(manifest, file("logs/a", "x"), file("logs/a/b", "x")), /both a file and a folder/],
  ];
  const before = await contentsOf(box);
  for (const [bytes, cause] of archives) {
    await Deno.writeFile(join(box.root, "given.tar.gz"), bytes);
    const { code, stderr } = await box.pablo(["archive:restore", "--yes", "given.tar.gz"]);
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
  assert.equal(await contentsOf(box), before);
});

Deno.test("more than 1 GiB is refused by its size, in a backup and in a restore", async () => {
  await using box = new Sandbox();
  const log = box.write(box.data("logs/huge.log"), "");
  Deno.truncateSync(log, 2 ** 40);
  const backup = await box.pablo(["archive:backup", "saved.tar.gz"]);
  assert.match(backup.stderr, /more than 1 GiB.*huge\.log/s);
  assert.deepEqual([backup.code, pathExists(join(box.root, "saved.tar.gz"))], [1, false]);

  Deno.truncateSync(log, 2 ** 31);
  await box.succeed(["sh", "-c", 'tar -cf - -C "$0" logs | head -c 10240 | gzip >given.tar.gz', box.data()]);
  assert.match((await box.pablo(["archive:restore", "given.tar.gz"])).stderr, /holds more than 1 GiB/);
});

Deno.test("files of many pieces come back byte for byte", async () => {
  await using box = new Sandbox();
  box.write(box.data("logs/empty.log"), "");
  for (const size of [2 ** 18, 12_000_001]) Deno.writeFileSync(box.data(`logs/${size}.log`), randomBytes(size));
  const before = await contentsOf(box);
  await box.pabloOk(["archive:backup", "saved.tar.gz"]);
  assert.match(await box.pabloOk(["archive:restore", "saved.tar.gz"]), /^Restored 0 files/);
  removePath(box.data("logs"));
  await box.pabloOk(["archive:restore", "saved.tar.gz"]);
  assert.equal((await contentsOf(box)).replace(/^.*\.lock\n/gm, "").replace(/\n.*\.lock$/, ""), before);
});

Deno.test("prune removes what has expired, and keeps live runs, latest runs and recent trash", async () => {
  await using box = new Sandbox();
  const checkout = await box.createRepository();
  box.writeProject(checkout);
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  const named = (days) => daysAgo(days).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const runOf = (id, days, status = "succeeded") => {
    const log = box.write(box.data("agents/logs", `${id}.log`), "log");
    Deno.utimeSync(log, daysAgo(days), daysAgo(days));
    const run = { run_id: id, project: "shop", branch: "hat", worktree: "/", agent: "ci-analyst", status, log };
    return [
      box.write(box.data("agents/runs", id, "run.json"), JSON.stringify({ ...run, created_at: daysAgo(days) })),
      log,
    ];
  };
  const task = {
    project: "shop",
    branch: "hat",
    worktree_path: "/",
    agent_launches: { "ci-analyst": { run_id: "latest" } },
  };
  const kept = [
    ...[...runOf("recent", 1), ...runOf("latest", 40), ...runOf("live", 40, "running")],
    box.write(box.data("state/shop/hat.json"), JSON.stringify(task)),
    box.write(box.data("trash/shop/me/hat", named(29), ".env"), "secret"),
  ];
  const expired = [
    ...runOf("old", 3),
    box.write(box.data("trash/shop/me/hat", named(31), ".env"), "secret"),
    box.write(box.data("logs/archive/web.log.2020-01-01"), "old"),
  ];
  const serviceLog = box.write(box.data("logs/dispatch.err.log"), "trouble\n");
  for (const days of [29, 31]) {
    await box.git(checkout.path, "update-ref", `refs/pablo/trash/me/hat/${named(days)}`, "HEAD");
  }
  const supervisor = box.spawn(["flock", "--no-fork", box.data("agents/runs/live/lock"), "sleep", "600"]);
  await eventually("the lock", () => pathExists(box.data("agents/runs/live/lock")));

  const before = await contentsOf(box);
  assert.match(await box.pabloOk(["system:prune", "--older-than=2", "--dry-run"]), /would remove .*old\.log \(3 B\)/);
  assert.equal(await contentsOf(box), before);
  await box.pabloOk(["system:prune", "--older-than=2"]);
  supervisor.kill();
  await supervisor.output();

  assert.deepEqual([...kept, ...expired].filter(pathExists), kept);
  assert.match(
    await box.git(checkout.path, "for-each-ref", "--format=%(refname)", "refs/pablo"),
    new RegExp(`^\\S+${named(29).slice(0, 8)}\\S+$`),
  );
  const [archived] = listFolder(box.data("logs/archive"));
  assert.deepEqual([readText(serviceLog), readText(box.data("logs/archive", archived.name))], ["", "trouble\n"]);
});

Deno.test("a backup brings a task back into a narrow clone, and a closed one into a new clone", async () => {
  await using scene = await openScene({ clone: "narrow" });
  const { box } = scene;
  const restore = async (name) => {
    removePath(box.data());
    await box.pabloOk(["archive:restore", `${name}.tar.gz`, "--yes"]);
  };
  const shown = async (script) => await scene.inCheckout(`cd "${await box.pabloOk(["task:path", "work"])}"; ${script}`);
  await box.pabloOk(["archive:backup", "open"]);
  await scene.inCheckout("git worktree remove ../work; git branch -qD work");
  await restore("open");
  assert.equal(await shown("cat mine.txt; echo staged >new.txt; git add new.txt"), "mine.txt");
  await restore("open");
  assert.equal(await scene.inCheckout(`git show ${await scene.trashRefs()}:new.txt`), "staged");

  await box.pabloOk(["task:close", "work"]);
  await box.pabloOk(["archive:backup", "closed"]);
  removePath(scene.checkout.path);
  await restore("closed");
  await box.pabloOk(["task:restore", "work"]);
  assert.equal(await shown("cat mine.txt"), "mine.txt");
});
