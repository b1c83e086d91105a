import type { AgentDefinition } from "../../domain/agent_set.ts";
import type { GeneratedFile } from "../runtime.ts";
import { jsonFile, markdownFile } from "../shared/generated_files.ts";
import { GUARD_TIMEOUT_SECONDS, guardCommand, runtimeAgentName } from "../shared/guard_contract.ts";
import { copilotPermissions } from "./permissions.ts";

const PLUGIN_NAME = "pablo";

/** Copilot runs a call whose hook timed out. With no deny flag behind it, a stuck guard must keep the call waiting. */
const WEEK_IN_SECONDS = 7 * 24 * 60 * 60;

/** These would allow redirection into files, or load an untrusted folder's hooks, servers and extensions. */
export const LAUNCH_ENVIRONMENT = {
  COPILOT_ALLOW_ALL: undefined,
  GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: undefined,
  GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: undefined,
  GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS: undefined,
};

/** No `model`: it would override the one that a launch names. */
export function copilotAgentFile(folder: string, agent: AgentDefinition, hooks?: unknown): GeneratedFile {
  const name = runtimeAgentName(agent.name);
  const frontmatter = { name, description: agent.description, tools: copilotPermissions(agent.rules).aliases, hooks };
  return markdownFile(`${folder}/${name}.agent.md`, frontmatter, agent.prompt);
}

/** The `hooks` key of an agent file. On Windows Copilot runs `powershell` instead, and there is no guard to ask. */
export function frontmatterHooks(bash: string, matcher?: string): { preToolUse: unknown[] } {
  return { preToolUse: [{ type: "command", matcher, bash, powershell: "exit 2", timeoutSec: WEEK_IN_SECONDS }] };
}

/** A plugin for `--plugin-dir`. It holds one agent, since a hook is not told which agent is calling. */
export function copilotPlugin(folder: string, agent: AgentDefinition, name = PLUGIN_NAME): GeneratedFile[] {
  const bash = copilotGuardCommand(agent.name);
  const preToolUse = [{ type: "command", bash, timeoutSec: GUARD_TIMEOUT_SECONDS }];
  return [
    jsonFile(`${folder}/plugin.json`, { name }),
    jsonFile(`${folder}/hooks.json`, { version: 1, hooks: { preToolUse } }),
    copilotAgentFile(`${folder}/agents`, agent),
  ];
}

/** The flags that confine an agent, attended or not. They go with its plugin. */
export function copilotFlags({ name, rules }: AgentDefinition, plugin = PLUGIN_NAME): string[] {
  const { availableTools, denyTools } = copilotPermissions(rules);
  return [
    ...["--agent", `${plugin}:${runtimeAgentName(name)}`],
    // An empty list would be read as no limit.
    `--available-tools=${availableTools.join(",") || "none"}`,
    ...denyTools.map((tool) => `--deny-tool=${tool}`),
    "--disable-builtin-mcps",
    "--no-auto-update",
  ];
}

export function copilotGuardCommand(agent: string): string {
  return guardCommand("copilot", runtimeAgentName(agent), "permissionDecision");
}
