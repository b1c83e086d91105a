import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { inspectConnection } from "../../../src/install/harnesses/connection.ts";
import { listHarnesses, mcpFilesOf } from "../../../src/install/harnesses/harnesses.ts";
import { Sandbox } from "../../support/sandbox.ts";

const SERVER = { command: "pablo", args: ["mcp", "serve"] };
const LOCAL = { type: "local", command: ["pablo", "mcp", "serve"] };
const TOML = '[mcp_servers.pablo]\ncommand = "pablo"\nargs = ["mcp", "serve"]\n';

async function statusWith(name, file, content, { hasSkill = true } = {}) {
  await using box = new Sandbox();
  box.standIn("pablo", "exit 64");
  const harness = (await listHarnesses(box.host(), "linux")).find((each) => each.name === name);
  if (hasSkill) {
    const skill = dirname(box.write(box.data("runtime/claude/skills/pablo-task/SKILL.md"), "The skill"));
    Deno.mkdirSync(dirname(harness.skill), { recursive: true });
    Deno.symlinkSync(skill, harness.skill);
  }
  box.write(join(box.home, file), typeof content === "string" ? content : JSON.stringify(content));
  return inspectConnection(box.host(), harness).status;
}

Deno.test("a server beside the skill is a second path, in each harness's own format", async () => {
  const files = [
    ["claude-code", ".claude.json", { mcpServers: { tasks: SERVER } }],
    ["claude-code", ".claude.json", { projects: { "/code/shop": { mcpServers: { pablo: SERVER } } } }],
    ["copilot", ".copilot/mcp-config.json", { mcpServers: { pablo: { type: "local", tools: ["*"], ...SERVER } } }],
    ["opencode", ".config/opencode/opencode.jsonc", `// mine\n${JSON.stringify({ mcp: { pablo: LOCAL } })}`],
    ["opencode", ".config/opencode/opencode.json", { mcp: { servers: { pablo: LOCAL } } }],
    ["codex", ".codex/config.toml", TOML],
    ["gemini", ".gemini/settings.json", { mcpServers: { pablo: SERVER } }],
    ["cursor", ".cursor/mcp.json", { mcpServers: { pablo: SERVER } }],
  ];
  for (const [name, file, content] of files) assert.equal(await statusWith(name, file, content), "two-paths", file);
});

Deno.test("the channel, a server that is switched off and another program's server are no second path", async () => {
  const servers = [
    { ...SERVER, args: ["mcp", "serve", "--toolset", "channel"] },
    { ...SERVER, args: ["mcp", "serve", "--toolset=channel"] },
    { ...SERVER, env: { PABLO_MCP_TOOLSET: "channel" } },
    { ...SERVER, disabled: true },
    { command: "npx", args: ["pablo", "mcp", "serve"] },
    { url: "https://example.com/mcp" },
    null,
  ];
  for (const pablo of servers) {
    const status = await statusWith("claude-code", ".claude.json", { mcpServers: { pablo } });
    assert.equal(status, "connected", JSON.stringify(pablo));
  }
  assert.equal(await statusWith("codex", ".codex/config.toml", `${TOML}enabled = false\n`), "connected");
});

Deno.test("an unreadable file, a missing program and a server alone each have their own status", async () => {
  assert.equal(await statusWith("codex", ".codex/config.toml", "[mcp_servers"), "unknown");
  assert.equal(await statusWith("codex", ".codex/config.toml", TOML, { hasSkill: false }), "other-path");
  const cursor = (mcpServers) => statusWith("cursor", ".cursor/mcp.json", { mcpServers }, { hasSkill: false });
  assert.equal(await cursor({ pablo: { ...SERVER, command: "/gone/pablo" } }), "broken");
  assert.equal(await cursor({ pablo: SERVER, again: SERVER }), "two-paths");
});

Deno.test("the applications' files are where macOS and Linux keep them, and variables move them", async () => {
  await using box = new Sandbox();
  const filesOf = async (platform, env, ...names) =>
    (await listHarnesses(box.host({ env: { ...box.env, ...env } }), platform))
      .filter(({ name }) => names.includes(name)).map((harness) => relative(box.home, mcpFilesOf(harness)[0].path));
  assert.deepEqual(await filesOf("darwin", {}, "claude-desktop", "cursor", "vscode"), [
    "Library/Application Support/Claude/claude_desktop_config.json",
    ".cursor/mcp.json",
    "Library/Application Support/Code/User/mcp.json",
  ]);
  const moved = join(box.home, "moved");
  const env = { XDG_CONFIG_HOME: moved, CODEX_HOME: moved, GEMINI_CLI_HOME: moved, CLAUDE_CONFIG_DIR: moved };
  assert.deepEqual(await filesOf("linux", env, "claude-code", "codex", "gemini", "vscode"), [
    "moved/.claude.json",
    "moved/config.toml",
    "moved/.gemini/settings.json",
    "moved/Code/User/mcp.json",
  ]);
});
