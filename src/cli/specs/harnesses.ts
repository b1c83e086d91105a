import { HARNESS_NAMES } from "../../install/harnesses/harness_name.ts";
import { CONNECTOR_PORT } from "../../mcp/connector/address.ts";
import { DEFAULT_TOOLSET, TOOLSETS } from "../../mcp/toolset.ts";
import type { CommandSpec } from "../command.ts";
import { FORMAT_OPTION } from "./shared.ts";

export const HARNESS_COMMANDS: readonly CommandSpec[] = [
  {
    name: "connect",
    summary: "Give one of your own agents a way to reach PABLO",
    details: "A harness with a shell gets the skill that teaches it the CLI; the others get the MCP server. " +
      "For claude-ai it prints the steps to the HTTP connector, whose grants it also lists, approves and revokes.",
    arguments: [{
      syntax: "[harness]",
      description: "the program that your agent runs in (default: show them all)",
      choices: [...HARNESS_NAMES, "claude-ai"],
    }],
    options: [
      { flags: "--dry-run", description: "show what would change, and write nothing" },
      { flags: "--remove", description: "take the path away again" },
      { flags: "--approve <code>", description: "let in the client whose consent page shows this code" },
      { flags: "-y, --yes", description: "with --approve: do not ask" },
      { flags: "--revoke <id>", description: "end a client's grant" },
      FORMAT_OPTION,
    ],
    examples: ["pablo connect", "pablo connect codex", "pablo connect cursor --dry-run", "pablo connect claude-ai"],
    load: () => import("../commands/connect.ts"),
  },
  {
    name: "session-start",
    summary: "Tell an agent the rules, the current task and what is waiting",
    details: "Your own rules go in ~/.pablo/rules.md.",
    options: [FORMAT_OPTION],
    examples: ["pablo session-start"],
    load: () => import("../commands/session_start.ts"),
  },
  {
    name: "mcp serve",
    summary: "Serve PABLO's commands as MCP tools, over stdio or HTTP",
    options: [
      {
        flags: "--toolset <name>",
        description: `which tools (default: PABLO_MCP_TOOLSET, or else ${DEFAULT_TOOLSET})`,
        choices: TOOLSETS,
      },
      { flags: "--http", description: "serve Streamable HTTP with OAuth at /mcp, on 127.0.0.1" },
      { flags: "--port <n>", description: `with --http: the port; 0 takes a free one (default: ${CONNECTOR_PORT})` },
      { flags: "--public-url <url>", description: "with --http: the address of the tunnel or proxy in front" },
    ],
    examples: [
      "pablo mcp serve",
      "pablo mcp serve --toolset minimal",
      "pablo mcp serve --http --public-url https://pablo.example.com",
    ],
    load: () => import("../commands/mcp_serve.ts"),
  },
];
