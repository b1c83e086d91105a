import assert from "node:assert/strict";
import { MINUTE_MS, timestamp } from "../../src/platform/clock.ts";
import { newReport } from "../../src/sync/report.ts";
import { logSync } from "../../src/sync/sync_log.ts";
import { useBrowser } from "../support/browser.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { seedData, seedRun, seedTask } from "../support/seed_data.ts";

const openDashboard = useBrowser();
const BROWSER = needs("chromium");
const REFRESH_MS = 30_000;

const minutesAgo = (minutes) => timestamp(new Date(Date.now() - minutes * MINUTE_MS));
const region = (page, name) => page.getByRole("region", { name, exact: true });
const branchesIn = async (part) =>
  (await part.locator("tbody th .detail").allTextContents()).map((text) => text.split(" · ")[1]);

function seedAnalysedTask(box, branch, run, fields = {}) {
  const id = { project: "shop", branch };
  const times = { started_at: minutesAgo(10), finished_at: minutesAgo(8) };
  seedTask(box.data(), {
    ...id,
    ...fields,
    agent_launches: seedRun(box.data(), { ...id, agent: "task-analyst", ...times, ...run }),
  });
}

Deno.test("the board splits and orders tasks as task:list does, and filters them by type", BROWSER, async () => {
  await using box = new Sandbox();
  seedData(box.data(), { tasks: 12 });
  seedAnalysedTask(box, "planned", { plan: "Do it." });
  seedAnalysedTask(box, "broken", { status: "failed", error: "The quota is used up" });
  const { tasks } = await box.pabloJson(["task:list", "--format=json"]);
  const listed = (waiting) => tasks.filter((task) => task.waiting_for_feedback === waiting).map((task) => task.branch);
  await using dashboard = await openDashboard(box);
  const { page } = dashboard;
  await page.goto("/");

  assert.equal(await page.locator("h1").textContent(), `${listed(true).length} tasks need you`);
  assert.deepEqual(await branchesIn(region(page, "Needs you")), [
    "broken",
    ...listed(true).filter((branch) => branch !== "broken"),
  ]);
  assert.deepEqual(await branchesIn(region(page, "Other tasks")), listed(false));
  await page.locator("tbody", { hasText: "has a plan" }).getByRole("button", { name: "Copy the command" }).click();
  assert.equal(await dashboard.clipboard(), "pablo task:plan planned");

  await page.getByRole("link", { name: "task-analyst failed" }).click();
  assert.match(await region(page, "Plan").getByRole("alert").textContent(), /failed.*The quota is used up/);
  await page.goBack();
  await page.getByRole("link", { name: "Personal" }).click();
  await page.waitForURL("**/?type=personal");
  assert.deepEqual((await branchesIn(page)).sort(), ["blog-12", "blog-4", "blog-8"]);
});

Deno.test(
  "one click shows the plan with its refusals, cost and resume command, and HTML stays text",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    const markup = '<img src="x" onerror="alert(1)">';
    const branch = "me/<b>100%25#é";
    const plan = `# Round totals\n\n${markup}\n\n![chart](https://example.com/chart.png)\n\n1. Use \`cents\`\n`;
    seedData(box.data());
    seedAnalysedTask(box, branch, {
      plan,
      denied: [{ command: `echo '${markup}' >a`, reason: "it writes a file" }],
      handle: "ses_ab12",
      usage: { input: 1000, output: 400, reasoning: 100, cache_read: 3000, cache_write: 0 },
      cost: 0.25,
    }, { issue: { provider: "github", key: "7", title: markup, url: "javascript:alert(1)" } });
    await using dashboard = await openDashboard(box);
    const { page } = dashboard;
    await page.goto("/");
    await page.getByRole("link", { name: `#7 ${markup}` }).click();

    await page.getByRole("button", { name: "Copy the plan" }).click();
    assert.equal(await dashboard.clipboard(), plan);
    assert.deepEqual(await page.locator(".plan > *").allInnerTexts(), [
      "Round totals",
      markup,
      "![chart](https://example.com/chart.png)",
      "Use cents",
    ]);
    assert.deepEqual(await region(page, "Refused commands").locator("li > *").allTextContents(), [
      `echo '${markup}' >a`,
      "it writes a file",
    ]);
    assert.match(
      await region(page, "Runs").textContent(),
      /succeeded.* · 2m · 4\.5k tokens · \$0\.25Plan and logpablo agent:resume .*'me\/<b>100%25#é'/,
    );
    assert.equal(await page.locator("main :is(img, b, [href^=javascript])").count(), 0);

    const worktree = box.data("worktrees/shop", branch);
    Deno.mkdirSync(worktree, { recursive: true });
    await region(page, "Work on it").getByRole("button").last().click();
    const goThere = await dashboard.clipboard();
    assert.match(goThere, /^cd ~\//);
    assert.equal(await box.succeed(["sh", "-c", `${goThere} && pwd`]), worktree);

    await page.getByRole("button", { name: `Actions for ${branch}` }).click();
    await page.getByRole("link", { name: "Task history" }).click();
    await page.getByRole("heading", { name: branch, exact: true }).waitFor();
  },
);

