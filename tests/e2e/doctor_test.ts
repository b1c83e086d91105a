import assert from "node:assert/strict";
import { join } from "node:path";
import { timestamp } from "../../src/platform/clock.ts";
import { installed, snapshot, useReadyTools } from "../support/installation.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needsRuntime, REAL_RUNTIMES, useRuntime } from "../support/real_runtimes.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { needsSystemd, readUnit, useNoScheduler, useSystemd } from "../support/service_managers.ts";

/** The checks that did not pass, as `name -> "status: message | hint"`. */
async function problems(box, env = {}) {
  const { code, stdout } = await box.pablo(["doctor", "--format=json"], { env });
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(ok, checks.every(({ status }) => status !== "fail"));
  assert.equal(code, ok ? 0 : 1);
  const open = checks.filter(({ status }) => status !== "ok");
  for (const { hint } of open) assert.ok(hint);
  return Object.fromEntries(open.map(({ name, status, message, hint }) => [name, `${status}: ${message} | ${hint}`]));
}

async function assertProblems(box, expected, env = {}) {
  const found = await problems(box, env);
  assert.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort(), JSON.stringify(found, null, 2));
  for (const [name, pattern] of Object.entries(expected)) assert.match(found[name], pattern);
}

async function installReady(box) {
  const systemd = useSystemd(box);
  useReadyTools(box);
  await box.pabloOk(["system:install", "--backend", "headless"]);
  return systemd;
}

