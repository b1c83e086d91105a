import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { snapshot } from "../support/installation.ts";
import { openMcp } from "../support/mcp_client.ts";
import { eventually, needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

const FULL = ["mcp", "serve", "--toolset", "full"];

async function openShopWithAgents() {
  const shop = await openShop({ config: { agent_runtime: "builtin" } });
  delete shop.box.env.PABLO_SHIM;
  shop.box.env.PABLO_BASE_URL = `${shop.model.url}/builtin/v1`;
  return shop;
}

Deno.test("the SDK's client takes a task from start to close, through every tool", needs("gh"), async () => {
  await using shop = await openShopWithAgents();
  const { box, repository, checkout } = shop;
  const mcp = await openMcp(box, { args: FULL });
  repository.openIssue({ title: "Round totals", number: 45 });
  const { task, launched } = await mcp.json("task_start", { input: "45" });
  const { branch, worktree_path: worktree } = task;
  assert.deepEqual([branch, launched], ["shop-45", ["task-analyst"]]);
  await box.pabloOk(["task:plan", "--wait", branch]);
  assert.equal((await mcp.json("task_plan", { branch })).plan.trim(), "The plan.");

  shop.model.script = [{ httpError: 400, message: "No credit left" }];
  assert.match(await mcp.text("task_relaunch", { branch }), /Launched task-analyst/);
  const { stderr } = await box.pablo(["task:plan", "--wait", branch]);
  assert.match(stderr, /task-analyst failed .*No credit left.*task:relaunch/s);
  assert.ok((await mcp.failure("task_plan", { branch })).startsWith(stderr.replace("pablo: ", "")));

  await mcp.text("task_waiting", { branch });
  assert.equal(shop.record(branch).state, "waiting");
  await mcp.text("task_waiting", { branch });
  await shop.push(task);
  const pull = repository.openPullRequest(branch, { draft: true });
  pull.check("test", "FAILURE", { workflow: "CI" });
  await mcp.text("task_state", { branch, state: "ci-red", no_trigger: true });
  await mcp.text("task_skip_ci", { branch });
  assert.equal(pull.isDraft, false);
  assert.match(await mcp.text("task_retrigger_ci", { branch }), /Re-running workflow run/);
  assert.equal(pull.isDraft, true);
  pull.check("test", "SUCCESS", { workflow: "CI" });
  await mcp.text("system_poll", {});
  assert.equal(shop.record(branch).state, "waiting-review");
  assert.deepEqual(shop.launched(), ["task-analyst", "task-analyst"]);
  pull.review("ada", "COMMENTED");
  await mcp.text("task_ask_review", { branch });
  assert.deepEqual(pull.requested, ["ada"]);
  assert.match(await mcp.failure("task_apply", { branch }), /patch|failed/);

  const tip = () => box.git(worktree, "rev-parse", "HEAD");
  const before = await tip();
  const upstream = await box.commit(checkout.path, { "news.txt": "news\n" });
  await box.git(checkout.path, "push", "--quiet", "origin", "main");
  await box.git(checkout.path, "reset", "--quiet", "--hard", "HEAD~");
  await mcp.text("sync_main", { project: "shop" });
  assert.equal(await box.git(checkout.path, "rev-parse", "HEAD"), upstream);
  const sync = async (input) => (await mcp.json("sync_run", input)).projects[0].reports[0].action;
  assert.deepEqual([await sync({ apply: false }), await tip()], ["would-sync", before]);
  assert.match(await mcp.failure("sync_run", { apply: true, dry_run: true }), /--apply.*--dry-run/);
  assert.equal(await sync({ apply: true }), "synced");
  assert.ok(pathExists(join(worktree, "news.txt")));

  // The tools that say they only read, with nothing on disk or on GitHub changed afterwards.
  const state = () => [snapshot(box.data(), { times: true }), shop.github.writes.length];
  const [stateBefore, calledBefore] = [state(), [...mcp.called]];
  assert.equal((await mcp.json("session_start", { folder: worktree })).current_task.branch, branch);
  assert.deepEqual(await mcp.json("task_list"), await box.pabloJson(["task:list", "--format=json"]));
  assert.deepEqual(await mcp.json("task_list", { state: ["draft"] }), { tasks: [] });
  assert.equal((await mcp.json("task_info", { branch })).pr_number, pull.number);
  assert.equal(await mcp.text("task_path", { branch }), worktree);
  assert.equal((await mcp.json("task_precommit_check", { branch })).base_branch, "main");
  assert.match(await mcp.text("task_history", { branch }), /"ci-red"/);
  const { logs } = await mcp.json("sync_log", { history: true, limit: 1, only: ["would-sync"] });
  assert.deepEqual(logs.map(({ reports }) => reports[0].action), ["would-sync"]);
  await mcp.failure("task_plan", { branch });
  assert.deepEqual(state(), stateBefore);
  const { tools } = await mcp.client.listTools();
  assert.deepEqual(
    tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name).sort(),
    [...mcp.called.difference(new Set(calledBefore)), "pablo_task_plan"].sort(),
  );

  await mcp.text("sync_undo", { branch });
  assert.equal(await tip(), before);
  const folder = join(box.root, "by hand");
  await box.git(checkout.path, "worktree", "add", "--quiet", "-b", "by-hand", folder);
  await mcp.text("task_attach", { folder, state: "in-progress" });
  assert.equal(shop.record("by-hand").worktree_path, folder);
  await mcp.text("task_close", { branch: "by-hand" });
  assert.equal(pathExists(folder), false);
  await mcp.text("task_restore", { branch: "by-hand" });
  assert.ok(pathExists(shop.record("by-hand").worktree_path));
  assert.deepEqual([...mcp.called, "pablo_task_apply"].sort(), (await mcp.toolNames()).sort());
});

Deno.test("closing over MCP loses no work, stops no agent and implies no task", needs("gh"), async () => {
  await using shop = await openShopWithAgents();
  const { box, model } = shop;
  const answer = Promise.withResolvers();
  model.script = [() => answer.promise];
  const { branch, worktree_path: worktree } = await shop.start("Round totals");
  const mcp = await openMcp(box, { args: FULL, cwd: worktree });
  try {
    await eventually("the analyst to start", () => model.requests.length > 0);
    assert.match(await mcp.failure("task_plan"), /still running/);
    assert.match(await mcp.failure("task_close", { branch }), /task-analyst is running/);
    assert.match(await mcp.failure("task_close", { branch, yes: true }), /Unrecognized key/);
  } finally {
    answer.resolve({ answer: "The plan." });
  }
  await box.pabloOk(["task:plan", "--wait", branch]);

  assert.match(await mcp.failure("task_close", {}), /branch/);
  assert.match(await mcp.failure("task_close", { branch: "" }), /branch/);
  assert.match(await mcp.failure("task_close", { branch: "--yes" }), /There is no task "--yes"/);
  const notes = box.write(join(worktree, "notes.txt"), "unsaved\n");
  assert.match(await mcp.failure("task_close", { branch }), /work would be lost\n.*notes\.txt.*\nCommit and push it/);
  assert.match(await mcp.failure("task_close", { branch, discard_changes: true }), /Unrecognized key/);
  assert.equal(Deno.readTextFileSync(notes), "unsaved\n");

  Deno.removeSync(notes);
  await mcp.text("task_close", { branch });
  assert.equal(pathExists(worktree), false);
  assert.equal((await mcp.json("session_start")).current_task, null);
  const { task } = await mcp.json("task_start", { input: "--no-analyst is ignored", no_analyst: true });
  assert.equal(task.prompt, "--no-analyst is ignored");
});
