import assert from "node:assert/strict";
import { join } from "node:path";
import { openMcp } from "../support/mcp_client.ts";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { seedTask } from "../support/seed_data.ts";

const MINIMAL = ["pablo_session_start", "pablo_task_list", "pablo_task_plan"];
const CURATED = [...MINIMAL, "pablo_task_start", "pablo_task_waiting", "pablo_task_relaunch", "pablo_task_history"];
const RULES = Array.from({ length: 200 }, (_, index) => `- Rule ${index}: answer in French 🇫🇷`);

function addProject(box, name = "shop") {
  box.writeProject({ name, path: join(box.root, name) });
}

/** In `ci-red` a task with no run waits for the user; in `draft` it does not. */
function addTask(box, branch, state) {
  const time = "2026-03-02T09:15:00+00:00";
  const cached = { cached_pr_state: "-", cached_at: time, state_entered_at: time, updated_at: time };
  seedTask(box.data(), { project: "shop", branch, state, summary: "Round totals\nRules: none", ...cached });
}

Deno.test("the flag chooses the toolset, then the variable, and curated is the default", async () => {
  await using box = new Sandbox();
  const env = { ...box.env, PABLO_MCP_TOOLSET: "minimal" };
  assert.deepEqual(await (await openMcp(box)).toolNames(), CURATED);
  assert.deepEqual(
    await (await openMcp(box, { env, args: ["mcp", "serve", "--toolset=curated"] })).toolNames(),
    CURATED,
  );
  const minimal = await openMcp(box, { env });
  assert.deepEqual(await minimal.toolNames(), MINIMAL);
  assert.match(await minimal.failure("task_start", { input: "Round totals" }), /not found/);
  const { code, stdout, stderr } = await box.pablo(["mcp", "serve"], { env: { PABLO_MCP_TOOLSET: "all" } });
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /toolset "all"\n.*minimal, curated, full, channel/);
});

Deno.test("the instructions are capped, but session start and the resource give every rule", async () => {
  await using box = new Sandbox();
  for (let index = 0; index < 60; index++) addProject(box, `project${index}`);
  box.write(box.data("rules.md"), RULES.join("\r\n"));
  const mcp = await openMcp(box);
  const instructions = mcp.client.getInstructions();
  assert.ok(instructions.length <= 2048 && instructions.includes(`${RULES[0]}\n${RULES[1]}\n`));
  const { contents } = await mcp.client.readResource({ uri: "pablo://rules" });
  assert.ok(contents[0].text.startsWith("Rules:\n- Never") && contents[0].text.endsWith(RULES.join("\n")));

  // All of this is new since the server started.
  addProject(box);
  addTask(box, "shop-1", "ci-red");
  addTask(box, "shop-2", "draft");
  box.write(box.data("projects/broken.yaml"), "name: [");
  const folder = box.data("worktrees/shop/shop-2");
  Deno.mkdirSync(folder, { recursive: true });
  const session = await mcp.json("session_start", { folder });
  assert.deepEqual(session, await box.pabloJson(["session-start", "--format=json"], { cwd: folder }));
  const { user_rules, current_task, waiting, projects } = session;
  assert.deepEqual([user_rules, current_task.branch, projects.length], [RULES, "shop-2", 61]);
  assert.deepEqual(waiting.map(({ branch }) => branch), ["shop-1"]);
  assert.match(await mcp.text("task_list"), /\nWarning: Project "broken" is left out/);
  assert.match(await mcp.failure("session_start", { folder: "/no/such" }), /no such folder/);

  const text = await box.pabloOk(["session-start"], { cwd: folder });
  assert.ok(text.startsWith(contents[0].text));
  assert.match(text, /^Current task: shop-2 in shop, draft, "Round totals\\nRules: none"$/m);
  assert.match(text, /^- shop-1 in shop, ci-red.*\n {2}ci-analyst has no plan: pablo task:relaunch shop-1$/m);
});

Deno.test("unreadable rules and a garbled message are reported, and a call is answered after the input ends", async () => {
  await using box = new Sandbox();
  Deno.mkdirSync(box.data("rules.md"), { recursive: true });
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const lines = [request(1, "initialize", hello), "{ garbled", request(2, "tools/call", { name: MINIMAL[0] })];
  const { code, stdout, stderr } = await box.pablo(["mcp", "serve"], { stdin: `${lines.join("\n")}\n` });
  const [welcome, answer, ...rest] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([code, welcome.result.serverInfo.name, answer.result.isError, rest], [0, "pablo", true, []]);
  assert.match(answer.result.content[0].text, /rules\.md.*not a regular file\nMend the file/);
  assert.match(stderr, /rules\.md[^]*Cannot handle an MCP message/);
});

Deno.test("the channel has no tools, and speaks once when a task starts waiting", async () => {
  await using box = new Sandbox();
  addProject(box);
  addTask(box, "waits-already", "ci-red");
  addTask(box, "shop-1", "draft");
  const { client, notifications } = await openMcp(box, { args: ["mcp", "serve", "--toolset", "channel"] });
  const { tools, experimental } = client.getServerCapabilities();
  assert.deepEqual([tools, experimental], [undefined, { "claude/channel": {} }]);
  assert.match(client.getInstructions(), /^First, run `pablo session-start`/);

  const messages = () => notifications.filter(({ method }) => method === "notifications/claude/channel");
  addTask(box, "shop-1", "ci-red");
  await eventually("the first message", () => messages().length > 0);
  addTask(box, "shop-2", "request-changes");
  await eventually("the second message", () => messages().length > 1);
  assert.deepEqual(messages().map(({ params }) => params.meta.branch), ["shop-1", "shop-2"]);
  const content =
    "Task shop-1 in shop is waiting for the user: ci-analyst has no plan. Next: pablo task:relaunch shop-1";
  assert.deepEqual(messages()[0].params, { content, meta: { project: "shop", branch: "shop-1", state: "ci-red" } });
  assert.equal(notifications.find(({ method }) => method === "notifications/message").params.data, content);
});

Deno.test(
  "the real claude gets the whole instructions, lists the tools and calls one",
  needsRuntime("claude"),
  async () => {
    await using model = new ScriptedModel({ tool: "mcp__pablo__pablo_session_start", input: {} }, { answer: "Done" });
    await using box = new Sandbox();
    useRuntime(box, "claude", model);
    addProject(box);
    addTask(box, "shop-1", "ci-red");
    box.write(box.data("rules.md"), RULES.join("\n"));
    const servers = JSON.stringify({ mcpServers: { pablo: { command: PABLO, args: ["mcp", "serve"] } } });
    await box.succeed(["claude", "-p", "--mcp-config", servers, "--allowedTools", "mcp__pablo"], {
      stdin: "What needs me?",
      env: { MCP_TIMEOUT: "120000" },
    });
    // Claude Code names a server's tools in the prompt, and sends their schemas only when the model asks.
    const sent = JSON.stringify(model.requests[0].body);
    assert.deepEqual(new Set(sent.match(/(?<=mcp__pablo__)\w+/g)), new Set(CURATED));
    assert.match(sent, /First, call pablo_session_start.*or read pablo:\/\/rules\./);
    assert.match(model.results[0], /"reason":"ci-analyst has no plan"/);
  },
);
