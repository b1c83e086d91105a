import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { listFolder, pathExists } from "../../src/platform/files.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { seedTask } from "../support/seed_data.ts";
import { openTerminal } from "../support/tmux.ts";

const written = (box, name) => parse(Deno.readTextFileSync(box.data("projects", `${name}.yaml`)));
const projectFiles = (box) => listFolder(box.data("projects")).map(({ name }) => name);
const agentsMention = async (box, text) => (await box.run(["grep", "-rq", text, box.data("runtime")])).code === 0;

Deno.test("project:new takes its defaults from the checkout, and project:list shows the result", async () => {
  await using box = new Sandbox();
  const { path, remote } = await box.createRepository("shop", { "src/a.txt": "a" });
  await box.git(path, "push", "--quiet", "origin", "main:release/trunk");
  await box.git(remote, "symbolic-ref", "HEAD", "refs/heads/release/trunk");
  const clone = join(box.home, "my café");
  await box.git(box.root, "clone", "--quiet", "--branch=main", remote, clone);
  await box.git(clone, "config", "user.email", "author@example.com");
  await box.pabloOk(["project:new"], { cwd: join(clone, "src") });
  assert.deepEqual(written(box, "my-café"), {
    name: "my-café",
    type: "work",
    repo: { path: "~/my café", primary_branch: "release/trunk" },
    issue_tracker: { provider: "github", project_key: "MY-CAFÉ" },
  });

  box.write(box.data("projects/blog.yaml"), "name: blog\n");
  const { code, stdout, stderr } = await box.pablo(["project:list", "--format=json"]);
  assert.deepEqual([code, JSON.parse(stdout).projects], [0, [{
    name: "my-café",
    type: "work",
    provider: "github",
    project_key: "MY-CAFÉ",
    repo_path: clone,
    primary_branch: "release/trunk",
    worktrees_root: box.data("worktrees/my café"),
  }]]);
  assert.match(stderr, /"blog" is left out: .*blog\.yaml:1: type: is required/);
  assert.match(await box.pabloOk(["project:list"]), /^my-café +work +github +MY-CAFÉ +release\/trunk +~\/my café$/m);
});

Deno.test("project:new in a linked worktree adds the checkout that it belongs to", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  const cwd = join(box.root, "hat");
  await box.git(path, "worktree", "add", "--quiet", cwd);
  await box.pabloOk(["project:new"], { cwd });
  assert.deepEqual(written(box, "shop").repo, { path, primary_branch: "main" });
});

Deno.test("a project's tracker enters the agents with project:new and leaves with project:remove", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  box.writeProject({ name: "blog", path });
  await box.pabloOk([
    ...["project:new", "shop", "--path", path, "--type=personal", "--tracker=jira", "--key=007", "--identity=author"],
    ...["--site=https://acme.atlassian.net/browse/X-1", "--repo=https://github.com/acme/shop.git"],
    ...["--failure-signal=#QA: failed", "--branch-prefix=1.10", "--yes"],
  ]);
  assert.deepEqual(written(box, "shop"), {
    name: "shop",
    type: "personal",
    repo: { path, primary_branch: "main" },
    issue_tracker: {
      provider: "jira",
      project_key: "007",
      identity: "author",
      site: "acme.atlassian.net",
      repo: "github.com/acme/shop",
    },
    testing: { failure_signal: "#QA: failed" },
    branch_prefix: "1.10",
  });
  assert.ok(await agentsMention(box, "### Jira"));
  await box.pabloOk(["project:remove", "shop"]);
  assert.ok(!await agentsMention(box, "### Jira"));
  assert.deepEqual(projectFiles(box), ["blog.yaml"]);
  assert.ok(pathExists(join(path, "README.md")));
});

Deno.test("project:new, run again, says that the checkout is a project already", async () => {
  await using box = new Sandbox();
  const { path: cwd } = await box.createRepository();
  await box.pabloOk(["project:new"], { cwd });
  const { code, stderr } = await box.pablo(["project:new"], { cwd });
  assert.match(stderr, /This checkout is already the project "shop"/);
  assert.equal(code, 1);
  assert.deepEqual(projectFiles(box), ["shop.yaml"]);
});

