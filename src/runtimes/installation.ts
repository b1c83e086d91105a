import { resolve } from "node:path";
import type { Host } from "../platform/host.ts";
import type { ProgramOptions } from "../platform/program.ts";
import type { ToolProbe } from "../platform/tool_probe.ts";

/** What it takes to install PABLO for a runtime that is a program of its own. */
export interface Installation {
  probe: ToolProbe;
  updateHint: string;
  /** The user's own configuration folder for this runtime. */
  configFolder(host: Host): string;
  /** Each entry of these generated folders is linked into the folder of the same name in `configFolder`. */
  linkedFolders: readonly string[];
  /** For a program that looks elsewhere: the folder that takes the links of one of `linkedFolders`. */
  linkPlace?(host: Host, folder: string): string;
  /** Where the user's own sessions get their MCP servers from. */
  mcpFiles(host: Host): McpFile[];
  /** What the runtime sends its pre-tool hook when an agent wants to run this shell command. */
  hookInput(command: string, cwd: string): unknown;
  /** How the runtime reads the hook's output. Null when it holds no verdict. */
  hookApproves(output: string): boolean | null;
  /** Asks the program for the agents it has loaded, without calling a model. Null when it gave no list. */
  loadedAgents(host: Host, options: ProgramOptions, version: string): Promise<string[] | null>;
}

/** Where the entries of one of the generated folders are linked. */
export function linkFolder(host: Host, { linkPlace, configFolder }: Installation, folder: string): string {
  return linkPlace ? resolve(host.cwd, linkPlace(host, folder)) : resolve(host.cwd, configFolder(host), folder);
}

/** A JSON or TOML file in which a harness lists the MCP servers that it starts. */
export interface McpFile {
  path: string;
  /** The keys that lead to each table of servers. `*` stands for any key. */
  tables: readonly (readonly string[])[];
}

/** Asked to start an agent that does not exist, a program lists those that it has. */
export const NO_SUCH_AGENT = "pablo-doctor-probe";

/** The comma-separated names that the pattern's group captures. */
export function agentsListedIn(output: string, pattern: RegExp): string[] | null {
  return pattern.exec(output)?.[1]?.split(",").map((name) => name.trim()) ?? null;
}

/** Reads the verdict of the hook format that has a `permissionDecision`. */
export function permissionDecisionIn(output: string): boolean | null {
  const decision = /"permissionDecision"\s*:\s*"(allow|deny)"/.exec(output)?.[1];
  return decision ? decision === "allow" : null;
}
