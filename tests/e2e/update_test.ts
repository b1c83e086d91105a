import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { dispatchLockPath } from "../../src/dispatch/stamps.ts";
import { readText } from "../../src/platform/files.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { listTasks } from "../../src/tasks/task_store.ts";
import { buildAs, installed, scriptAs, serveReleases, snapshot } from "../support/installation.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { useRuntime } from "../support/real_runtimes.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { ALL_ACTIVE, needsSystemd, useSystemd } from "../support/service_managers.ts";

/** Small scripts stand for the installed release and the new ones; the real program does the updating. */
function withRelease(box, tag) {
  box.write(installed(box), new TextDecoder().decode(scriptAs(tag)), 0o755);
  return serveReleases(box);
}

const versionOf = (box, suffix = "") => box.succeed([installed(box) + suffix, "--version"]);
const calls = (box) => readText(join(box.env.TMPDIR, "calls"))?.trim().split("\n") ?? [];

Deno.test("an update goes by version order, unless a release is named", async () => {
  await using box = new Sandbox();
  const releases = withRelease(box, "v1.10.0");
  releases.publish("v1.9.0", scriptAs("v1.9.0"));
  assert.match(await box.pabloOk(["update"]), /v1.10.0 is up to date/);
  assert.deepEqual(await box.pabloJson(["update", "1.9.0", "--check", "--format=json"]), {
    current: "v1.10.0",
    latest: "v1.9.0",
    requested: "v1.9.0",
    update_available: true,
  });
  assert.equal(await versionOf(box), "pablo v1.10.0");
  await box.pabloOk(["update", "v1.9.0", "--no-install"]);
  assert.deepEqual([await versionOf(box), calls(box)], ["pablo v1.9.0", []]);
  await box.pabloOk(["update", "--rollback"]);
  assert.deepEqual([await versionOf(box, ".previous"), calls(box)], ["pablo v1.9.0", ["v1.10.0 system:install"]]);
});

Deno.test("an update that cannot be trusted, or cannot install itself, leaves both executables as they were", async () => {
  await using box = new Sandbox();
  const releases = withRelease(box, "v1.1.0");
  const assertRefused = async (args, message, env = {}) => {
    const before = snapshot(join(box.home, ".local"));
    const { code, stderr } = await box.pablo(["update", ...args], { env });
    assert.notEqual(code, 0);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(join(box.home, ".local")), before);
  };
  await assertRefused(["--rollback"], /no earlier release was kept/);
  box.write(`${installed(box)}.previous`, "#!/bin/sh\necho Pablo the painter\n", 0o755);
  await assertRefused(["v2.0.0"], /pablo.previous": what is there does not answer as PABLO/);
  Deno.writeFileSync(`${installed(box)}.previous`, scriptAs("v1.0.0"));
  await assertRefused([], /no release address\n.*--from-source/, { PABLO_RELEASES_URL: "" });
  await assertRefused([], /latest": HTTP 404/);
  await assertRefused(["../v2"], /a release is named like/);
  const good = scriptAs("v2.0.0");
  releases.publish("v2.0.0", good, { served: good.slice(0, -1) });
  await assertRefused([], /checksum is wrong/);
  releases.publish("v2.0.0", scriptAs("v1.5.0"));
  await assertRefused([], /the download says it is v1.5.0/);
  assert.deepEqual(calls(box), []);
  releases.publish("v2.0.0", scriptAs("v2.0.0", "exit 1"));
  await assertRefused([], /its installation failed/);
  assert.deepEqual(calls(box), ["v2.0.0 system:install", "v1.1.0 system:install"]);
});

Deno.test("an update waits for a dispatch in progress", async () => {
  await using box = new Sandbox();
  withRelease(box, "v1.1.0").publish("v2.0.0", scriptAs("v2.0.0"));
  const log = join(box.root, "log");
  let update;
  {
    using _dispatching = await tryLock(box.host(), dispatchLockPath(box.host()));
    update = box.succeed(["sh", "-c", '"$0" update 2>"$1"', PABLO, log]);
    await eventually("the update to wait", () => readText(log)?.includes("Waiting for the dispatcher"));
    assert.equal(await versionOf(box), "pablo v1.1.0");
  }
  await update;
  assert.equal(await versionOf(box), "pablo v2.0.0");
});

/** Installs `executable`, and updates it to this checkout while an analyst waits for its model. */
async function updateDuringRun(executable) {
  const updated = Promise.withResolvers();
  await using model = new ScriptedModel(
    () => updated.promise.then(() => [{ shell: "git log --format=%s" }, { shell: "touch written" }]),
    { answer: "The plan." },
  );
  await using box = new Sandbox();
  box.defer(() => updated.resolve());
  const systemd = useSystemd(box);
  serveReleases(box).publish("v99.0.0", await buildAs(box, "v99.0.0"));
  // Its own cache, since installing and uninstalling remove unpacked builds.
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  const repository = await box.createRepository();
  (await startLocalGitHub(box)).addRepository("acme/shop", repository);
  box.writeConfig(useRuntime(box, "claude", model));
  box.writeProject(repository);
  await box.succeed([executable, "system:install"]);
  const pablo = (...args) => box.succeed([installed(box), ...args]);
  await pablo("task:start", "Round the totals", "--project", "shop");
  const [{ branch }] = listTasks(box.host());
  await eventually("the agent's first request", () => model.requests.length > 0);

  assert.match((await box.run([installed(box), "system:uninstall"])).stderr, /agent runs are in progress/);
  await pablo("update");
  assert.equal(await versionOf(box), "pablo v99.0.0");
  assert.deepEqual(systemd.active(), ALL_ACTIVE);
  await pablo("system:prune");
  updated.resolve();
  const { status, plan, denied } = JSON.parse(await pablo("task:plan", branch, "--wait", "--format=json"));
  assert.deepEqual([status, plan.trim(), denied.map(({ command }) => command)], ["succeeded", "The plan.", [
    "touch written",
  ]]);
  assert.match(JSON.stringify(model.results), /Start/);
  await pablo("system:dispatch");
  assert.match(await pablo("task:list"), /plan/);
}

for (const [from, executable] of [["this build", PABLO], ["the first release", findTool("first-release")]]) {
  Deno.test(
    `a live run goes on, guarded, through an update from ${from}, and holds off uninstalling`,
    { ignore: !executable || needsSystemd("claude", "rg", "gh").ignore },
    () => updateDuringRun(executable),
  );
}
