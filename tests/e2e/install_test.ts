import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder, pathExists, readText } from "../../src/platform/files.ts";
import { VERSION } from "../../src/platform/version.ts";
import { buildAs, installed, serveReleases, snapshot, useOfflineDeno, useReadyTools } from "../support/installation.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { PABLO, Sandbox } from "../support/sandbox.ts";
import { ALL_ACTIVE, needsSystemd, readUnit, useNoScheduler, useSystemd } from "../support/service_managers.ts";
import { openTerminal } from "../support/tmux.ts";

const settingsOf = (box) => parse(readText(box.data("config.yaml")));

/** The whole life of an installation, from an empty home folder and back. */
async function liveThrough(box, installerFlags) {
  const systemd = useSystemd(box);
  const releases = serveReleases(box);
  releases.publish(VERSION, Deno.readFileSync(PABLO));
  const nextRelease = await buildAs(box, "v99.0.0");
  useReadyTools(box);
  box.useTool("curl");
  const github = await startLocalGitHub(box);
  // The tools are in a folder that only the user's PATH knows, and nothing is unpacked outside the home folder.
  const tools = join(box.root, "R&D 100%/bin");
  Deno.mkdirSync(join(tools, ".."));
  Deno.renameSync(box.bin, tools);
  box.env.PATH = `${tools}:/usr/bin:/bin`;
  delete box.env.XDG_CACHE_HOME;
  const before = snapshot(box.home);
  const pablo = (...args) => box.succeed([installed(box), ...args]);

  const pipeline = 'curl -fsSL "$0" | bash -s -- "$@"';
  const flags = ["--backend", "headless", ...installerFlags];
  const output = await box.succeed(["sh", "-c", pipeline, `${releases.origin}/install.sh`, ...flags]);
  assert.match(output, /^\+ ~\/.local\/bin\/pablo$/m);
  assert.deepEqual(systemd.active(), ALL_ACTIVE);
  assert.equal(await box.succeed(["bash", "-c", ". ~/.bashrc && pablo --version"]), `pablo ${VERSION}`);

  const repository = await box.createRepository();
  github.addRepository("acme/shop", repository);
  box.writeProject(repository);
  await pablo("system:generate-agents");
  const { argv, env } = readUnit(box, "pablo-dispatch.service");
  await box.succeed(["env", "-i", ...Object.entries(env).map((pair) => pair.join("=")), ...argv], { cwd: "/" });
  assert.ok(pathExists(box.data("stamps/shop.poll")));
  const { checks } = JSON.parse(await pablo("doctor", "--json"));
  assert.deepEqual(checks.filter(({ status }) => status !== "ok"), []);

  releases.publish("v99.0.0", nextRelease);
  assert.match(await pablo("update"), /PABLO v99.0.0 is installed/);
  assert.equal(await pablo("--version"), "pablo v99.0.0");
  await pablo("update", "--rollback");
  assert.equal(await pablo("--version"), `pablo ${VERSION}`);

  await pablo("system:uninstall");
  assert.deepEqual(systemd.active(), []);
  assert.deepEqual(snapshot(box.home, { except: [".pablo"] }), before);
  assert.deepEqual(["projects/shop.yaml", "config.yaml", "runtime"].map((path) => pathExists(box.data(path))), [
    true,
    true,
    false,
  ]);
}

Deno.test(
  "a release piped from curl installs, works, updates, rolls back and goes",
  needsSystemd("curl", "gh"),
  async () => {
    await using box = new Sandbox({ homeName: "my 100% home" });
    await liveThrough(box, []);
  },
);

Deno.test("the same holds for a build from a git URL", needsSystemd("curl", "gh"), async () => {
  await using box = new Sandbox({ homeName: "my 100% home" });
  const source = join(box.root, "source");
  Deno.mkdirSync(source);
  const parts = ["deno.json", "deno.lock", "scripts", "src", "templates"].map((name) => inCheckout(name));
  await box.succeed(["cp", "-R", ...parts, source]);
  await box.succeed(["sh", "-c", "git init -q && git add . && git commit -qm Start"], { cwd: source });
  await useOfflineDeno(box);
  await liveThrough(box, ["--from-source", `file://${source}`]);
});

