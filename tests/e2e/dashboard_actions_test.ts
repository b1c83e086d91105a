import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { useBrowser } from "../support/browser.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { seedRun, seedTask } from "../support/seed_data.ts";

const openDashboard = useBrowser();
const WITH_GITHUB = needs("chromium", "gh");
const REFUSED = /status of 422/;

async function addShop(box, settings = {}) {
  const github = await startLocalGitHub(box);
  const checkout = await box.createRepository();
  box.writeProject(checkout, settings);
  return { github, checkout, shop: github.addRepository("acme/shop", checkout) };
}

/** Starts a task from the command line and pushes one commit. */
async function startPushedTask(box, prompt) {
  await box.pabloOk(["task:start", prompt, "--no-analyst"]);
  const task = await recordOf(box, `shop-${prompt}`);
  await box.commit(task.worktree_path, { [`${prompt}.txt`]: prompt });
  await box.git(task.worktree_path, "push", "--quiet", "origin", task.branch);
  return task;
}

function recordOf(box, branch) {
  return box.pabloJson(["task:info", branch]);
}

async function choose(page, branch, item) {
  await page.getByRole("button", { name: `Actions for ${branch}` }).click();
  await page.locator(":popover-open").getByRole("button", { name: item }).click();
}

/** Says yes to the open dialog, and waits for it to tell the outcome. */
async function confirm(dialog, outcome) {
  await dialog.locator("[type=submit]").click();
  await dialog.getByText(outcome).waitFor();
  await dialog.getByRole("button", { name: "Dismiss" }).click();
}

Deno.test("the menu turns yolo on and off, and a badge shows it", WITH_GITHUB, async () => {
  await using box = new Sandbox();
  await addShop(box);
  const { branch } = await startPushedTask(box, "hats");
  await using dashboard = await openDashboard(box);
  const { page, dialog } = dashboard;
  await page.goto("/");
  for (const [mode, state] of [["on", "visible"], ["off", "detached"]]) {
    await choose(page, branch, `Turn yolo ${mode}`);
    await confirm(dialog, `Yolo is ${mode}.`);
    await page.locator(".badge", { hasText: "yolo" }).waitFor({ state });
    assert.equal((await recordOf(box, branch)).yolo, mode === "on");
  }
});

Deno.test(
  "a new task from an issue or a prompt gets a worktree, and its plan appears",
  WITH_GITHUB,
  async () => {
    await using model = new ScriptedModel({ answer: "Round each line." });
    await using box = new Sandbox();
    box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless" });
    box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
    const { shop } = await addShop(box);
    shop.openIssue({ number: 45, title: "Round totals" });
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    await page.goto("/");
    const submit = () => dialog.getByRole("button", { name: "Start task" }).click();

    dashboard.expectFailure(REFUSED);
    await page.getByRole("button", { name: "New task" }).click();
    await dialog.getByLabel("Link or key").fill("SHPO-45");
    await submit();
    assert.match(await dialog.getByRole("alert").textContent(), /not a link or an issue key/);
    assert.equal(await dialog.getByLabel("Link or key").inputValue(), "SHPO-45");

    await dialog.getByText("From a prompt", { exact: true }).click();
    await dialog.getByLabel("What should be done?").fill("Tidy up\n\n$HOME & <more>");
    await submit();
    await dialog.getByRole("button", { name: "OK" }).click();
    await page.getByRole("link", { name: /^Tidy up/ }).waitFor();
    assert.equal((await recordOf(box, "shop-tidy-up-home-more")).prompt, "Tidy up\n\n$HOME & <more>");

    await page.getByRole("button", { name: "New task" }).click();
    await dialog.getByLabel("Link or key").fill("https://github.com/acme/shop/issues/45");
    await page.keyboard.press("Enter");
    await dialog.getByText("Launched task-analyst").waitFor();
    assert.ok(pathExists(join((await recordOf(box, "shop-45")).worktree_path, "README.md")));
    await box.pabloOk(["task:plan", "--wait", "shop-45"]);
    await dialog.getByRole("link", { name: "Open the task" }).click();
    assert.equal(await page.locator(".plan").innerText(), "Round each line.");
  },
);

