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
  assert.equal(await box.pabloOk(["task:list"]), "no active tasks");
});

Deno.test("a branch in two projects needs --project, and filters combine", async () => {
  await using box = new Sandbox();
  addTask(box, "shop", "hat", { state: "testing-failed" });
  addTask(box, "harbor", "hat", { state: "draft" });
  box.write(box.data("state/shop/torn.json"), '{"project":');
  assert.match((await box.pablo(["task:path", "hat"])).stderr, /harbor, shop\nChoose one with --project/);
  assert.equal(await box.pabloOk(["task:path", "--project", "shop", "hat"]), join(box.root, "shop/hat"));
  assert.match((await box.pablo(["task:info", "torn"])).stderr, /Cannot read the task record .*torn\.json/);

  const { stdout, stderr } = await box.pablo(["task:list", "--format=json", "--state=testing-failed", "--type=work"]);
  assert.deepEqual(JSON.parse(stdout).tasks.map(({ attention }) => attention.command), [
    "pablo task:relaunch --project shop hat",
  ]);
  assert.match(stderr, /warning: .*torn\.json/);
  assert.match((await box.pablo(["task:waiting", "--project", "shop", "hat"])).stderr, /Cannot pause/);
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
    const { code, stdout } = await box.pablo(["task:work", branch]);
    assert.equal(code, 7);
    assert.ok(stdout.startsWith(`${worktree}\n`) && stdout.includes("- Put the hat in `cart.ts`"), stdout);
    assert.doesNotMatch(stdout, /--agent|dontAsk/);
  },
);
