import { HARNESS_NAMES } from "../../install/harnesses/harness_name.ts";
import { DEFAULT_TOOLSET, TOOLSETS } from "../../mcp/toolset.ts";
import type { CommandSpec } from "../command.ts";
import { FORMAT_OPTION } from "./shared.ts";

export const HARNESS_COMMANDS: readonly CommandSpec[] = [
  {
    name: "connect",
    summary: "Give one of your own agents a way to reach PABLO",
    details: "A harness with a shell gets the skill that teaches it the CLI; the others get the MCP server.",
    arguments: [{
      syntax: "[harness]",
      description: "the program that your agent runs in (default: show them all)",
      choices: HARNESS_NAMES,
    }],
    options: [
      { flags: "--dry-run", description: "show what would change, and write nothing" },
      { flags: "--remove", description: "take the path away again" },
      FORMAT_OPTION,
    ],
    examples: ["pablo connect", "pablo connect codex", "pablo connect cursor --dry-run"],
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
    summary: "Serve PABLO's commands as MCP tools, over stdio",
    options: [{
      flags: "--toolset <name>",
      description: `which tools (default: PABLO_MCP_TOOLSET, or else ${DEFAULT_TOOLSET})`,
      choices: TOOLSETS,
    }],
    examples: ["pablo mcp serve", "pablo mcp serve --toolset minimal"],
    load: () => import("../commands/mcp_serve.ts"),
  },
];
