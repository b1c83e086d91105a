import type { AgentDefinition } from "../../domain/agent_set.ts";
import { GUARD_TIMEOUT_SECONDS, guardCommand, runtimeAgentName } from "../shared/guard_contract.ts";
import { claudePermissions } from "./permissions.ts";

/** No file that a prompt names with `@` is attached, no hook is dropped, and no command or `cd` outlasts its call. */
export const LAUNCH_ENVIRONMENT = {
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_SIMPLE: undefined,
  CLAUDE_CODE_SAFE_MODE: undefined,
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
};

export interface ClaudeAgent {
  description: string;
  prompt: string;
  tools: string[];
  /** Heeded only when it runs as a sub-agent. */
  maxTurns?: number;
  hooks: unknown;
}

/** The hook is part of the agent, where an invalid one stops the launch; in settings it would be skipped. */
export function claudeAgent({ name, description, prompt, rules, steps }: AgentDefinition): ClaudeAgent {
  const hook = {
    type: "command",
    command: guardCommand("claude-code", runtimeAgentName(name), "permissionDecision"),
    timeout: GUARD_TIMEOUT_SECONDS,
    onFailure: "block",
  };
  return {
    description,
    prompt,
    tools: claudePermissions(rules).tools,
    maxTurns: steps ?? undefined,
    hooks: { PreToolUse: [{ matcher: "*", hooks: [hook] }] },
  };
}

/** The flags that confine an agent, attended or not. Only the last `--settings` counts, so additions go in here. */
export function claudeFlags({ name, rules }: AgentDefinition, settings: Record<string, unknown> = {}): string[] {
  const { tools, disallowedTools } = claudePermissions(rules);
  return [
    ...["--tools", tools.join(",")],
    ...disallowedTools.length > 0 ? ["--disallowedTools", ...disallowedTools] : [],
    ...["--agent", runtimeAgentName(name)],
    ...["--permission-mode", "dontAsk"],
    ...["--setting-sources", "user"],
    ...["--settings", JSON.stringify({ ...settings, disableAllHooks: false })],
    "--strict-mcp-config",
    "--disable-slash-commands",
  ];
}