Deno.test("installing again changes nothing, and opt-outs hold until they are taken back", needsSystemd(), async () => {
  await using box = new Sandbox();
  const systemd = useSystemd(box);
  useReadyTools(box);
  await box.pabloOk(["system:install", "--port", "9321"]);
  assert.deepEqual(settingsOf(box), {
    agent_runtime: "claude-code",
    default_model: "sonnet",
    dashboard_port: 9321,
    sync: { interval_minutes: 720 },
    ci: { ignore_checks: ["approval"] },
  });
  assert.doesNotMatch(readUnit(box, "pablo-web.service").text, /9321/);
  const output = await box.pabloOk(["system:install", "--without-web", "--without-completion"]);
  assert.match(output, /^- .*completions\/pablo$[^]*^- .*pablo-web.service$/m);

  const before = snapshot(box.home, { times: true });
  assert.match(await box.pabloOk(["system:install"]), /^= \d+ unchanged\n/);
  assert.deepEqual(snapshot(box.home, { times: true }), before);
  assert.deepEqual(systemd.active(), ALL_ACTIVE.slice(0, 3));

  await box.pabloOk(["system:install", "--without-scheduler"]);
  assert.deepEqual([systemd.active(), listFolder(join(box.home, ".config/systemd/user"))], [[], []]);
  await box.pabloOk(["system:install", "--with-scheduler", "--with-web"]);
  assert.deepEqual(systemd.active(), ALL_ACTIVE);
});

Deno.test("the user's own files are neither replaced nor removed, and one in the way fails the install", async () => {
  await using box = new Sandbox();
  useNoScheduler(box);
  useReadyTools(box);
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  for (
    const path of [
      ".claude/agents/pablo-ci-analyst.md",
      ".local/share/bash-completion/completions/pablo",
      ".local/bin/pablo.previous",
      ".bashrc",
    ]
  ) {
    box.write(join(box.home, path), "mine");
  }
  const before = snapshot(box.home);
  const { code, stdout } = await box.pablo(["system:install"]);
  assert.equal(code, 1);
  assert.match(stdout, /❌ agent links: not PABLO's: ~\/.claude\/agents\/pablo-ci-analyst.md/);
  assert.match(stdout, /pablo system:dispatch --watch/);
  await box.pabloOk(["system:uninstall"]);
  assert.deepEqual(snapshot(box.home, { except: [".pablo"] }), before);
});

Deno.test("an install that is refused writes nothing", async () => {
  await using box = new Sandbox();
  const assertRefused = async (args, message, env = {}) => {
    const before = snapshot(box.home);
    const { code, stderr } = await box.pablo(["system:install", ...args], { env });
    assert.notEqual(code, 0);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(box.home), before);
  };
  await assertRefused(["--guided"], /no agent runtime is on PATH/);
  await assertRefused(["--runtime", "copilot", "--backend", "openchamber"], /works only with OpenCode/);
  await assertRefused(["--with-web", "--without-web"], /cannot be used together/);
  box.writeConfig({ dispatch: { tick_minutes: 7 } });
  await assertRefused([], /config.yaml:2: dispatch.tick_minutes/);
  box.write(installed(box), "#!/bin/sh\necho Pablo the painter\n", 0o755);
  await assertRefused(["--guided"], /does not answer as PABLO/);
});

Deno.test(
  "a missing tool only warns, while a service that will not start fails the install",
  needsSystemd(),
  async () => {
    await using box = new Sandbox();
    const systemd = useSystemd(box);
    useReadyTools(box);
    assert.match(await box.pabloOk(["system:install", "--runtime", "copilot"]), /⚠️ +copilot: .*not installed/);
    box.write(join(systemd.state, "refuse"), "");
    const { code, stderr } = await box.pablo(["system:install"]);
    assert.equal(code, 1);
    assert.match(stderr, /Job failed/);
  },
);

Deno.test(
  "piped into bash in a terminal, the installer asks, and avoids a taken port",
  needsSystemd("tmux", "curl"),
  async () => {
    await using box = new Sandbox();
    useSystemd(box);
    useReadyTools(box);
    box.standIn("copilot", "exit 64");
    box.standIn("orca-ide", '[ "$*" = "status --json" ]');
    const releases = serveReleases(box);
    releases.publish(VERSION, Deno.readFileSync(PABLO));
    const taken = new URL(releases.origin).port;
    const pipeline = `curl -fsSL ${releases.origin}/install.sh | bash -s -- --port ${taken}`;
    const terminal = await openTerminal(box, ["sh", "-c", pipeline], { rows: 80 });
    const answers = [
      [/Claude Code[^]*Copilot CLI/, "Enter"],
      [/Orca[^]*Headless/, "Down", "Enter"],
      ["Another model", "Down", "Enter"],
      ["Keep the dashboard running", "Enter"],
      ["Use port", "y"],
      ["Install PABLO?", "Enter"],
    ];
    for (const [question, ...keys] of answers) {
      await terminal.waitFor(question);
      await terminal.press(...keys);
    }
    assert.equal(await terminal.exitCode(), 0);
    const settings = settingsOf(box);
    assert.partialDeepStrictEqual(settings, {
      agent_runtime: "claude-code",
      agent_backend: "headless",
      default_model: "opus",
    });
    assert.ok(settings.dashboard_port > Number(taken));
  },
);