Deno.test(
  "force state and skip CI follow the command line's rules, and a failure is shown as one",
  WITH_GITHUB,
  async () => {
    await using box = new Sandbox();
    const { github, shop } = await addShop(box);
    const { branch } = await startPushedTask(box, "hats");
    const pull = shop.openPullRequest(branch, { draft: true });
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    await page.goto("/");
    assert.equal(await page.locator(".menu", { hasText: "Skip CI" }).count(), 0);

    await choose(page, branch, "Force state");
    await dialog.getByRole("combobox").selectOption("ci-red");
    await dialog.getByRole("checkbox").uncheck();
    await dialog.getByRole("button", { name: "Force state" }).click();
    await dialog.getByRole("button", { name: "OK" }).click();
    const forced = await recordOf(box, branch);
    assert.deepEqual([forced.state, Object.keys(forced.agent_launches)], ["ci-red", []]);

    dashboard.expectFailure(REFUSED);
    github.fail("401");
    await choose(page, branch, "Skip CI");
    await dialog.getByRole("button", { name: "Skip CI" }).click();
    await dialog.getByRole("alert").waitFor();
    assert.deepEqual([(await recordOf(box, branch)).state, pull.isDraft], ["ci-red", true]);

    github.recover();
    await dialog.getByRole("button", { name: "Skip CI" }).click();
    await dialog.getByRole("button", { name: "OK" }).click();
    assert.deepEqual([(await recordOf(box, branch)).ci_ignored, pull.isDraft], [true, false]);
    assert.equal(await page.locator(".tasks td:has(.badge)").textContent(), "👀 waiting-reviewCI skipped");

    await choose(page, branch, "Force state");
    await dialog.getByRole("combobox").selectOption("draft");
    await dialog.getByRole("button", { name: "Force state" }).click();
    await dialog.getByText("The task is now in draft").waitFor();
    assert.equal(pull.isDraft, true);
  },
);

Deno.test(
  "Slack messages list the pull requests to review and to test, and name what GitHub did not give",
  WITH_GITHUB,
  async () => {
    await using box = new Sandbox();
    const { github, shop, checkout } = await addShop(box);
    const seed = async (branch, state, issue) => {
      await box.git(checkout.path, "push", "--quiet", "origin", `main:refs/heads/${branch}`);
      const { number } = shop.openPullRequest(branch, { title: `Ship ${branch}` });
      seedTask(box.data(), { project: "shop", branch, state, pr_number: number, issue });
    };
    await seed("a", "waiting-review", { key: "OPS-12", title: "Round <totals>" });
    await seed("b", "waiting-review", null);
    await seed("c", "draft", null);
    seedTask(box.data(), { project: "shop", branch: "without-pr", state: "needs-testing" });
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    await page.goto("/");
    assert.deepEqual(github.requests, []);

    await page.getByRole("button", { name: "Slack messages" }).click();
    await dialog.getByRole("button", { name: "Copy" }).click();
    assert.deepEqual((await dashboard.clipboard()).split("\n"), [
      "*shop*",
      "• https://github.com/acme/shop/pull/1 OPS-12 Round <totals>",
      "• https://github.com/acme/shop/pull/2 #2 Ship b",
    ]);
    await dialog.getByText("No pull request is ready for testing.").waitFor();
    await page.keyboard.press("Escape");

    github.fail("rate-limit");
    await page.getByRole("button", { name: "Slack messages" }).click();
    assert.match(await dialog.getByRole("alert").first().textContent(), /shop\/a is left out: .*rate limit/);
    assert.equal(await dialog.getByText("No pull request is").count(), 0);
    assert.deepEqual(github.writes, []);
  },
);

Deno.test(
  "closing asks for each risk, asks again when the unsaved work changes, and loses nothing",
  WITH_GITHUB,
  async () => {
    await using box = new Sandbox();
    const { shop } = await addShop(box, { teardown_script: box.write(join(box.root, "down.sh"), "exit 3") });
    const { branch, worktree_path: worktree } = await startPushedTask(box, "hats");
    const pull = shop.openPullRequest(branch, { draft: true });
    await box.pabloOk(["task:state", "draft", branch]);
    const queued = { "ci-analyst": { launched_at: new Date().toISOString(), run_id: "0123456789abcdef" } };
    seedTask(box.data(), { ...await recordOf(box, branch), agent_launches: queued });
    box.write(join(worktree, "notes.txt"), "seen");
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    await page.goto("/");
    const tickAndClose = async () => {
      await dialog.getByLabel("Discard it").check();
      await dialog.getByLabel("Stop ci-analyst (queued)").check();
      await dialog.getByRole("button", { name: "Close the task" }).click();
    };

    await choose(page, branch, "Close the task");
    await dialog.getByText(`Pull request #${pull.number} stays open.`).waitFor();
    assert.deepEqual(await dialog.getByRole("listitem").allTextContents(), ["notes.txt is untracked"]);
    assert.equal(await dialog.locator("input:invalid").count(), 2);

    dashboard.expectFailure(REFUSED);
    box.write(join(worktree, "later.txt"), "unseen");
    await tickAndClose();
    await dialog.getByText("the unsaved work has changed").waitFor();
    assert.equal(await dialog.getByRole("listitem").count(), 2);
    assert.equal(await dialog.getByLabel("Discard it").isChecked(), false);
    assert.ok(pathExists(join(worktree, "later.txt")));

    await tickAndClose();
    await dialog.getByText("its teardown script failed (exit code 3)").waitFor();
    await dialog.getByLabel("Skip the teardown script").check();
    await dialog.getByLabel("Discard it").check();
    await dialog.getByRole("button", { name: "Close the task" }).click();
    await dialog.getByRole("button", { name: "Copy the command" }).first().click();
    assert.equal(pathExists(worktree), false);
    await box.succeed(["sh", "-c", await dashboard.clipboard()]);
    assert.equal(Deno.readTextFileSync(`${worktree}-recovered/later.txt`), "unseen");
    await page.getByText("No active tasks").waitFor();

    await page.goto("/closed");
    await page.locator(".title").click();
    await page.getByRole("region", { name: "Saved work" }).getByText(/^Saved .* as refs/).waitFor();
    assert.match(await page.locator(".timeline strong").last().textContent(), /^closed/);
    await page.getByRole("button", { name: "Restore" }).click();
    await confirm(dialog, "is back on the board");
    assert.equal(Deno.readTextFileSync(join(worktree, "later.txt")), "unseen");
    await page.getByRole("link", { name: "Go to the open task" }).waitFor();
  },
);

