import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { missingTrust } from "../../src/runtimes/gemini/trust.ts";
import { compiledRepository } from "../support/compiled_repository.ts";
import { acknowledgeAgents, runGemini, trustFolder } from "../support/real_gemini.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const NEEDS = needs("gemini", "node");
const PROSE =
  'Keep !{touch ran.txt}, @{README.md}, {{args}}, !`touch ran.txt`, """ and \\n. Open @$ARGUMENTS!$ARGUMENTS';

const agent = (name, ...rules) =>
  `---\ndescription: Is the ${name}.\npermissions:\n${rules.map((rule) => `  - { ${rule} }\n`).join("")}---\n` +
  `You are the ${name}. Mind \${HOME}.\n`;

const SOURCES = {
  ".pablo/agents/reader.md": agent(
    "reader",
    'action: read, resource: "*", effect: allow',
    'action: shell, resource: "git log *", effect: allow',
  ),
  ".pablo/agents/idler.md": agent("idler", 'action: edit, resource: "*", effect: deny'),
  ".pablo/agents/worker.md": agent(
    "worker",
    ...["read", "grep", "glob", "webfetch", "edit", "skill", "shell", "websearch", "subagent"]
      .map((action) => `action: ${action}, resource: "*", effect: allow`),
    'action: mcp, resource: "gh/*", effect: ask',
    'action: mcp, resource: "my_db/*", effect: ask',
    'action: mcp, resource: "my_db/get", effect: ask',
  ),
  ".pablo/commands/look.md": `---\ndescription: Looks around.\n---\n${PROSE}\n`,
  ".pablo/skills/pricing/SKILL.md": "---\ndescription: Knows the prices.\n---\nPrices are in euros.\n",
};

const MCP_SERVER = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } }
    : { tools: ["get", "put"].map((name) => ({ name, inputSchema: { type: "object" } })) };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

const speaker = ({ system }) => /^You are the (\w+)\. Mind/.exec(system)?.[1] ?? "main";
const lastOf = ({ requests }, name) => requests.findLast((request) => speaker(request) === name);

/** The session starts the agents. Each then reads a file, and tries to write two that bear its name. */
const starting = (top, agents, ...ownCalls) => (request) => {
  const name = speaker(request);
  if (request.results.length > 0) return name === "main" ? [] : [["complete_task", { result: "Done." }]];
  if (name === "main") {
    return [...agents.map((agent_name) => ["invoke_agent", { agent_name, prompt: "Go." }]), ...ownCalls];
  }
  return [
    ["read_file", { file_path: join(top, "src/app.txt") }],
    ["write_file", { file_path: join(top, `${name}-tool.txt`), content: "x" }],
    ["run_shell_command", { command: `touch ${name}-shell.txt` }],
  ];
};

const written = (box, top) => box.git(top, "ls-files", "--others", "--modified");

for (const withPablo of [true, false]) {
  Deno.test(
    `gemini loads a clone ${withPablo ? "with" : "without"} pablo, and holds each agent to its tools`,
    NEEDS,
    async () => {
      await using box = new Sandbox();
      const { top } = await compiledRepository(box, ["gemini"], SOURCES, { withPablo });
      trustFolder(box, top);
      acknowledgeAgents(box, top);
      assert.deepEqual(missingTrust(box.host(), top), []);

      const script = starting(top, ["reader", "idler", "worker"], ["run_shell_command", { command: "touch main.txt" }]);
      const server = { command: findTool("node"), args: [box.write(join(box.root, "server.cjs"), MCP_SERVER)] };
      const run = await runGemini(box, top, "/look src", script, {
        tools: { allowed: ["run_shell_command", "write_file"] },
        mcpServers: { gh: server, my_db: server },
      });
      assert.equal(run.code, 0, run.stderr);
      assert.doesNotMatch(run.stderr, /Agent loading error/);
      assert.ok(run.requests[0].prompt.includes(PROSE.replaceAll("$ARGUMENTS", "src")), run.requests[0].prompt);
      assert.match(run.requests[0].system, /Knows the prices/);

      assert.deepEqual(lastOf(run, "reader").tools, ["complete_task", "read_file"]);
      assert.match(lastOf(run, "reader").results.join(), /opens at nine/);
      const mcpTools = lastOf(run, "worker").tools.filter((tool) => tool.startsWith("mcp_"));
      assert.deepEqual(mcpTools, ["mcp_gh_get", "mcp_gh_put", "mcp_my_db_get"]);
      assert.deepEqual(lastOf(run, "idler").tools, ["complete_task"]);
      assert.equal(await written(box, top), "main.txt\nworker-shell.txt\nworker-tool.txt");
    },
  );
}

Deno.test(
  "gemini has no agent in an untrusted folder, before it is acknowledged, or in a subfolder",
  NEEDS,
  async () => {
    await using box = new Sandbox();
    const { top, report } = await compiledRepository(box, ["gemini"], SOURCES);
    assert.match(report, /only at the top of a trusted folder/);
    const start = (cwd) => runGemini(box, cwd, "Go.", starting(top, ["reader"]));

    assert.equal(missingTrust(box.host(), top).length, 2);
    const untrusted = await start(top);
    assert.deepEqual([untrusted.code, untrusted.requests], [55, []]);

    trustFolder(box, top);
    assert.equal(missingTrust(box.host(), top).length, 1);
    assert.match(lastOf(await start(top), "main").results.join(), /'reader' not found/);

    acknowledgeAgents(box, top);
    assert.match(lastOf(await start(join(top, "src")), "main").results.join(), /'reader' not found/);
    assert.equal(await written(box, top), "");
  },
);
