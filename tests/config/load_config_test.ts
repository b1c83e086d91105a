import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig, warnOfBrokenProjects } from "../../src/config/load_config.ts";
import { Sandbox } from "../support/sandbox.ts";

const SHOP = { name: "shop", path: "~/code/shop" };
const BLOG = { name: "blog", path: "/srv/blog" };

Deno.test("loadConfig gives the defaults, and creates nothing, when there is no file", async () => {
  await using box = new Sandbox();
  const config = await loadConfig(box.host());
  assert.deepEqual([config.projects, config.broken], [[], []]);
  assert.deepEqual(
    ["agent_runtime", "agent_backend", "dashboard_port", "agents.max_concurrent"].map(config.setting),
    ["opencode", "headless", 8321, 4],
  );
  assert.throws(() => config.project("shop"), (error) => error.hint.includes("project:new"));
  assert.deepEqual([...Deno.readDirSync(box.home)], []);
});

Deno.test("each key comes from the project, else the global file, else the default", async () => {
  await using box = new Sandbox();
  box.writeConfig({ branch_prefix: "me/", sync: { strategy: "merge", auto_apply: true }, ci: { ignore_checks: "x" } });
  box.writeProject(SHOP, { branch_prefix: "", sync: { auto_apply: false, strategy: null }, ci: { ignore_checks: [] } });
  const shop = (await loadConfig(box.host())).project("shop");
  assert.deepEqual(shop.sync, { strategy: "merge", auto_apply: false, interval_minutes: 30 });
  assert.deepEqual(shop.ci, { ignore_checks: [], grace_seconds: 120 });
  assert.equal(shop.branch_prefix, "me/");
});

Deno.test("a null or empty hook command turns the global hook off for a project", async () => {
  await using box = new Sandbox();
  box.writeConfig({ hooks: { command: "notify", states: "CI-Red, approved" } });
  for (const [name, command] of [["a", null], ["b", ""], ["c", undefined]]) {
    box.writeProject({ ...SHOP, name }, { hooks: { command } });
  }
  const { projects } = await loadConfig(box.host());
  assert.deepEqual(projects.map(({ hooks }) => hooks.command), [null, null, "notify"]);
  assert.deepEqual(projects[2].hooks.states, ["ci-red", "approved"]);
});

Deno.test("commands allowed to the analysts reach all four, and never the resolver", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agents: { allow_commands: { analysts: "make lint" } } });
  box.writeProject(SHOP, { agents: { allow_commands: { "ci-analyst": ["npm test", ""] } } });
  assert.deepEqual((await loadConfig(box.host())).project("shop").agents.allow_commands, {
    "task-analyst": ["make lint"],
    "ci-analyst": ["make lint", "npm test"],
    "pr-feedback": ["make lint"],
    "task-feedback": ["make lint"],
    "rebase-conflict-resolver": [],
    "yolo-implement": [],
    "yolo-commit": [],
  });
});

Deno.test("~ expands in paths, ~user does not, and a startup script may stay relative", async () => {
  await using box = new Sandbox();
  box.writeConfig({ scheduler: { path: "~/bin:/opt/my tools:~other/bin" } });
  box.writeProject({ ...SHOP, path: "~/code/boutique/" }, { startup_script: "bin/setup" });
  const config = await loadConfig(box.host());
  const { repo, worktrees_root, startup_script } = config.project("shop");
  assert.deepEqual(
    [repo.path, worktrees_root, startup_script],
    [join(box.home, "code/boutique"), box.data("worktrees/boutique"), "bin/setup"],
  );
  assert.deepEqual(config.setting("scheduler.path"), [join(box.home, "bin"), "/opt/my tools", "~other/bin"]);
  const { broken } = await loadConfig(box.host({ env: { PABLO_HOME: box.data() } }));
  assert.match(broken[0].error, /shop\.yaml:4: repo\.path: .*HOME is not set/);
});

Deno.test("an agent's model is the first one found, from the project's own to the runtime's", async () => {
  await using box = new Sandbox();
  const places = [
    ["project", "models.ci-analyst"],
    ["project", "default_model"],
    ["global", "models.work.ci-analyst"],
    ["global", "models.work"],
    ["global", "default_model_by_type.work.ci-analyst"],
    ["global", "default_model_by_type.work.default"],
    ["global", "default_model"],
  ].map(([file, key], index) => ({ file, key, model: `model-${index}` }));
  for (let first = 0; first <= places.length; first++) {
    const keysIn = (file) =>
      Object.fromEntries(places.slice(first).filter((p) => p.file === file).map(({ key, model }) => [key, model]));
    box.writeConfig({ agent_runtime: "claude-code", models: { personal: "other" }, ...keysIn("global") });
    box.writeProject(SHOP, keysIn("project"));
    const { models } = (await loadConfig(box.host())).project("shop");
    assert.equal(models["ci-analyst"], places[first]?.model ?? "sonnet");
  }
});

Deno.test("a model that the runtime cannot take, or an unknown agent, breaks the project", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agent_runtime: "copilot" });
  box.writeProject(BLOG, { default_model: "claude-sonnet-5-5" });
  box.writeProject(SHOP, { models: { "ci-analist": "gpt-5.3-codex" } });
  const [blog, shop] = (await loadConfig(box.host())).broken;
  assert.match(blog.error, /blog\.yaml:10: default_model: .*did you mean "claude-sonnet-5\.5"/);
  assert.match(shop.error, /shop\.yaml:11: models\.ci-analist: unknown name; did you mean "ci-analyst"/);
});