Deno.test(
  "a refresh keeps scroll, focus, an open menu and a dialog, and says when it gets no answer",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    seedData(box.data(), { tasks: 30 });
    await using dashboard = await openDashboard(box);
    const { page, dialog } = dashboard;
    await page.clock.install();
    await page.goto("/");
    const refreshWith = async (summary) => {
      seedTask(box.data(), { project: "blog", branch: summary, summary, state: "closed" });
      await page.locator(".title", { hasText: summary }).waitFor({ state: "attached" });
    };
    const focused = () => page.evaluate(() => document.activeElement.textContent);

    await page.getByRole("button", { name: "Actions for shop-29" }).press("Enter");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    const scrolled = await page.evaluate(() => scrollY);
    assert.ok(scrolled > 0);
    await refreshWith("first");
    assert.deepEqual([await page.evaluate(() => scrollY), await focused()], [scrolled, "Force state"]);

    // The task itself moves to the other card, far up the page.
    seedTask(box.data(), { project: "shop", branch: "shop-29", state: "ci-red", summary: "moved" });
    await region(page, "Needs you").getByText("moved").waitFor({ state: "attached" });
    const menu = await page.locator(":popover-open").boundingBox();
    const button = await page.getByRole("button", { name: "Actions for shop-29" }).boundingBox();
    assert.ok(Math.abs(menu.x + menu.width - button.x - button.width) < 2);
    assert.equal(await focused(), "Force state");

    await page.keyboard.press("Enter");
    await dialog.getByRole("combobox").selectOption("approved");
    await refreshWith("second");
    assert.equal(await dialog.getByRole("combobox").inputValue(), "approved");
    await page.keyboard.press("Escape");
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Actions for shop-29");

    const typeTask = async (text) => {
      await page.getByRole("button", { name: "New task" }).click();
      await dialog.getByLabel("Link or key").fill(text);
    };
    const held = Promise.withResolvers();
    await page.route("**/actions/new-task", (route) => held.promise.then(() => route.continue()), { times: 1 });
    dashboard.expectFailure(/status of 422/);
    await typeTask("no key");
    await page.keyboard.press("Enter");
    await dialog.getByRole("button", { name: "Cancel" }).click();
    await typeTask("second");
    await dialog.getByLabel("Project").selectOption("parser");
    await dialog.getByText("From a prompt", { exact: true }).click();
    assert.equal(await dialog.getByLabel("Project").inputValue(), "parser");
    const answered = page.waitForResponse("**/actions/new-task");
    held.resolve();
    await answered;
    await refreshWith("third");
    assert.equal(await dialog.getByLabel("Link or key").inputValue(), "second");
    await page.keyboard.press("Escape");
    await dialog.getByText("Choose one under Project.").waitFor();

    dashboard.expectFailure(/ERR_CONNECTION_|ERR_EMPTY_RESPONSE/);
    await dashboard.stop();
    await dialog.getByRole("button", { name: "Start task" }).click();
    await dialog.getByText("did not get through").waitFor();
    assert.equal(await dialog.getByLabel("Link or key").inputValue(), "no key");
    await page.keyboard.press("Escape");
    await page.clock.fastForward(REFRESH_MS);
    await page.getByText("This page is out of date").waitFor();
    await page.getByRole("button", { name: "New task" }).click();
    await dialog.getByRole("heading", { name: "No answer" }).waitFor();
  },
);

Deno.test("the board guides a new user, and recovers from a broken configuration", BROWSER, async () => {
  await using box = new Sandbox();
  await using dashboard = await openDashboard(box);
  const { page } = dashboard;
  await page.clock.install();
  await page.goto("/analytics");
  await page.getByRole("heading", { name: "No activity in this period" }).waitFor();
  await page.goto("/");
  await page.getByRole("heading", { name: "Add your first project" }).waitFor();

  dashboard.expectFailure(/status of 500/);
  box.write(box.data("config.yaml"), "sync: [");
  await page.clock.fastForward(REFRESH_MS);
  assert.match(await page.getByRole("alert").textContent(), /config\.yaml/);

  box.writeConfig({});
  seedData(box.data());
  await page.clock.fastForward(REFRESH_MS);
  await page.getByRole("heading", { name: "No active tasks" }).waitFor();
});

