import { join, resolve } from "node:path";
import type { Host } from "../../platform/host.ts";
import { linkFolder, type McpFile } from "../../runtimes/installation.ts";
import { type RuntimeName, RUNTIMES } from "../../runtimes/registry.ts";
import { inHome, type Platform } from "../locations.ts";
import { OTHER_HARNESS_NAMES, RUNTIME_HARNESS_NAMES } from "./harness_name.ts";

/** It reaches PABLO by the CLI, which the skill teaches it. */
export interface ShellHarness {
  access: "cli";
  label: string;
  skill: string;
  /** Never written. It is read to notice a harness that has both the skill and the MCP server. */
  mcpFiles: readonly McpFile[];
  runtime?: RuntimeName;
}

/** It reaches PABLO by the MCP server. */
export interface McpHarness {
  access: "mcp";
  label: string;
  file: string;
  /** The top-level key that holds the servers. */
  key: string;
  /** What its entries hold beside `command`, `args` and `env`. */
  fields?: Record<string, string>;
  /** Never written. It is read to notice a harness that has both the skill and the MCP server. */
  skill?: string;
}

/** A program that the user's own agents run in. */
export type Harness = { name: string } & (ShellHarness | McpHarness);

export const SKILL_NAME = "pablo-task";

export async function listHarnesses(host: Host, platform: Platform): Promise<Harness[]> {
  const runtimes = await Promise.all(RUNTIME_HARNESS_NAMES.map((name) => runtimeHarness(host, name)));
  const others = otherHarnesses(host, platform);
  return [...runtimes.flat(), ...OTHER_HARNESS_NAMES.map((name) => ({ name, ...others[name] }))];
}

async function runtimeHarness(host: Host, runtime: RuntimeName): Promise<Harness[]> {
  const { label, loadInstallation } = RUNTIMES[runtime];
  const installation = await loadInstallation?.();
  const folder = installation?.linkedFolders.find((name) => name.startsWith("skill"));
  if (!installation || !folder) return [];
  const skill = join(linkFolder(host, installation, folder), SKILL_NAME);
  return [{ name: runtime, access: "cli", label, skill, mcpFiles: installation.mcpFiles(host), runtime }];
}

function otherHarnesses(
  host: Host,
  platform: Platform,
): Record<typeof OTHER_HARNESS_NAMES[number], ShellHarness | McpHarness> {
  const folder = (variable: string, inHomeFolder: string): string =>
    resolve(host.cwd, host.env[variable] || inHome(host, inHomeFolder));
  const applications = platform === "darwin"
    ? inHome(host, "Library/Application Support")
    : folder("XDG_CONFIG_HOME", ".config");
  const gemini = join(folder("GEMINI_CLI_HOME", "."), ".gemini");
  return {
    "gemini": {
      access: "cli",
      label: "Gemini CLI",
      skill: join(gemini, "skills", SKILL_NAME),
      mcpFiles: [{ path: join(gemini, "settings.json"), tables: [["mcpServers"]] }],
    },
    "claude-desktop": {
      access: "mcp",
      label: "Claude Desktop",
      file: join(applications, "Claude/claude_desktop_config.json"),
      key: "mcpServers",
    },
    "cursor": {
      access: "mcp",
      label: "Cursor",
      file: inHome(host, ".cursor/mcp.json"),
      key: "mcpServers",
      fields: { type: "stdio" },
      skill: inHome(host, ".cursor/skills", SKILL_NAME),
    },
    "vscode": {
      access: "mcp",
      label: "VS Code",
      file: join(applications, "Code/User/mcp.json"),
      key: "servers",
      fields: { type: "stdio" },
    },
  };
}

export function mcpFilesOf(harness: Harness): readonly McpFile[] {
  return harness.access === "cli" ? harness.mcpFiles : [{ path: harness.file, tables: [[harness.key]] }];
}
