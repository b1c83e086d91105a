import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { runFile } from "../../src/runs/run_store.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { startJira, startLinear } from "../support/tracker_stand_ins.ts";

const promptOf = ({ box }, task) =>
  readText(runFile(box.host(), task.agent_launches["task-analyst"].run_id, "prompt.txt"));

Deno.test("a prompt starts a worktree at the remote's tip that tracks nothing", needs("gh"), async () => {
  await using shop = await openShop({ project: { branch_prefix: "me/" } });
  const { box, checkout } = shop;
  const tip = await box.commit(checkout.path, { "new.txt": "new" });
  await box.git(checkout.path, "push", "--quiet");
  await box.git(checkout.path, "reset", "--quiet", "--hard", "HEAD~");
  await box.git(checkout.path, "push", "--quiet", "origin", "main:me/shop-corriger-l-ete-du");

  const prompt = "Corriger l'été du $HOME `id` et puis tout le reste";
  const task = await shop.start(prompt);
  assert.deepEqual([task.branch, task.summary], [
    "me/shop-corriger-l-ete-du-2",
    "Corriger l'été du $HOME `id` et puis",
  ]);
  assert.equal(task.worktree_path, box.data("worktrees/shop", task.branch));
  assert.deepEqual([await box.git(task.worktree_path, "rev-parse", "HEAD"), task.base_sha], [tip, tip]);
  assert.equal((await box.run(["git", "config", `branch.${task.branch}.merge`], { cwd: checkout.path })).stdout, "");
  assert.ok(promptOf(shop, task).endsWith(prompt));
  assert.match((await box.pablo(["task:path", "shop-corriger-l-ete-du-2"])).stderr, /did you mean "me\/shop-corr/);
  assert.match((await box.pablo(["task:path"])).stderr, /such as me\/shop-corr/);
});

Deno.test("an issue has one task, however it is named and however many starts race", needs("gh"), async () => {
  await using shop = await openShop();
  const { url } = shop.repository.openIssue({ number: 45 });
  const starts = await Promise.all(
    ["45", "#45", url.replace("acme", "ACME")].map((input) => shop.box.pabloOk(["task:start", input])),
  );
  assert.deepEqual(starts.map((output) => output.split(" in ")[0]).sort(), [
    "Reused shop-45",
    "Reused shop-45",
    "Started shop-45",
  ]);
  assert.deepEqual(shop.launched(), ["task-analyst"]);
});

Deno.test("keys and links find their project among several", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  const tracker = (provider, key) => ({ issue_tracker: { provider, project_key: key, site: "acme.example.com" } });
  box.writeProject(await box.createRepository("harbor"), tracker("jira", "OPS"));
  box.writeProject(await box.createRepository("engine"), tracker("linear", "ENG"));
  const [jira, linear] = [await startJira(box), await startLinear(box)];
  for (const key of ["OPS-1", "OPS-2"]) jira.addIssue(key, { title: "Totals", status: "To Do" });
  linear.addIssue("ENG-4", { title: "Cart", status: "Todo" });

  const keyed = await shop.start("mind utf-8 when you fix ops-1");
  assert.deepEqual([keyed.project, keyed.branch, keyed.issue.key], ["harbor", "ops-1", "OPS-1"]);
  assert.match(promptOf(shop, keyed), /acme\.example\.com\/browse\/OPS-1.*mind utf-8 when you fix ops-1/s);
  assert.equal((await shop.start("https://acme.example.com/browse/OPS-2?focus=1")).branch, "ops-2");
  assert.equal((await shop.start("https://linear.app/acme/issue/ENG-4/cart")).project, "engine");

  const refusal = async (...args) => (await box.pablo(["task:start", ...args])).stderr;
  assert.match(await refusal("Tidy up"), /engine, harbor, shop\nChoose one with --project/);
  assert.match(await refusal("12", "--project", "harbor"), /keeps its issues in Jira/);
  assert.match(await refusal("https://github.com/other/repo/issues/1"), /No project matches/);
  assert.match(await refusal("OSP-1", "--project", "harbor"), /warning: "OSP-1" is taken as a prompt.* OPS-12/);
  assert.match(await box.pabloOk(["task:start", "Tidy up"], { cwd: keyed.worktree_path }), /ops-tidy-up in harbor/);
});

Deno.test("a pull request's link checks its branch out as a draft task, without flipping it", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, checkout, repository } = shop;
  await box.git(checkout.path, "push", "--quiet", "origin", "main:feature/hat");
  const task = await shop.start(repository.openPullRequest("feature/hat", { title: "Add a hat" }).url);
  assert.deepEqual([task.branch, task.state, task.pr_number, task.summary], ["feature/hat", "draft", 1, "Add a hat"]);
  assert.equal(await box.git(task.worktree_path, "branch", "--show-current"), "feature/hat");
  assert.deepEqual([shop.github.writes, shop.launched()], [[], []]);

  await box.git(checkout.path, "push", "--quiet", "origin", "main:patch-1");
  const foreign = repository.openPullRequest("patch-1", { fork: "stranger" });
  assert.match((await box.pablo(["task:start", foreign.url])).stderr, /Add the fork of stranger/);
});