Deno.test("the environment overrides the file, even a wrong value in it", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agent_runtime: "nonsense" });
  box.writeProject(SHOP);
  const env = { PABLO_AGENT_RUNTIME: "Claude-Code", PABLO_CLAUDE_REMOTE_CONTROL: "0", PABLO_AGENT_BACKEND: "orka" };
  const config = await loadConfig(box.host({ env: { ...box.env, ...env } }));
  assert.equal(config.setting("agent_runtime"), "claude-code");
  assert.equal(config.setting("claude_code.remote_control"), false);
  assert.equal(config.project("shop").models["pr-feedback"], "sonnet");
  assert.throws(() => config.setting("agent_backend"), /PABLO_AGENT_BACKEND: .*did you mean "orca"/);
});

Deno.test("a bad global-only key stops only what reads it, and a bad inherited key stops everything", async () => {
  await using box = new Sandbox();
  box.writeProject(SHOP);
  box.writeConfig({ agent_runtime: "nonsense", dispatch: { tick_minutes: 7 }, prune: 3 });
  const config = await loadConfig(box.host());
  assert.equal(config.projects.length, 1);
  assert.equal(config.setting("dashboard_port"), 8321);
  assert.throws(() => config.setting("dispatch.tick_minutes"), /config\.yaml:3: .*divisor of 60, not "7"/);
  assert.throws(() => config.setting("prune.keep_days"), /config\.yaml:4: prune: expected indented keys/);
  box.writeConfig({ sync: { interval_minutes: 0 } });
  await assert.rejects(loadConfig(box.host()), /config\.yaml:2: sync\.interval_minutes: .*1 or more/);
});

Deno.test("trusted hosts are exact names or addresses", async () => {
  await using box = new Sandbox();
  const trusted = async (hosts) => {
    box.writeConfig({ dashboard_trusted_hosts: hosts });
    return (await loadConfig(box.host())).setting("dashboard_trusted_hosts");
  };
  assert.deepEqual(await trusted("Box.Example, 192.0.2.1, ::1"), ["box.example", "192.0.2.1", "::1"]);
  for (const host of ["*.example", "http://box", "box:8321", "cafe:80"]) await assert.rejects(trusted([host]), /port/);
});

Deno.test("a broken file drops only its project, which is warned of and fails when named", async () => {
  await using box = new Sandbox();
  box.writeProject(SHOP);
  box.writeProject(BLOG, { issue_tracker: { provider: "trello", project_key: "B" } });
  box.write(box.data("projects/wiki.YML"), "name: [\n");
  for (const leftover of ["._shop.yaml", "shop.yaml~", "notes.txt"]) box.write(box.data("projects", leftover), "\0");
  const config = await loadConfig(box.host());
  warnOfBrokenProjects(box.host(), config);
  assert.deepEqual(config.projects.map(({ name }) => name), ["shop"]);
  assert.deepEqual(box.warnings.map((warning) => warning.split('"')[1]), ["blog", "wiki"]);
  assert.throws(() => config.project("blog"), /blog\.yaml:7: issue_tracker\.provider: .*not "trello"$/);
  assert.throws(() => config.project("wiki"), /wiki\.YML:\d: invalid YAML/);
  assert.throws(() => config.project("shpo"), /did you mean "shop"/);
  assert.throws(() => config.project("handbook"), ({ hint }) => /may be in .*wiki\.YML:\d: invalid YAML/.test(hint));
});

Deno.test("two files with one name are both dropped", async () => {
  await using box = new Sandbox();
  box.write(box.data("projects/copy.yml"), Deno.readTextFileSync(box.writeProject(SHOP)));
  const { projects, broken } = await loadConfig(box.host());
  assert.deepEqual(projects, []);
  assert.match(broken[0].error, /copy\.yml:1: name: .*shop\.yaml/);
  assert.match(broken[1].error, /shop\.yaml:1: name: .*copy\.yml/);
});

Deno.test("a project's name cannot leave the folder that is named after it", async () => {
  await using box = new Sandbox();
  const text = Deno.readTextFileSync(box.writeProject(SHOP));
  for (const name of ["..", ".", "../x", "a/b", "/tmp", "a\\b", "a\0b", "a\nb", "-rf", "é".repeat(51)]) {
    box.write(box.data("projects/shop.yaml"), text.replace("shop", () => JSON.stringify(name)));
    const { projects, broken } = await loadConfig(box.host());
    assert.deepEqual([projects, broken[0].name], [[], null]);
    assert.match(broken[0].error, /shop\.yaml:1: name: expected a name that can be a folder's/);
  }
});

Deno.test("a global file that is a dangling link is an error, not an empty file", async () => {
  await using box = new Sandbox();
  Deno.mkdirSync(box.data());
  Deno.symlinkSync(join(box.root, "moved.yaml"), box.data("config.yaml"));
  await assert.rejects(loadConfig(box.host()), /config\.yaml: cannot be read: it is a link/);
});
