import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import type { ProgramOptions } from "../../platform/program.ts";
import type { Installation } from "../installation.ts";

const VERDICT = z.object({ allowed: z.boolean() });
const AGENT_LIST = z.object({ data: z.array(z.object({ id: z.string() })) });

export const INSTALLATION: Installation = {
  probe: { name: "opencode", argv: ["opencode", "--version"], installHint: "Run: npm install -g @opencode/cli" },
  updateHint: "Run: opencode upgrade",
  configFolder: ({ env }) => join(env.XDG_CONFIG_HOME || join(homeFolder(env), ".config"), "opencode"),
  linkedFolders: ["agents", "commands", "skill", "plugins"],
  // Version 2 keeps them one level deeper than version 1.
  mcpFiles: (host) =>
    ["opencode.json", "opencode.jsonc"].map((name) => ({
      path: join(INSTALLATION.configFolder(host), name),
      tables: [["mcp"], ["mcp", "servers"]],
    })),
  hookInput: (command, cwd) => ({ tool: "bash", input: { command }, cwd }),
  hookApproves: (output) => VERDICT.safeParse(parseJson(output)).data?.allowed ?? null,
  loadedAgents: (host, options, version) =>
    version.startsWith("1.") ? listedByCommand(host, options) : listedByApi(host, options),
};

async function listedByCommand(host: Host, options: ProgramOptions): Promise<string[] | null> {
  const { code, stdout } = await runInGroup(host, ["opencode", "agent", "list"], options);
  return code === 0 ? stdout.match(/^\S+(?= \((?:primary|subagent|all)\)$)/gm) : null;
}

/** `opencode debug agents` would start the background service and leave it running. */
async function listedByApi(host: Host, options: ProgramOptions): Promise<string[] | null> {
  const { stdout } = await runInGroup(host, ["opencode", "api", "get", "/api/agent", "--standalone"], options);
  return AGENT_LIST.safeParse(parseJson(stdout)).data?.data.map(({ id }) => id) ?? null;
}
