import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { notificationCommand } from "../../src/inbox/desktop_notification.ts";
import { announcingNeeds } from "../../src/inbox/needs_you.ts";
import { readText } from "../../src/platform/files.ts";
import { lockTask } from "../../src/tasks/task_store.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { seedRun, seedTask } from "../support/seed_data.ts";

const HOOK = 'echo "$PABLO_EVENT $PABLO_TASK: $PABLO_DETAIL" >> ~/told';

async function scene(settings = { hooks: { command: HOOK, needs_you: true }, notifications: { desktop: false } }) {
  const box = new Sandbox();
  for (const name of ["notify-send", "osascript"]) box.standIn(name, "echo desktop >> ~/told");
  box.writeProject({ name: "shop", path: box.root }, settings);
  const project = (await loadConfig(box.host())).project("shop");
  const seed = (branch, fields) => seedTask(box.data(), { project: "shop", branch, ...fields });
  const lines = () => (readText(`${box.home}/told`) ?? "").split("\n").filter(Boolean);
  return {
    box,
    seed,
    plan(branch) {
      const at = new Date().toISOString();
      const run = { project: "shop", branch, agent: "task-analyst", started_at: at, finished_at: at, plan: "Do it." };
      seed(branch, { agent_launches: seedRun(box.data(), run) });
    },
    async work(change = () => {}, host = box.host()) {
      await using _needs = await announcingNeeds(host, project);
      await change();
    },
    async expectTold(expected) {
      await eventually("the notifications", () => lines().length >= expected.length);
      assert.deepEqual(lines().sort(), expected.toSorted());
    },
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
}

Deno.test("needs-you fires once for each need, but not for what was in the inbox at the first look", async () => {
  await using shop = await scene();
  const { seed, plan, work } = shop;
  const blocked = (reason) => seed("cap", { merged: true, close_blocked: reason });
  plan("old");
  await work(() => plan("hat"));
  await work();
  plan("hat");
  await Promise.all([work(), work(), work()]);
  await work(() => blocked("a file is uncommitted"));
  await work(() => blocked("a commit is unpushed"));
  // The user's own command took it out of the inbox, and the next poll brings it back.
  seed("cap", {});
  await work(() => blocked("a commit is unpushed"));
  await shop.expectTold([
    ...Array(2).fill("needs-you hat: task-analyst has a plan"),
    "needs-you cap: merged, but a file is uncommitted",
    ...Array(2).fill("needs-you cap: merged, but a commit is unpushed"),
  ]);
  assert.deepEqual(shop.box.warnings, []);
});

Deno.test("a task that is half way through a move is told of only as it settles", async () => {
  await using shop = await scene();
  await shop.work();
  let now = 0;
  const impatient = shop.box.host({ monotonicMs: () => now += 60_000 });
  {
    using _held = await lockTask(shop.box.host(), { project: "shop", branch: "hat" });
    await shop.work(() => shop.seed("hat", { state: "ci-red" }), impatient);
    shop.plan("hat");
  }
  await shop.work();
  await shop.expectTold(["needs-you hat: task-analyst has a plan"]);
});

Deno.test("by default needs-you reaches the desktop and not the hook, and its failure is only a warning", async () => {
  await using shop = await scene({ hooks: { command: HOOK } });
  await shop.work(() => shop.plan("hat"));
  await shop.expectTold(["desktop"]);
  Deno.removeSync(shop.box.data("stamps"), { recursive: true });
  shop.box.write(shop.box.data("stamps"), "");
  await shop.work();
  assert.match(shop.box.warnings[0], /Cannot tell which tasks of "shop" need you/);
});

Deno.test("a notification's text is never an option, markup or AppleScript", () => {
  const text = { heading: '-e" & (do shell script "id")', body: "<b>a</b> & \\074i" };
  assert.deepEqual(notificationCommand(text, "linux").slice(-3), [
    "--",
    text.heading,
    "&lt;b&gt;a&lt;/b&gt; &amp; \\\\074i",
  ]);
  const script = notificationCommand({ heading: "", body: "" }, "darwin").slice(0, -3);
  assert.deepEqual(notificationCommand(text, "darwin"), [...script, "--", text.heading, text.body]);
});