Deno.test(
  "a fork's task is pushed to the fork, and its pull request is found upstream on an Enterprise host",
  needs("gh"),
  async () => {
    await using shop = await openShop({ project: { issue_tracker: { provider: "github", project_key: "SHOP" } } });
    const { box, checkout, github } = shop;
    const upstream = github.addRepository("git.example.com/acme/shop", checkout);
    await upstream.useAsOrigin();
    await box.git(checkout.path, "remote", "set-url", "origin", "git@work:acme/shop.git");
    box.standIn("ssh", '[ "$1" = -G ] && echo "hostname git.example.com"');
    await box.git(checkout.path, "remote", "add", "mine", (await box.createRepository("fork")).remote);
    await box.git(checkout.path, "config", "remote.pushDefault", "mine");

    const task = await shop.start(upstream.openIssue().url);
    const pull = upstream.openPullRequest(task.branch, { fork: github.viewer, draft: true, base: "release" });
    const check = await box.pabloJson(["task:precommit-check", "--json"], { cwd: task.worktree_path });
    assert.deepEqual([check.push_remote, check.base_branch, check.issue_key, check.allowed], [
      "mine",
      "release",
      "1",
      true,
    ]);
    await box.pabloOk(["task:state", "draft", task.branch]);
    await box.pabloOk(["system:poll"]);
    assert.equal(pull.isDraft, false);
    assert.deepEqual(new Set(github.requests.map(({ host }) => host)), new Set(["git.example.com"]));
  },
);

Deno.test("in a clone of a fork, the precommit check sends the pull request upstream", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, checkout, github, repository } = shop;
  const cwd = (await shop.start("Hat", "--no-analyst")).worktree_path;
  await box.git(checkout.path, "remote", "set-url", "origin", `https://github.com/${github.viewer}/shop.git`);
  const check = () => box.pabloJson(["task:precommit-check", "--json"], { cwd });
  const { repository: home, head, open_pr_url: before } = await check();
  const create = ["pr", "create", "--draft", "--repo", home, "--head", head, "--base", "main"];
  const url = await box.succeed(["gh", ...create, "--title", "Add a hat", "--body", "Done"], { cwd });
  assert.equal(repository.pullRequests[0].fork, github.viewer);
  assert.deepEqual([before, (await check()).open_pr_url], [null, url.trim()]);
});

Deno.test("--base stacks on a branch as it is here, and a start that fails leaves nothing", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, checkout } = shop;
  const parent = await shop.start("Parent", "--no-analyst");
  const sha = await box.commit(parent.worktree_path, { "parent.txt": "unpushed" });
  const child = await shop.start("Child", "--base", parent.branch, "--no-analyst");
  assert.deepEqual([child.base_branch, child.base_sha, shop.launched()], [parent.branch, sha, []]);

  const note = box.write(box.data("worktrees/shop/shop-taken/notes.txt"), "mine");
  for (
    const [args, cause] of [[["Taken"], /already exists/], [["Lost", "--base", "nope"], /"nope"/], [["404"], /404/]]
  ) {
    const { code, stderr } = await box.pablo(["task:start", ...args]);
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
  box.writeProject(checkout, { branch_prefix: "../" });
  assert.match((await box.pablo(["task:start", "Escape"])).stderr, /branch_prefix/);
  assert.equal(await box.git(checkout.path, "branch", "--format=%(refname:short)"), "main\nshop-child\nshop-parent");
  assert.equal(readText(note), "mine");
});

Deno.test("included files are copied, and the startup script runs once in the worktree", needs("gh"), async () => {
  await using shop = await openShop({ project: { startup_script: "set up.sh" } });
  const { box, checkout } = shop;
  delete box.env.PABLO_SHIM;
  await box.commit(checkout.path, {
    ".gitignore": ".env\n*.log\nlocal/\n",
    ".worktreeinclude": ".env\r\nlocal/\r\nnotes.txt\r\n",
    "set up.sh": "cat .env >>started.log; exit 3",
  });
  await box.git(checkout.path, "push", "--quiet");
  for (const name of [".env", "local/deep/keys", "debug.log", "notes.txt"]) box.write(join(checkout.path, name), name);

  const task = await shop.start("Hat", "--no-analyst");
  assert.deepEqual(Object.keys(task.included_files), [".env", "local/deep/keys"]);
  assert.equal(pathExists(join(task.worktree_path, "notes.txt")), false);
  await box.pabloOk(["task:state", "in-progress", task.branch]);
  assert.match((await box.pablo(["task:plan", "--wait", task.branch])).stderr, /No agent has run/);
  assert.equal(readText(join(task.worktree_path, "started.log")), ".env");
  assert.match(await box.pabloOk(["task:list"]), /startup-script failed: pablo task:relaunch --only=startup-script/);
});

Deno.test("attach records a worktree, but not the primary checkout or a task's", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, checkout } = shop;
  const cwd = join(box.root, "by hand");
  await box.git(checkout.path, "worktree", "add", "--quiet", "-b", "hat", cwd);
  const attach = (cwd) => box.pablo(["task:attach", "ci-red"], { cwd });
  assert.match((await attach(checkout.path)).stderr, /primary checkout/);
  assert.match((await attach((await box.createRepository("other")).path)).stderr, /no project uses/);
  assert.equal((await attach(cwd)).code, 0);
  assert.match((await attach(cwd)).stderr, /already a task/);
  assert.deepEqual([(await box.pabloJson(["task:info", "current"], { cwd })).state, shop.launched()], ["ci-red", []]);
  assert.match((await box.pablo(["task:state", "draft"], { cwd })).stderr, /warning: "hat" has no pull request/);
});
