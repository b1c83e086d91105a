import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { useBrowser } from "../support/browser.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { seedTask } from "../support/seed_data.ts";

const openDashboard = useBrowser();
const WITH_GITHUB = needs("chromium", "gh");
const REFUSED = /status of 422/;

async function addShop(box) {
  const github = await startLocalGitHub(box);
  const checkout = await box.createRepository();
  box.writeProject(checkout);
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
  await page.getByRole("button", { name: item }).click();
}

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
    assert.equal(await page.locator(".tasks .badge").textContent(), "👀 waiting-review");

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
    const { shop } = await addShop(box);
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
    await dialog.getByRole("button", { name: "Copy the command" }).click();
    assert.equal(pathExists(worktree), false);
    await box.succeed(["sh", "-c", await dashboard.clipboard()]);
    assert.equal(Deno.readTextFileSync(`${worktree}-recovered/later.txt`), "unseen");
    await page.getByText("No active tasks").waitFor();
  },
);
