import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { loadConfig } from "../../src/config/load_config.ts";
import { readDispatchHealth } from "../../src/dispatch/stamps.ts";
import { backgroundJobs, SERVICE_NAMES } from "../../src/install/services/scheduler.ts";
import { serviceEnvironment } from "../../src/install/services/service_environment.ts";
import { installServices, removeServices, schedulerOf } from "../../src/install/services/services.ts";
import { listFolder, readText, removePath } from "../../src/platform/files.ts";
import { installed, snapshot, useReadyTools } from "../support/installation.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { readUnit, useLaunchd, useNoScheduler, useSystemd } from "../support/service_managers.ts";

const AWKWARD_HOMES = ["R&D 100%h", `it's "<$HOME>" \\ é`];

async function installOn(box, platform, tick = 5) {
  const host = box.host();
  const environment = serviceEnvironment(host, await loadConfig(host));
  return await installServices(host, schedulerOf(platform), { jobs: backgroundJobs(tick), environment });
}

async function readPlists(box, paths) {
  const parse = "import json, plistlib, sys; print(json.dumps([plistlib.load(open(p, 'rb')) for p in sys.argv[1:]]))";
  return JSON.parse(await box.succeed([findTool("python3"), "-c", parse, ...paths]));
}

for (const [index, homeName] of AWKWARD_HOMES.entries()) {
  Deno.test(`systemd accepts the units for the home folder ${homeName}`, needs("systemd-analyze"), async () => {
    await using box = new Sandbox({ homeName });
    useSystemd(box);
    box.useTool("systemd-analyze");
    box.write(installed(box), "#!/bin/sh\n", 0o755);
    const tick = [5, 60][index];
    const { changes } = await installOn(box, "linux", tick);
    assert.equal(changes.length, 6);
    assert.match(readUnit(box, "pablo-dispatch.timer").text, /^AccuracySec=1s$/m);
    const env = { XDG_RUNTIME_DIR: box.env.TMPDIR };
    const verify = ["systemd-analyze", "--user", "verify", "--man=no", ...changes.map(({ path }) => path)];
    assert.deepEqual(await box.run(verify, { env }), { code: 0, stdout: "", stderr: "" });
    assert.equal(schedulerOf("linux").installedTickMinutes(box.host()), tick);

    // systemd's own reading of the unit.
    const dump = await box.succeed(verify, { env: { ...env, SYSTEMD_LOG_LEVEL: "debug" } });
    assert.ok(dump.includes(`Environment: HOME=${box.home}\n`));
    assert.equal(dump.match(/KillMode: process/g).length, 4);
    assert.deepEqual(readUnit(box, "pablo-watch.service").argv.slice(-2), ["system:dispatch", "--watch"]);
    assert.deepEqual(readUnit(box, "pablo-dispatch.service").argv.slice(-2), [installed(box), "system:dispatch"]);
  });

  Deno.test(`a plist parser accepts the agents for the home folder ${homeName}`, needs("python3"), async () => {
    await using box = new Sandbox({ homeName });
    useLaunchd(box);
    const { changes } = await installOn(box, "darwin", 10);
    const agents = await readPlists(box, changes.map(({ path }) => path));
    const common = (name, ...command) => ({
      Label: `com.pablo.${name}`,
      ProgramArguments: [installed(box), ...command],
      EnvironmentVariables: serviceEnvironment(box.host(), config),
      AbandonProcessGroup: true,
      StandardOutPath: box.data(`logs/${name}.log`),
      StandardErrorPath: box.data(`logs/${name}.err.log`),
    });
    const config = await loadConfig(box.host());
    assert.deepEqual(agents, [
      { ...common("dispatch", "system:dispatch"), StartInterval: 600 },
      { ...common("prune", "system:prune"), StartCalendarInterval: { Hour: 3, Minute: 0 } },
      { ...common("watch", "system:dispatch", "--watch"), RunAtLoad: true, KeepAlive: true },
      { ...common("web", "web"), RunAtLoad: true, KeepAlive: true },
    ]);
    assert.equal(schedulerOf("darwin").installedTickMinutes(box.host()), 10);
  });
}