Deno.test(
  "analytics draws the figures of stats, keeps its filters, and links to a closed task's history",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    seedData(box.data(), { events: 1500, days: 20 });
    const { groups } = await box.pabloJson([
      "stats",
      "--days=7",
      "--type=work",
      "--by=task",
      "--limit=0",
      "--format=json",
    ]);
    assert.ok(groups.length > 11);
    box.write(box.data("analytics/shop/2999-01.jsonl"), "torn");
    await using dashboard = await openDashboard(box);
    const { page } = dashboard;
    await page.goto("/analytics?type=work");
    for (const name of ["7 days", "Task"]) await page.getByRole("link", { name, exact: true }).click();
    await page.waitForURL("**/analytics?days=7&type=work&by=task#breakdown");

    await page.waitForFunction(() => document.querySelectorAll(".chart canvas").length === 9);
    await page.getByText("Skipped 1 unreadable line").waitFor();
    const names = groups.map((group) => group.name);
    const breakdown = region(page, "Breakdown");
    assert.deepEqual(await breakdown.getByRole("rowheader").allTextContents(), names.slice(0, 20));
    const { labels, series } = JSON.parse(await breakdown.getByRole("img").getAttribute("data-chart"));
    const total = (values) => values.reduce((sum, value) => sum + value);
    assert.deepEqual(labels, [...names.slice(0, 10), "(other)"]);
    assert.equal(total(series.flatMap(({ values }) => values)), total(groups.map((group) => group.tokens_total)));
    await breakdown.getByRole("img").hover();
    await breakdown.getByText(/^Cache read: /).waitFor();

    await region(page, "Top tasks by tokens").getByRole("link").first().click();
    await page.waitForURL(`**/analytics/task/${names[0]}`);
    const steps = await page.locator(".timeline strong").allTextContents();
    assert.deepEqual(steps.slice(0, 3), ["opened", "task-analyst succeeded", "draft"]);
    assert.match(steps.at(-1), /^closed/);
  },
);

Deno.test(
  "on a phone every page fits, empty cells go and a dialog is a bottom sheet; the theme is kept",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    seedData(box.data(), { tasks: 2, events: 100 });
    const branch = "long".repeat(30);
    seedAnalysedTask(box, branch, { plan: `\`\`\`\n${"wide ".repeat(60)}\n\`\`\`` });
    await using dashboard = await openDashboard(box, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
    const { page, dialog } = dashboard;
    for (const path of [`/task/shop/${branch}`, `/analytics/task/shop/${branch}`, "/analytics", "/closed", "/"]) {
      await page.goto(path);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
    }
    assert.equal(await page.getByText("N/A").isVisible(), false);

    const isDark = () =>
      page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
    assert.equal(await isDark(), true);
    await page.getByRole("button", { name: "Theme" }).click();
    await page.getByRole("button", { name: "Light" }).click();
    await page.reload();
    assert.equal(await isDark(), false);

    await page.getByRole("button", { name: "New task" }).click();
    await dialog.getByLabel("Link or key").waitFor();
    const { y, height, width } = await dialog.boundingBox();
    assert.deepEqual([Math.round(y + height), width], [700, 360]);
  },
);