for (const program of REAL_RUNTIMES) {
  Deno.test(
    `the real ${program} lists the installed agents, and no model is called`,
    needsRuntime(program),
    async () => {
      await using model = new ScriptedModel({ answer: "Not expected" });
      await using box = new Sandbox({ homeName: "my 100% home" });
      useNoScheduler(box);
      useReadyTools(box);
      box.writeConfig(useRuntime(box, program, model));
      const output = await box.pabloOk(["system:install", "--verbose"]);
      assert.match(output, /✅ agents loaded: .* lists all 5/);
      assert.match(output, /✅ guard: approves "git status" and refuses "git push/);
      assert.match(output, /✅ \w+ version: \d/);
      assert.deepEqual(model.requests, []);
    },
  );
}

Deno.test(
  "the doctor finds damaged agents and services, changes nothing, and its command mends them",
  needsSystemd(),
  async () => {
    await using box = new Sandbox();
    const systemd = await installReady(box);
    Deno.writeTextFileSync(box.data("runtime/claude/agents.json"), "\n", { append: true });
    Deno.removeSync(join(box.home, ".claude/skills/pablo-task"));
    Deno.removeSync(join(systemd.state, "active/pablo-web.service"));
    Deno.removeSync(installed(box));
    Deno.writeTextFileSync(box.data("config.yaml"), "dispatch:\n  tick_minutes: 10\n", { append: true });
    const before = snapshot(box.home, { times: true });
    await assertProblems(box, {
      "agent files": /^warn: out of date: .*agents.json/,
      "agent links": /^fail: missing: ~\/.claude\/skills\/pablo-task \| Run: pablo system:install$/,
      "hook program": /^warn: .* was not found/,
      "dispatch service": /^warn: runs every 5 min, but dispatch.tick_minutes is 10/,
      "web service": /^warn: installed, but not active/,
    });
    assert.deepEqual(snapshot(box.home, { times: true }), before);
    await box.pabloOk(["system:install"]);
    await assertProblems(box, {});

    const guardSaying = (decision) => box.standIn("shim", `echo '{"permissionDecision": "${decision}"}'`);
    await assertProblems(box, { guard: /^fail: did not refuse "git push/ }, { PABLO_SHIM: guardSaying("allow") });
    await assertProblems(box, { guard: /^fail: did not approve "git status"/ }, { PABLO_SHIM: guardSaying("deny") });

    box.standIn(
      "claude",
      `case $1 in --version) echo 2.1.29 ;; auth) echo '{"loggedIn": false}'; exit 1 ;; *) echo "Available agents: Plan" ;; esac`,
    );
    await assertProblems(box, {
      "claude": /^fail: not logged in \| Run: claude auth login/,
      "claude version": /^fail: 2.1.29 is too old/,
      "agents loaded": /^fail: Claude Code does not list pablo-task-analyst/,
    });
    const { code, stdout } = await box.pablo(["system:setup"]);
    assert.equal(code, 1);
    assert.match(stdout, /✅ gh: .*\n❌ claude: not logged in\n +Run: claude auth login\n\nWhen that is done/);
  },
);

Deno.test(
  "the doctor warns of a silent dispatcher and of failing jobs, and fails on a project's faults",
  needsSystemd(),
  async () => {
    await using box = new Sandbox();
    await installReady(box);
    const repository = await box.createRepository();
    box.writeProject(repository);
    const minutesAgo = (minutes) => timestamp(new Date(Date.now() - minutes * 60_000));
    const writeHealth = (name, health) => box.write(box.data("stamps", `${name}.health`), JSON.stringify(health));
    await box.pabloOk(["system:generate-agents"]);
    writeHealth("dispatch", { finished_at: minutesAgo(130), outcome: "ok" });
    writeHealth("shop.sync", {
      last_attempt_at: minutesAgo(0),
      consecutive_failures: 4,
      last_error: "fetch timed out",
    });
    await assertProblems(box, {
      "dispatcher": /^warn: last ran 2h ago/,
      "shop sync": /^warn: failed 4 times in a row: fetch timed out \| It is tried again in \d+ min/,
    });

    writeHealth("dispatch", { finished_at: minutesAgo(0), outcome: "preflight-failed", detail: "gh is missing" });
    box.writeProject(repository, { confluence: { space: "DOC" } });
    box.write(box.data("projects/broken.yaml"), "name: [");
    const found = await problems(box, { PABLO_AGENT_BACKEND: "openchamber" });
    assert.match(found["dispatcher"], /^warn: stopped at its tool check .*gh is missing/);
    assert.match(found["broken.yaml"], /^fail: .*broken.yaml:1/);
    assert.match(found["acli confluence"], /^fail: acli is not installed.*needed by shop/);
    assert.match(found["runtime and backend"], /^fail: OpenChamber cannot run Claude Code/);
    assert.match(found["openchamber"], /^fail: .*npm install/);
  },
);

Deno.test("a broken global file ends the examination", async () => {
  await using box = new Sandbox();
  box.write(box.data("config.yaml"), "agent_runtime: [");
  await assertProblems(box, { "config.yaml": /^fail: .*config.yaml:1/ });
});

Deno.test("with the real gh, an outage is not taken for a missing login", needs("gh"), async () => {
  await using box = new Sandbox();
  useNoScheduler(box);
  const github = await startLocalGitHub(box);
  const healthy = await problems(box);
  assert.deepEqual([healthy.gh, github.requests.length], [undefined, 1]);
  assert.equal(healthy.orca, undefined);
  github.fail("502");
  assert.match((await problems(box)).gh, /^fail: no usable answer from github.com: .*502.* \| Check the network/);
  github.recover();
  github.logOut();
  assert.match((await problems(box)).gh, /^fail: not logged in to github.com \| Run: gh auth login$/);
});

Deno.test(
  "the built-in runtime needs no program or link, and its provider is contacted only on request",
  needsSystemd(),
  async () => {
    await using box = new Sandbox();
    useSystemd(box);
    useReadyTools(box);
    const requests = [];
    await using provider = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, method }) => {
      requests.push(`${method} ${new URL(url).pathname}`);
      return new Response("{}", { status: requests.length === 1 ? 200 : 401 });
    });
    box.env.PABLO_BASE_URL = `http://127.0.0.1:${provider.addr.port}/v1`;
    const output = await box.pabloOk(["system:install", "--runtime", "builtin", "--backend", "headless", "-v"]);
    assert.match(output, /✅ provider: .*not contacted[^]*✅ guard: approves/);
    assert.equal(readUnit(box, "pablo-dispatch.service").env.PABLO_BASE_URL, box.env.PABLO_BASE_URL);
    assert.deepEqual(requests, []);
    assert.match(await box.pabloOk(["doctor", "--probe", "provider"]), /✅ provider: .* answered/);
    assert.match((await box.pablo(["doctor", "--probe", "provider"])).stdout, /❌ provider: .*HTTP 401/);
    assert.deepEqual(requests, ["GET /v1/models", "GET /v1/models"]);
  },
);

Deno.test("a Copilot CLI that is too old for an agent's own hook is only a warning", async () => {
  await using box = new Sandbox();
  useNoScheduler(box);
  useReadyTools(box);
  box.writeConfig({ agent_runtime: "copilot" });
  for (const [version, expected] of [["1.0.69", /^fail: /], ["1.0.70", /^warn: .*picked by hand/], ["1.0.97", /^$/]]) {
    box.standIn("copilot", `echo ${version}`);
    assert.match((await problems(box))["copilot version"] ?? "", expected);
  }
});