Deno.test("project:new refuses what would not work, and writes nothing", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  box.write(box.data("projects/old.yaml"), "name: blog\n");
  const refusals = [
    [["../escape"], 1, /can be a folder's/],
    [["two words"], 1, /spaces/],
    [["Blog"], 1, /already used by .*old\.yaml/],
    [["old"], 1, /old\.yaml already exists/],
    [["--path", box.home], 1, /not a git checkout/],
    [["--no-qa", "--failure-signal=x"], 2, /--no-qa/],
    [[], 1, /config\.yaml:1: default_model: cannot use "sonnet"/],
  ];
  box.writeConfig({ default_model: "sonnet" });
  for (const [args, code, message] of refusals) {
    const result = await box.pablo(["project:new", ...args], { cwd: path });
    assert.match(result.stderr, message);
    assert.equal(result.code, code);
  }
  assert.deepEqual(listFolder(box.data()).map(({ name }) => name), ["config.yaml", "projects"]);
  assert.deepEqual(projectFiles(box), ["old.yaml"]);
});

Deno.test("project:remove refuses while a task exists, even an unreadable one, and takes a broken project", async () => {
  await using box = new Sandbox();
  box.writeProject({ name: "shop", path: "/srv/shop" }, { type: "hobby" });
  seedTask(box.data(), { project: "shop", branch: "shop-1", state: "in-progress" });
  assert.match((await box.pablo(["project:remove", "shop"])).stderr, /still has tasks: shop-1/);
  const record = box.write(box.data("state/shop/shop-1.json"), "{");
  const { code, stderr } = await box.pablo(["project:remove", "shop"]);
  assert.match(stderr, /Cannot remove project "shop": .*shop-1/);
  assert.deepEqual([code, projectFiles(box)], [1, ["shop.yaml"]]);
  Deno.removeSync(record);
  await box.pabloOk(["project:remove", "shop"]);
  assert.deepEqual(projectFiles(box), []);
});

Deno.test("the wizard asks again after a bad answer, previews the file and writes it", needs("tmux"), async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  const terminal = await openTerminal(box, [PABLO, "project:new"], { cwd: path, rows: 80 });
  const answer = async (question, text, ...keys) => {
    await terminal.waitFor(question);
    if (text) await terminal.type(text);
    await terminal.press(...keys, "Enter");
  };
  await answer("Repository path", box.home);
  await answer(/Cannot add[^]*Repository path/, "");
  await answer("Project name", "my shop");
  await answer("may not hold spaces", "", ...Array(4).fill("Left"), "BSpace");
  await answer("Project type", "", "Down");
  await answer("Issue tracker", "", "Down");
  await answer("Jira site", "acme.atlassian.net");
  await answer("Confluence space", "ENG");
  await answer("Project key", "");
  await answer("Your login", "author");
  await answer("QA step", "");
  await answer("Issue status that means QA failed", "QA Failed");
  await answer("Branch prefix", "me/");
  assert.match(await terminal.waitFor("Write this file?"), /project_key: MYSHOP/);
  assert.deepEqual(projectFiles(box), []);
  await terminal.type("y");
  assert.equal(await terminal.exitCode(), 0);
  assert.deepEqual(written(box, "myshop"), {
    name: "myshop",
    type: "open-source",
    repo: { path, primary_branch: "main" },
    issue_tracker: { provider: "jira", project_key: "MYSHOP", identity: "author", site: "acme.atlassian.net" },
    confluence: { space: "ENG" },
    testing: { failure_signal: "QA Failed" },
    branch_prefix: "me/",
  });
});

Deno.test("the wizard skips what flags answer, and writes nothing on Enter or Ctrl-C", needs("tmux"), async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  const flags = ["--type=work", "--tracker=linear", "--key=S", "--identity=author", "--no-qa", "--branch-prefix="];
  for (const [key, code] of [["Enter", 0], ["C-c", 130]]) {
    const terminal = await openTerminal(box, [PABLO, "project:new", "shop", "--path", path, ...flags]);
    assert.match(await terminal.waitFor("Write this file?"), /enabled: false/);
    await terminal.press(key);
    assert.deepEqual([await terminal.exitCode(), projectFiles(box)], [code, []]);
  }
});
