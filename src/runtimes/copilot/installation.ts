import { join } from "node:path";
import { homeFolder } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { agentsListedIn, type Installation, NO_SUCH_AGENT, permissionDecisionIn } from "../installation.ts";

export const INSTALLATION: Installation = {
  // Copilot has no command that checks its login.
  probe: { name: "copilot", argv: ["copilot", "--version"], installHint: "Run: npm install -g @github/copilot" },
  updateHint: "Run: copilot update",
  configFolder: ({ env }) => env.COPILOT_HOME || join(homeFolder(env), ".copilot"),
  linkedFolders: ["agents", "skills"],
  mcpFiles: (host) => [{ path: join(INSTALLATION.configFolder(host), "mcp-config.json"), tables: [["mcpServers"]] }],
  hookInput: (command, cwd) => ({ toolName: "bash", toolArgs: { command }, cwd }),
  hookApproves: permissionDecisionIn,
  // Asked for an agent that it lacks, it names those it has and exits. It wants a login or a provider before it gets
  // that far, so it is given a provider that refuses everything.
  async loadedAgents(host, options): Promise<string[] | null> {
    const address = { hostname: "127.0.0.1", port: 0, onListen: (): void => {} };
    await using provider = Deno.serve(address, () => new Response(null, { status: 400 }));
    const env = { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `http://127.0.0.1:${provider.addr.port}/v1` };
    const flags = ["--agent", NO_SUCH_AGENT, "--model", "none", "--no-auto-update", "--disable-builtin-mcps"];
    const { stdout, stderr } = await runInGroup(host, ["copilot", ...flags, "--prompt=none"], { ...options, env });
    return agentsListedIn(stderr + stdout, /No such agent: .*?, available:(.*)/);
  },
};
