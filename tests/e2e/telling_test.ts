import assert from "node:assert/strict";
import { inCheckout } from "../../scripts/checkout.ts";
import { appendText, readText } from "../../src/platform/files.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { useBrowser } from "../support/browser.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";
import { seedData, seedRun, seedTask } from "../support/seed_data.ts";
import { openShop } from "../support/shop.ts";

const openDashboard = useBrowser();

Deno.test("each plan reaches the desktop and the manual's Slack webhook once", needs("gh", "jq", "curl"), async () => {
  const posted = [];
  await using slack = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    posted.push((await request.json()).text);
    return new Response("ok");
  });
  await using shop = await openShop({ program: "builtin" });
  const { box } = shop;
  const example = readText(inCheckout("docs/states.md")).match(/```yaml\n(hooks:\n {2}needs_you[^]*?)```/)[1];
  appendText(box.data("config.yaml"), example);
  box.write(box.data("slack-webhook"), `http://127.0.0.1:${slack.addr.port}/\n`);
  for (const name of ["notify-send", "osascript"]) box.standIn(name, `printf '%s\\n' "$*" >> ~/shown`);
  const shown = () => readText(`${box.home}/shown`)?.match(/has a plan\npablo task:plan/g)?.length;

  const task = await shop.start("--project=shop", "Mend the hat");
  await eventually("the first plan to be told", () => posted.length > 0 && shown());
  const title = `<!channel> & "$(id)" é`;
  box.write(
    box.data("state/shop", `${task.branch}.json`),
    JSON.stringify({ ...shop.record(task.branch), summary: title }),
  );
  await Promise.all([box.pabloOk(["system:poll"]), box.pabloOk(["system:poll"])]);
  await box.pabloOk(["task:relaunch", task.branch]);
  await eventually("the second plan to be told", () => posted.length > 1 && shown() > 1);
  await box.pabloOk(["system:poll"]);

  assert.deepEqual([shown(), posted.length], [2, 2]);
  assert.ok(readText(`${box.home}/shown`).includes(`-- shop · ${task.branch}: ${title} `));
  assert.equal(
    posted[1],
    `${task.branch} &lt;!channel&gt; &amp; "$(id)" é\ntask-analyst has a plan\npablo task:plan ${task.branch}`,
  );
});

Deno.test("a poll tells of a comment and then a conflict, once each", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  for (const name of ["notify-send", "osascript"]) box.standIn(name, `printf '%s\\n' "$*" >> ~/shown`);
  const shown = () => readText(`${box.home}/shown`)?.match(/a comment to read|conflicts\npablo sync:run/g) ?? [];
  const pull = shop.repository.openPullRequest("hat");
  seedTask(box.data(), { project: "shop", branch: "hat", state: "waiting-review", pr_number: pull.number });

  const changes = [() => pull.comment("reviewer", "Why a hat?"), () => pull.mergeable = "CONFLICTING"];
  for (const [told, change] of changes.entries()) {
    change();
    await box.pabloOk(["system:poll"]);
    await eventually("the notification", () => shown().length > told);
    await box.pabloOk(["system:poll"]);
  }
  assert.deepEqual(shown(), ["a comment to read", "conflicts\npablo sync:run"]);
});

Deno.test(
  "the dashboard follows a record and a running agent without its timed refresh",
  needs("chromium"),
  async () => {
    await using box = new Sandbox();
    seedData(box.data());
    const id = { project: "shop", branch: "hat" };
    const log = box.data("agents/logs/hat.log");
    const run = { ...id, run_id: "live", agent: "task-analyst", started_at: new Date().toISOString(), log };
    await using dashboard = await openDashboard(box);
    const { page } = dashboard;
    await page.addInitScript(() => globalThis.setInterval = () => 0);
    await page.goto("/");
    {
      using _supervised = await tryLock(box.host(), box.data("agents/runs/live/lock"));
      seedTask(box.data(), { ...id, agent_launches: seedRun(box.data(), { ...run, status: "running" }) });
      await page.getByText("1 agent running").waitFor();
      appendText(log, "> read <b>hat.ts</b>\n");
      await page.getByText("task-analyst: > read <b>hat.ts</b>").waitFor();
      await page.getByRole("link", { name: "hat", exact: true }).click();
      const progress = page.getByRole("region", { name: "task-analyst is working" });
      await progress.getByText("read <b>hat.ts</b>").waitFor();
      appendText(log, "> grep brim\n");
      await progress.getByText("grep brim").waitFor();
    }
    const finished = { ...run, finished_at: new Date().toISOString(), plan: "Widen the brim." };
    seedTask(box.data(), { ...id, agent_launches: seedRun(box.data(), finished) });
    await page.locator("article", { hasText: "Widen the brim." }).waitFor();
    assert.equal(await page.getByText("is working").count(), 0);
  },
);
