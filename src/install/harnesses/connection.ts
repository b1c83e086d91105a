import { join } from "node:path";
import { messageOf } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { collapseHome } from "../../platform/paths.ts";
import { findProgram } from "../../platform/program.ts";
import { isOurLink } from "../links.ts";
import { type Harness, mcpFilesOf } from "./harnesses.ts";
import { type McpEntry, readMcpFile } from "./mcp_entries.ts";

/** How a harness reaches PABLO today. */
export interface Connection {
  harness: string;
  label: string;
  default_path: Harness["access"];
  /** Where `connect` puts the default path. */
  location: string;
  /** `other-path`: it has one path, but not the default. `unknown`: one of its files cannot be read. */
  status: "connected" | "not-connected" | "other-path" | "two-paths" | "broken" | "unknown";
  problem: { message: string; hint: string } | null;
}

interface HarnessFiles {
  /** The skill's link, if it is PABLO's. */
  skill: string | null;
  /** Only those with tools: the channel points at the CLI, and is no path of its own. */
  servers: McpEntry[];
  unreadable: string | null;
}

export function inspectConnection(host: Host, harness: Harness): Connection {
  const { name, label, access } = harness;
  const location = harness.access === "cli" ? harness.skill : harness.file;
  return { harness: name, label, default_path: access, location, ...judge(host, harness, findPaths(host, harness)) };
}

function findPaths(host: Host, harness: Harness): HarnessFiles {
  const skill = harness.skill && isOurLink(host, harness.skill) ? harness.skill : null;
  const paths: HarnessFiles = { skill, servers: [], unreadable: null };
  for (const file of mcpFilesOf(harness)) {
    try {
      paths.servers.push(...readMcpFile(host, file).ours.filter((entry) => entry.offersTools));
    } catch (error) {
      paths.unreadable = messageOf(error);
    }
  }
  return paths;
}

function judge(host: Host, harness: Harness, paths: HarnessFiles): Pick<Connection, "status" | "problem"> {
  const { skill, servers, unreadable } = paths;
  const [server] = servers;
  const short = (path: string): string => collapseHome(path, host.env);
  const reconnect = `Run: pablo connect ${harness.name}`;
  // Entries of one name in several scopes hide each other.
  const distinct = [...new Map(servers.map((entry) => [entry.name, entry])).values()];
  const found = [
    ...skill ? [`the skill ${short(skill)}`] : [],
    ...distinct.map(({ name, file }) => `the MCP server "${name}" in ${short(file)}`),
  ];
  if (found.length > 1) {
    const message = `an agent may take any of ${found.length} paths: ${found.join(" and ")}`;
    const hint = harness.access === "cli"
      ? "Keep the skill alone: remove the server, or give it --toolset channel."
      : "Keep one MCP server, and remove the rest.";
    return { status: "two-paths", problem: { message, hint } };
  }
  if (unreadable) return { status: "unknown", problem: { message: unreadable, hint: "Mend the file." } };
  if (skill && !pathExists(join(skill, "SKILL.md"))) {
    return { status: "broken", problem: { message: `${short(skill)} leads nowhere`, hint: reconnect } };
  }
  if (server && !findProgram(host, server.program)) {
    const hint = harness.access === "mcp" ? reconnect : `Remove that entry. ${reconnect}`;
    return { status: "broken", problem: { message: `${found[0]} runs ${server.program}, which is not there`, hint } };
  }
  if (found.length === 0) return { status: "not-connected", problem: null };
  return { status: Boolean(skill) === (harness.access === "cli") ? "connected" : "other-path", problem: null };
}
