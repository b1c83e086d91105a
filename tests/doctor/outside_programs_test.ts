import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../src/config/load_config.ts";
import { probeTools } from "../../src/dispatch/tool_probes.ts";
import { checkBackendSetUp } from "../../src/doctor/backend_checks.ts";
import { checkPrivateFolders } from "../../src/doctor/scheduler_checks.ts";
import { checkForgeToolVersions, checkGit } from "../../src/doctor/version_checks.ts";
import { serviceEnvironment } from "../../src/install/services/service_environment.ts";
import { startOpenChamber } from "../support/backend_stand_ins/openchamber.ts";
import { Sandbox } from "../support/sandbox.ts";

async function examinationOf(box, { config = {}, path = box.root, platform = "linux" } = {}) {
  box.writeConfig(config);
  box.writeProject({ name: "shop", path });
  return { host: box.host(), config: await loadConfig(box.host()), platform };
}

Deno.test("the doctor reports a git or a forge's tool that is too old", async () => {
  await using box = new Sandbox();
  const examination = await examinationOf(box);
  for (
    const [git, gh, expected] of [["2.30.2", "2.4.0", ["fail", "warn"]], ["2.39.5 (Apple Git-154)", "2.102.0", ["ok"]]]
  ) {
    box.standIn("git", `echo "git version ${git}"`);
    box.standIn("gh", `echo "gh version ${gh} (2023-02-27)"`);
    const findings = [await checkGit(box.host()), ...await checkForgeToolVersions(examination)];
    assert.deepEqual(findings.map(({ status }) => status), expected);
  }
});

Deno.test("OpenChamber is not ready without a usable server, or without a model", async () => {
  await using box = new Sandbox();
  const chamber = startOpenChamber(box, {});
  box.standIn("gh", "");
  const bare = await examinationOf(box, { config: { agent_backend: "openchamber" } });
  const isReady = async () =>
    (await probeTools(bare.host, bare.config, [])).find(({ name }) => name === "openchamber").ok;
  assert.equal(await isReady(), true);
  chamber.isDown = true;
  assert.equal(await isReady(), false);
  assert.deepEqual((await checkBackendSetUp(bare)).map(({ hint }) => hint), ["Set default_model."]);
  const withModel = await examinationOf(box, { config: { agent_backend: "openchamber", default_model: "a/b" } });
  assert.deepEqual(await checkBackendSetUp(withModel), []);
});

Deno.test("on macOS the doctor warns of a project in a folder that launchd jobs cannot read", async () => {
  await using box = new Sandbox();
  const messages = async (folder, platform) =>
    checkPrivateFolders(await examinationOf(box, { path: join(box.home, folder, "shop"), platform }))
      .map(({ message }) => message);
  assert.deepEqual(await messages("Documents", "darwin"), ["launchd jobs cannot read ~/Documents"]);
  assert.deepEqual(await messages("Documents-old", "darwin"), []);
  assert.deepEqual(await messages("Documents", "linux"), []);
});

Deno.test("services still find a runtime whose link on PATH went with the login", async () => {
  await using box = new Sandbox();
  box.write(join(box.home, "node-22/bin/opencode"), "#!/bin/sh\necho found\n", 0o755);
  const link = join(box.home, "fnm_multishells/123_456");
  Deno.mkdirSync(join(link, ".."));
  Deno.symlinkSync(join(box.home, "node-22"), link);
  box.env.PATH = `${link}/bin:${box.env.PATH}`;
  const { host, config } = await examinationOf(box);
  const { PATH } = serviceEnvironment(host, config);
  Deno.removeSync(link);
  assert.doesNotMatch(PATH, /multishells/);
  assert.equal(await box.succeed(["/bin/sh", "-c", "opencode"], { env: { PATH } }), "found");
});
