import assert from "node:assert/strict";
import { join } from "node:path";
import stringWidth from "fast-string-width";
import { needsRuntime } from "../support/real_runtimes.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { openTerminal } from "../support/tmux.ts";

function addTask(box, project, branch, fields = {}) {
  box.writeProject({ name: project, path: join(box.root, project) });
  const task = { project, branch, worktree_path: join(box.root, project, branch), cached_pr_state: "-", ...fields };
  box.write(box.data("state", project, `${branch}.json`), JSON.stringify(task));
}

Deno.test("a mistake on the command line exits with 2 and says what was meant", async () => {
  await using box = new Sandbox();
  const mistakes = [
    [["task:lsit"], /^pablo: unknown command.*Did you mean task:list/s],
    [["task", "list"], /Did you mean task:list\?/],
    [["list"], /Did you mean one of task:list, .*project:list/],
    [["task:list", "--projet", "x"], /Did you mean --project/],
    [["task:list", "--format=xml"], /Choose from .*json/],
    [["task:list", "--state", "draft,red"], /Choose from .*ci-red/],
    [["task:state", "done"], /waiting-review/],
    [["task:info", "--project", "shop"], /--project needs a branch/],
    [["task:info", "hat", "--worktree", "."], /cannot be combined/],
    [["task:precommit-check"], /not a task's worktree/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stdout, stderr } = await box.pablo(args);
    assert.deepEqual([code, stdout], [2, ""], args.join(" "));
    assert.match(stderr, message);
  }
  assert.match(await box.pabloOk([]), /^Tasks:\n +task:start/m);
  assert.match(await box.pabloOk(["task:start", "--help"]), /Examples:\n +pablo task:start 45/);
  assert.match(await box.pabloOk(["help", "task:list"]), /^Usage: pablo task:list/);
  assert.equal(await box.pabloOk(["task:list"]), "no active tasks");
  assert.deepEqual(await box.pabloJson(["task:list", "--json"]), { tasks: [] });
});

Deno.test("a branch in two projects needs --project, and filters combine", async () => {
  await using box = new Sandbox();
  addTask(box, "shop", "hat", { state: "testing-failed" });
  addTask(box, "harbor", "hat", { state: "draft" });
  box.write(box.data("state/shop/torn.json"), '{"project":');
  assert.match((await box.pablo(["task:path", "hat"])).stderr, /harbor, shop\nChoose one with --project/);
  assert.equal(await box.pabloOk(["task:path", "--project", "shop", "hat"]), join(box.root, "shop/hat"));
  assert.match((await box.pablo(["task:path", "hats"])).stderr, /no task "hats"; did you mean "hat"\?/);
  assert.match((await box.pablo(["task:info", "torn"])).stderr, /Cannot read the task record .*torn\.json/);

  const { stdout, stderr } = await box.pablo(["task:list", "--format=json", "--state=testing-failed", "--type=work"]);
  assert.deepEqual(JSON.parse(stdout).tasks.map(({ attention }) => attention.command), [
    "pablo task:relaunch --project shop hat",
  ]);
  assert.match(stderr, /warning: .*torn\.json/);
  assert.match((await box.pablo(["task:waiting", "--project", "shop", "hat"])).stderr, /Cannot pause/);
});

Deno.test("a listing says so when it leaves out the tasks of a project that is gone", async () => {
  await using box = new Sandbox();
  addTask(box, "shop", "hat");
  Deno.removeSync(box.data("projects/shop.yaml"));
  assert.match((await box.pablo(["task:list"])).stderr, /warning: Left out 1 task of "shop"/);
});

Deno.test("under a spinner, Escape does nothing and Ctrl-C exits with 130", needs("tmux"), async () => {
  await using box = new Sandbox();
  addTask(box, "shop", "hat", { agent_launches: { "task-analyst": { run_id: "unstarted" } } });
  const terminal = await openTerminal(box, [PABLO, "task:plan", "--wait", "hat"]);
  await terminal.waitFor("Waiting for the task's runs");
  await terminal.press("Escape", "Enter");
  await terminal.waitFor(/\n.*Waiting for the task's runs/);
  await terminal.press("C-c");
  assert.equal(await terminal.exitCode(), 130);
});

Deno.test("the commands that a launch and a failed run point to work from anywhere", needs("gh"), async () => {
  await using shop = await openShop({ project: { startup_script: "setup.sh" } });
  const { box } = shop;
  const follow = (text, name) => box.pablo(text.match(new RegExp(`pablo (${name} .*)`))[1].split(" "));
  delete box.env.PABLO_SHIM;
  box.standIn("opencode", "exit 1");
  await box.commit(shop.checkout.path, { "setup.sh": "echo set up\n" });
  await box.git(shop.checkout.path, "push", "--quiet");
  const started = await box.pabloOk(["task:start", "--no-analyst", "hat"]);
  assert.match((await follow(started, "agent:logs")).stdout, /set up/);

  const relaunched = await follow((await box.pablo(["task:plan", "shop-hat"])).stderr, "task:relaunch");
  const failed = await follow(relaunched.stdout, "task:plan");
  assert.equal(failed.code, 1);
  assert.equal((await follow(failed.stderr, "agent:logs")).code, 0);
});

Deno.test("a shell that is still in a removed worktree can list the tasks", async () => {
  await using box = new Sandbox();
  const script = 'mkdir gone && cd gone && rmdir ../gone && "$0" task:list';
  assert.match(await box.succeed(["sh", "-c", script, PABLO], { cwd: box.root }), /no active tasks/);
});

Deno.test("a closed pipe ends a listing quietly", async () => {
  await using box = new Sandbox();
  for (let index = 0; index < 100; index++) addTask(box, "shop", `task-${index}`, { summary: "long ".repeat(300) });
  const { code, stderr } = await box.run(["bash", "-c", 'set -o pipefail; "$0" task:list | head -c 1', PABLO]);
  assert.deepEqual([code, stderr], [0, ""]);
});

Deno.test("on a terminal the list fits, lines up and has colour, unless NO_COLOR is set", needs("tmux"), async () => {
  await using box = new Sandbox();
  addTask(box, "shop", "wide", { state: "draft", summary: "合計を丸める 🎉 ".repeat(9) });
  addTask(box, "shop", "plain", { state: "approved", summary: "Round \x1b[2Jtotals" });
  assert.ok(!(await box.pabloOk(["task:list"])).includes("\x1b"));
  for (const env of [{}, { NO_COLOR: "1" }]) {
    const terminal = await openTerminal(box, [PABLO, "task:list"], { columns: 70, env });
    assert.equal(await terminal.exitCode(), 0);
    const rows = (await terminal.screen()).split("\n").filter((line) => /wide|plain/.test(line));
    assert.deepEqual(rows.map((row) => / -$/.test(row)), [true, true]);
    assert.equal(stringWidth(rows[0]), stringWidth(rows[1]));
    assert.equal((await terminal.screen({ colours: true })).includes("\x1b["), !env.NO_COLOR);
  }
});

Deno.test(
  "task:work opens the user's own session on the plan, and refuses a failed run's",
  needsRuntime("claude", "gh"),
  async () => {
    await using shop = await openShop({ program: "claude" });
    const { box, model } = shop;
    model.script = [{ httpError: 401 }];
    const { branch, worktree_path: worktree } = await shop.start("Add a hat");
    assert.equal((await box.pablo(["task:plan", "--wait", branch])).code, 1);
    assert.match((await box.pablo(["task:work", branch])).stderr, /task-analyst failed/);

    model.script = [{ answer: "- Put the hat in `cart.ts`" }];
    await box.pabloOk(["task:relaunch", branch]);
    await box.pabloOk(["task:plan", "--wait", branch]);
    box.standIn("claude", 'pwd; printf "%s\\n" "$@"; exit 7');
    const { code, stdout, stderr } = await box.pablo(["task:work", branch]);
    assert.equal(code, 7);
    assert.ok(stdout.startsWith(`${worktree}\n`) && stdout.includes("- Put the hat in `cart.ts`"), stdout);
    assert.doesNotMatch(stdout, /--agent|dontAsk/);

    // The program may have quit at a dialog of its own, so the failure names the way to send the plan again.
    box.standIn("claude", 'printf "%s\\n" "$@"');
    const again = await box.pablo(/send it again with: pablo (.*)/.exec(stderr)[1].split(" "));
    assert.ok(again.stdout.includes("- Put the hat in `cart.ts`"), again.stdout);
    assert.doesNotMatch(again.stderr, /send it again/);

    // Claude Code saves a session under its id. With no newer plan, that session goes on.
    const [, session] = /--session-id\n(.*)/.exec(again.stdout);
    box.write(join(box.home, ".claude/projects/shop", `${session}.jsonl`), "");
    assert.equal(await box.pabloOk(["task:work", branch]), `--resume\n${session}`);
    assert.match(await box.pabloOk(["task:work", "--blank", branch]), new RegExp(`^--session-id\\n(?!${session})`));
  },
);

Deno.test("an unusable data folder or a missing git gives the cause and a next step, with no stack trace", async () => {
  await using box = new Sandbox();
  box.writeProject(await box.createRepository());
  const start = ["task:start", "--project=shop", "--no-analyst", "Fix the cart"];
  // Unlike a mode, a file in the folder's place also stops root.
  const inTheWay = box.write(box.data("state"), "");

  const blocked = await box.pablo(start);
  Deno.removeSync(inTheWay);
  const withoutGit = await box.pablo(start, { env: { PATH: box.bin } });

  assert.deepEqual([blocked.code, withoutGit.code], [1, 1]);
  assert.match(blocked.stderr, /^pablo: Not a directory.*\.pablo\/state.*\nPart of that path is a file\..*\n$/);
  assert.match(withoutGit.stderr, /^pablo: Cannot run "git": it is not installed.*\nInstall git.*\n$/);
});