Deno.test("both schedulers' commands find tools that only the user's PATH knows", needs("python3"), async () => {
  await using box = new Sandbox();
  useSystemd(box);
  useLaunchd(box);
  box.bin = join(box.home, "R&D 100%/bin");
  box.env.PATH = `${box.bin}:${box.env.PATH}`;
  useReadyTools(box);
  box.writeConfig({ agent_runtime: "claude-code", agent_backend: "headless" });
  box.writeProject(await box.createRepository());
  Deno.mkdirSync(dirname(installed(box)), { recursive: true });
  Deno.symlinkSync(PABLO, installed(box));
  await installOn(box, "linux");
  const [plist] = await readPlists(box, [(await installOn(box, "darwin")).changes[0].path]);
  const unit = readUnit(box, "pablo-dispatch.service");
  const dispatch = async (argv, env) => {
    // Without its stamp the poll is due, and only then are the tools checked.
    removePath(box.data("stamps"));
    await box.run(["env", "-i", ...Object.entries(env).map((pair) => pair.join("=")), ...argv], { cwd: "/" });
    return readDispatchHealth(box.host()).outcome;
  };
  assert.equal(await dispatch(unit.argv, unit.env), "ok");
  assert.equal(await dispatch(plist.ProgramArguments, plist.EnvironmentVariables), "ok");
  // The control has the system's folders alone, with any real gh among them hidden.
  box.write(join(box.root, "bare/gh"), "#!/bin/sh\nexit 127\n", 0o755);
  assert.equal(await dispatch(unit.argv, { ...unit.env, PATH: `${box.root}/bare:/usr/bin:/bin` }), "preflight-failed");
});

Deno.test("launchd reloads the dashboard and what changed, spares the rest, and lets go of all", async () => {
  await using box = new Sandbox();
  const launchd = useLaunchd(box);
  const bootedOut = () => launchd.calls().filter((call) => call.includes("bootout")).map((c) => c.split(".").at(-1));
  await installOn(box, "darwin");
  await installOn(box, "darwin", 15);
  assert.deepEqual(bootedOut(), ["dispatch", "watch", "web"]);
  assert.deepEqual(launchd.active(), ["com.pablo.dispatch", "com.pablo.prune", "com.pablo.watch", "com.pablo.web"]);
  await removeServices(box.host(), schedulerOf("darwin"), SERVICE_NAMES);
  assert.deepEqual([launchd.active(), listFolder(join(box.home, "Library/LaunchAgents"))], [[], []]);
});

Deno.test("an agent that launchd keeps refusing is an error, after five tries", async () => {
  await using box = new Sandbox();
  const launchd = useLaunchd(box);
  box.write(join(launchd.state, "refuse"), "");
  await assert.rejects(installOn(box, "darwin"), /Bootstrap failed: 5/);
  assert.equal(launchd.calls().filter((call) => call.includes("bootstrap")).length, 5);
});

Deno.test("someone else's unit of the same name is neither replaced, started nor removed", async () => {
  await using box = new Sandbox();
  const systemd = useSystemd(box);
  const theirs = box.write(join(box.home, ".config/systemd/user/pablo-prune.service"), "[Service]\n");
  const { changes } = await installOn(box, "linux");
  assert.deepEqual(changes.filter(({ path }) => path.includes("prune")), [{ path: theirs, kind: "foreign" }]);
  await removeServices(box.host(), schedulerOf("linux"), SERVICE_NAMES);
  assert.equal(readText(theirs), "[Service]\n");
  assert.doesNotMatch(systemd.calls().join("\n"), /prune/);
});

Deno.test("units removed while systemd is out of reach leave no links that enabled them", async () => {
  await using box = new Sandbox();
  useSystemd(box);
  await installOn(box, "linux");
  const units = join(box.home, ".config/systemd/user");
  for (const link of ["timers.target.wants/pablo-dispatch.timer", "default.target.wants/pablo-web.service"]) {
    Deno.mkdirSync(dirname(join(units, link)));
    Deno.symlinkSync(join(units, basename(link)), join(units, link));
  }
  const theirs = box.write(join(units, "default.target.wants/other.service"), "");
  useNoScheduler(box);
  await removeServices(box.host(), schedulerOf("linux"), SERVICE_NAMES);
  assert.deepEqual(Object.keys(snapshot(units)).map((path) => join(units, path)), [dirname(theirs), theirs]);
});

Deno.test("a service sees where tools and files are, and no token", async () => {
  await using box = new Sandbox();
  box.write(join(box.home, "tools/gh"), "", 0o755);
  box.write(join(box.home, "unrelated/other"), "", 0o755);
  Object.assign(box.env, {
    PATH: `${box.home}/unrelated:${box.home}/tools`,
    PABLO_HOME: "data",
    PABLO_CONFIG: box.writeConfig({ agent_runtime: "copilot", scheduler: { path: ["~/first"] } }),
    COPILOT_HOME: "/opt/copilot",
    ORCA_CLI_COMMAND: "my-orca",
    GH_TOKEN: "dummy",
    PABLO_API_KEY: "dummy",
  });
  assert.deepEqual(serviceEnvironment(box.host(), await loadConfig(box.host())), {
    HOME: box.home,
    PATH: ["first", ".local/bin", "bin", "tools"].map((folder) => join(box.home, folder)).join(":") +
      ":/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    COPILOT_HOME: "/opt/copilot",
    ORCA_CLI_COMMAND: "my-orca",
    PABLO_CONFIG: box.data("config.yaml"),
    PABLO_HOME: join(box.root, "data"),
    XDG_CACHE_HOME: box.env.XDG_CACHE_HOME,
  });
});