Deno.test("banners appear only while something is wrong, and the poller counts down to a tick", BROWSER, async () => {
  await using box = new Sandbox();
  seedData(box.data(), { tasks: 1 });
  const stamp = (name, value) => box.write(box.data("stamps", name), JSON.stringify(value));
  const polledAt = Date.now() - 3 * MINUTE_MS;
  await using dashboard = await openDashboard(box);
  const { page } = dashboard;
  await page.goto("/");
  assert.match(await page.locator("main .notice").textContent(), /The scheduler has not run lately/);
  assert.match(await region(page, "Poller").textContent(), /Not scheduled.*never polled/);

  box.writeConfig({ state_polling: { interval_minutes: 60 } });
  stamp("dispatch.health", { finished_at: minutesAgo(1), outcome: "ok" });
  stamp("blog.poll", { ran_at: polledAt / 1000 });
  await page.goto("/?type=personal");
  assert.equal(await page.locator("main .notice").count(), 0);
  assert.match(await region(page, "Poller").textContent(), /Next poll in .*blogpolled \dm ago$/);
  const next = Date.parse(await page.locator("[data-countdown]").getAttribute("datetime"));
  assert.equal(next % (5 * MINUTE_MS), 0);
  assert.ok(next > polledAt + 59 * MINUTE_MS && next < polledAt + 65 * MINUTE_MS);

  box.write(box.data("projects/parser.yaml"), "name: parser\ntype: hobby\n");
  stamp("dispatch.health", { finished_at: minutesAgo(1), outcome: "preflight-failed", detail: "gh is logged out" });
  stamp("shop.sync.health", {
    consecutive_failures: 3,
    failing_since: "2026-03-02T09:15:00+00:00",
    last_error: "fetch timed out",
  });
  await page.goto("/");
  const [broken, stopped, failing] = await page.getByRole("alert").allTextContents();
  assert.match(broken, /parser\.yaml/);
  assert.match(stopped, /tool check.*gh is logged out/);
  assert.match(failing, /sync of shop has failed 3 times since 2 Mar 2026.*fetch timed out/);

  await page.goto("/task/shop/shop-1");
  await page.getByText("fetch timed out").waitFor();
  box.write(box.data("projects/parser.yaml"), "name: [");
  await page.getByRole("button", { name: "Slack messages" }).click();
  assert.match(await dashboard.dialog.getByRole("alert").first().textContent(), /left out: .*parser\.yaml/);
  dashboard.expectFailure(/status of 500/);
  await page.goto("/task/parser/any");
  assert.match(await page.getByRole("alert").textContent(), /parser\.yaml/);
});

Deno.test(
  "the last sync shows a conflict's files and session, and earlier trouble stays open on refresh",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    seedData(box.data());
    const sync = (minutes, ...reports) =>
      logSync(box.host({ now: () => new Date(minutesAgo(minutes)) }), {
        project: "shop",
        strategy: "rebase",
        apply: true,
        reports: reports.map(newReport),
      });
    for (const number of [6, 5, 4, 3, 2, 1]) {
      await sync(10 * number, { branch: `old-${number}`, action: "lease-failed" }, {
        branch: "fine",
        action: "synced",
      });
    }
    await sync(1, { branch: "hats", action: "conflict", conflict_files: ["src/<hat>.ts"], agent_handle: "ses_ab12" });
    await using dashboard = await openDashboard(box);
    const { page } = dashboard;
    await page.clock.install();
    await page.goto("/");
    const card = region(page, "Last sync of shop");

    const [file, viaPablo, viaRuntime] = await card.locator("code").allTextContents();
    assert.deepEqual([file, viaRuntime], ["src/<hat>.ts", "opencode -s ses_ab12"]);
    assert.match(viaPablo, /^pablo agent:resume .* hats$/);
    await card.getByText("Earlier").click();
    assert.deepEqual(await card.locator("details .spread > :first-child").allTextContents(), [
      "old-1",
      "old-2",
      "old-3",
      "old-4",
      "old-5",
    ]);

    await sync(0, { branch: "hats", action: "synced" });
    await page.clock.fastForward(REFRESH_MS);
    await card.getByText("💚 synced").waitFor();
    assert.ok(await card.locator("details").getByText("🚫 conflict").isVisible());
  },
);

Deno.test(
  "among 60 tasks any one is a few keys away, the filters stay in the address, and stacks are drawn",
  BROWSER,
  async () => {
    await using box = new Sandbox();
    seedData(box.data(), { tasks: 60 });
    const child = "long".repeat(30);
    seedTask(box.data(), { project: "shop", branch: child, summary: "Café", state: "approved", base_branch: "shop-1" });
    await using dashboard = await openDashboard(box, { viewport: { width: 800, height: 700 } });
    const { page } = dashboard;
    await page.goto("/");
    const branches = await branchesIn(page);
    assert.equal(branches[branches.indexOf("shop-1") + 1], child);
    assert.match(await page.locator("[data-depth]").textContent(), /waits on its parent shop-1/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 800);

    await page.keyboard.type("/CAFE shop\n");
    await page.waitForURL(`**/task/shop/${child}`);
    await page.goto("/");
    await page.getByLabel("Filter by project").selectOption("blog");
    await page.getByLabel("Filter by state").selectOption("draft");
    await page.getByText("2 shown").waitFor();
    await page.reload();
    assert.deepEqual([new URL(page.url()).search, (await branchesIn(page)).sort()], ["?project=blog&state=draft", [
      "blog-16",
      "blog-44",
    ]]);
    await page.keyboard.type("/nothing");
    await page.getByText("No open task matches").waitFor();
    assert.equal(await page.getByRole("searchbox").inputValue(), "nothing");
  },
);