Deno.test(
  "buttons relaunch, stop, apply a patch, pause, sync, re-run CI and ask for a review",
  WITH_GITHUB,
  async () => {
    await using box = new Sandbox();
    // A model that never answers keeps the run alive until it is stopped.
    const released = Promise.withResolvers();
    await using model = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => released.promise);
    using _release = { [Symbol.dispose]: () => released.resolve(new Response(null, { status: 400 })) };
    box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless" });
    box.env.PABLO_BASE_URL = `http://127.0.0.1:${model.addr.port}/v1`;
    const { github, shop, checkout } = await addShop(box);
    const { branch, worktree_path: worktree } = await startPushedTask(box, "hats");
    const now = new Date().toISOString();
    const log = box.data("first.log");
    box.write(log, "read <hats.txt>\n");
    const run = { project: "shop", branch, agent: "task-analyst", started_at: now, finished_at: now, log };
    const launches = seedRun(box.data(), { ...run, run_id: "0000000000000001", plan: "Add a cap." });
    const patch =
      "diff --git a/cap.txt b/cap.txt\nnew file mode 100644\n--- /dev/null\n+++ b/cap.txt\n@@ -0,0 +1 @@\n+<cap>\n";
    box.write(box.data("agents/runs/0000000000000001/patch.diff"), patch);
    seedTask(box.data(), { ...await recordOf(box, branch), agent_launches: launches });
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    const press = (name) => page.locator("main").getByRole("button", { name, exact: true }).click();
    const region = (name) => page.getByRole("region", { name });
    dashboard.expectFailure(REFUSED);

    await page.goto("/");
    await press("Apply the patch");
    await confirm(dialog, "cap.txt");
    assert.equal(Deno.readTextFileSync(join(worktree, "cap.txt")), "<cap>\n");
    await page.goto(`/task/shop/${branch}`);
    assert.equal(await region("Proposed patch").locator(".diff-added").textContent(), "+<cap>\n");
    await press("Apply the patch");
    await confirm(dialog, "Nothing was changed");
    Deno.removeSync(join(worktree, "cap.txt"));

    await choose(page, branch, "Force state");
    await dialog.locator("[type=submit]").click();
    await dialog.getByText("task-analyst was not launched").waitFor();
    await dialog.getByRole("button", { name: "Relaunch" }).click();
    await confirm(dialog, "Launched task-analyst");
    await choose(page, branch, "Stop");
    await confirm(dialog, "task-analyst stopped");
    assert.equal((await recordOf(box, branch)).agent_launches["task-analyst"].status, "stopped");
    await page.getByRole("link", { name: "Plan and log" }).click();
    assert.equal(await page.locator(".plan").innerText(), "Add a cap.");
    const whole = await page.getByRole("link", { name: "The whole log" }).getAttribute("href");
    assert.equal(await (await fetch(dashboard.url + whole)).text(), "read <hats.txt>\n");
    await page.getByRole("link", { name: "Open the task" }).click();

    await choose(page, branch, "Pause");
    await confirm(dialog, "now in waiting");
    await choose(page, branch, "Resume");
    await confirm(dialog, "now in in-progress");

    await box.commit(checkout.path, { "news.txt": "news" });
    await box.git(checkout.path, "push", "--quiet", "origin", "main");
    await choose(page, branch, "Sync this task");
    await confirm(dialog, "The task is up to date");
    assert.ok(pathExists(join(worktree, "news.txt")));

    seedTask(box.data(), { ...await recordOf(box, branch), resolver_doubt: "the order of <hats>" });
    await page.reload();
    await press("Mark as checked");
    await dialog.getByText("the order of <hats>").waitFor();
    await confirm(dialog, "It has left the inbox");
    assert.equal((await recordOf(box, branch)).resolver_doubt, undefined);

    const pull = shop.openPullRequest(branch);
    pull.check("unit", "CANCELLED");
    pull.review("reviewer", "CHANGES_REQUESTED");
    await box.pabloOk(["task:list", "--live"]);
    await region("Failing checks").getByText("CI / unit").waitFor();
    assert.match(await region("Reviews").textContent(), /reviewerchanges requested/);
    await choose(page, branch, "Ask for a review");
    await confirm(dialog, "Asked reviewer");
    await choose(page, branch, "Re-run CI");
    await confirm(dialog, "Restarted 1 run");
    assert.deepEqual(github.writes.map(({ action }) => action), ["request-review", "rerun-failed-jobs", "draft"]);
    assert.equal(await region("Failing checks").count(), 0);
  },
);
