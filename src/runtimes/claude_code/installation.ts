import { join } from "node:path";
import { homeFolder } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { agentsListedIn, type Installation, NO_SUCH_AGENT, permissionDecisionIn } from "../installation.ts";
import { stateFile } from "./state_file.ts";

export const INSTALLATION: Installation = {
  probe: {
    name: "claude",
    argv: ["claude", "auth", "status"],
    installHint: "Run: npm install -g @anthropic-ai/claude-code",
    // The answer comes from local files, so it cannot be an outage in disguise.
    judge: ({ stdout }) =>
      /"loggedIn"\s*:\s*false/.test(stdout)
        ? { ok: false, message: "not logged in", hint: "Run: claude auth login" }
        : null,
  },
  updateHint: "Run: claude update",
  configFolder: ({ env }) => env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude"),
  linkedFolders: ["agents", "commands", "skills"],
  mcpFiles: ({ env }) => [{
    path: stateFile(env),
    tables: [["mcpServers"], ["projects", "*", "mcpServers"]],
  }],
  hookInput: (command, cwd) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command }, cwd }),
  hookApproves: permissionDecisionIn,
  // Asked for an agent that it lacks, it names those it has and exits. With no prompt there is nothing to send.
  async loadedAgents(host, options): Promise<string[] | null> {
    const flags = ["--agent", NO_SUCH_AGENT, "--setting-sources", "user", "--strict-mcp-config"];
    const { stdout, stderr } = await runInGroup(host, ["claude", "-p", ...flags], options);
    return agentsListedIn(stderr + stdout, /Available agents:(.*)/);
  },
};
