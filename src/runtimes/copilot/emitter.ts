import type { AgentDefinition, CommandDefinition } from "../../domain/agent_set.ts";
import type { Emitter, GeneratedFile } from "../runtime.ts";
import { jsonFile, markdownFile, policyFiles, skillFile, withRequestedContext } from "../shared/generated_files.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { commandFrontmatter } from "./command_skill.ts";
import { copilotAgentFile, copilotFlags, copilotGuardCommand, copilotPlugin, frontmatterHooks } from "./definition.ts";
import { explainCopilotRule } from "./permissions.ts";

export const emitter: Emitter = {
  emit: ({ agents, commands, skills }) => [
    jsonFile("launch.json", Object.fromEntries(agents.map((one) => [runtimeAgentName(one.name), launch(one)]))),
    ...agents.map(handPickedAgentFile),
    ...agents.flatMap((agent) => copilotPlugin(pluginFolder(agent), agent)),
    ...commands.map(commandSkill),
    ...skills.map((skill) => skillFile("skills", skill)),
    ...policyFiles({ agents, commands: [] }),
  ],
  explain: explainCopilotRule,
};

function pluginFolder(agent: AgentDefinition): string {
  return `plugins/${runtimeAgentName(agent.name)}`;
}

function launch(agent: AgentDefinition): unknown {
  return { flags: [...copilotFlags(agent), "--plugin-dir", pluginFolder(agent)] };
}

function handPickedAgentFile(agent: AgentDefinition): GeneratedFile {
  return copilotAgentFile("agents", agent, frontmatterHooks(copilotGuardCommand(agent.name)));
}

function commandSkill(command: CommandDefinition): GeneratedFile {
  return markdownFile(`skills/${command.name}/SKILL.md`, commandFrontmatter(command), withRequestedContext(command));
}
