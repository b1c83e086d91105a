import type { AgentDefinition, CommandDefinition } from "../../domain/agent_set.ts";
import type { Emitter, GeneratedFile } from "../runtime.ts";
import { jsonFile, markdownFile, policyFiles, skillFile } from "../shared/generated_files.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { copilotAgentFile, copilotFlags, copilotPlugin } from "./definition.ts";
import { copilotPermissions, copilotSkillAllows, explainCopilotRule } from "./permissions.ts";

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

/** An agent file cannot carry a hook, so an agent that the user picks by hand gets no shell. */
function handPickedAgentFile(agent: AgentDefinition): GeneratedFile {
  const unguarded = agent.rules.filter((rule) => rule.action !== "shell");
  return copilotAgentFile("agents", agent, copilotPermissions(unguarded).aliases);
}

/** Copilot has no commands and injects no output, so this is a skill that has the model gather its own context. */
function commandSkill({ name, description, argumentHint, context, rules, prompt }: CommandDefinition): GeneratedFile {
  const frontmatter = {
    "name": name,
    "description": description,
    "argument-hint": argumentHint ?? undefined,
    "disable-model-invocation": true,
    "allowed-tools": copilotSkillAllows(rules),
  };
  const steps = context.map(({ label, command }) => `- ${label}: \`${command}\``).join("\n");
  const preamble = `## Context\n\nBefore anything else, run these commands and read their output:\n\n${steps}\n\n`;
  return markdownFile(`skills/${name}/SKILL.md`, frontmatter, steps ? preamble + prompt : prompt);
}
