import { join } from "node:path";
import { listFolder } from "../../platform/files.ts";
import { homeFolder } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { type Installation, permissionDecisionIn } from "../installation.ts";
import { agentHeading } from "./definition.ts";
import { NO_OBJECTION } from "./hook.ts";

export const INSTALLATION: Installation = {
  // `codex login status` fails for a user whose own provider needs no login.
  probe: { name: "codex", argv: ["codex", "--version"], installHint: "Run: npm install -g @openai/codex" },
  updateHint: "Run: npm install -g @openai/codex@latest",
  configFolder: ({ env }) => env.CODEX_HOME || join(homeFolder(env), ".codex"),
  linkedFolders: ["profiles", "commands", "skills"],
  linkPlace(host, folder): string {
    if (folder === "skills") return join(homeFolder(host.env), ".agents/skills");
    // Other programs read ~/.agents too, and would let their models invoke a command.
    return join(INSTALLATION.configFolder(host), folder === "commands" ? "skills" : "");
  },
  mcpFiles: (host) => [{ path: join(INSTALLATION.configFolder(host), "config.toml"), tables: [["mcp_servers"]] }],
  hookInput: (command, cwd) => ({ tool_name: "Bash", tool_input: { command }, cwd }),
  hookApproves: (output) => output.trim() === JSON.stringify(NO_OBJECTION) || permissionDecisionIn(output),
  // Codex ignores a profile that it cannot find, so each is looked for in what the model would be sent.
  async loadedAgents(host, options): Promise<string[]> {
    const names = listFolder(INSTALLATION.configFolder(host))
      .flatMap(({ name }) => /^(pablo-.*)\.config\.toml$/.exec(name)?.[1] ?? []);
    const loaded: string[] = [];
    for (const name of names) {
      const { stdout } = await runInGroup(host, ["codex", `--profile=${name}`, "debug", "prompt-input"], options);
      if (stdout.includes(agentHeading(name))) loaded.push(name);
    }
    return loaded;
  },
};
