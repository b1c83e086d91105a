import type { AgentDefinition, CommandDefinition } from "../../domain/agent_set.ts";
import type { Emitter, GeneratedFile } from "../runtime.ts";
import { jsonFile, markdownFile, policyFiles, skillFile, withInjectedContext } from "../shared/generated_files.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { claudeAgent, claudeFlags, LAUNCH_ENVIRONMENT } from "./definition.ts";
import { claudeCommandAllows, claudePermissions, explainClaudeRule } from "./permissions.ts";

export const emitter: Emitter = {
  emit: ({ agents, commands, skills }) => [
    jsonFile("agents.json", Object.fromEntries(agents.map((one) => [runtimeAgentName(one.name), claudeAgent(one)]))),
    jsonFile("launch.json", Object.fromEntries(agents.map((one) => [runtimeAgentName(one.name), launch(one)]))),
    ...agents.map(agentFile),
    ...commands.map(commandFile),
    ...skills.map((skill) => skillFile("skills", skill)),
    ...policyFiles({ agents, commands: [] }),
  ],
  explain: explainClaudeRule,
};

function launch(agent: AgentDefinition): unknown {
  return { flags: claudeFlags(agent), env: LAUNCH_ENVIRONMENT };
}

function agentFile(agent: AgentDefinition): GeneratedFile {
  const name = runtimeAgentName(agent.name);
  const { prompt, ...settings } = claudeAgent(agent);
  return markdownFile(`agents/${name}.md`, { name, ...settings }, prompt);
}

/** It carries no hook: one would stay in force for the rest of the user's session. */
function commandFile(command: CommandDefinition): GeneratedFile {
  const frontmatter = {
    "description": command.description,
    "argument-hint": command.argumentHint ?? undefined,
    "disable-model-invocation": true,
    "allowed-tools": claudeCommandAllows(command.rules),
    "disallowed-tools": claudePermissions(command.rules).disallowedTools,
  };
  return markdownFile(`commands/${command.name}.md`, frontmatter, withInjectedContext(command));
}
