import { stringify } from "smol-toml";
import type { AgentDefinition, CommandDefinition } from "../../domain/agent_set.ts";
import type { Rule } from "../../policy/rule.ts";
import type { Emitter, GeneratedFile } from "../runtime.ts";
import { markdownFile, NOTICE, policyFiles, skillFile, withRequestedContext } from "../shared/generated_files.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { liveRules } from "../shared/native_rules.ts";
import { confinement, ESCALATION_NOTICE, instructionsOf } from "./definition.ts";

export const emitter: Emitter = {
  emit: ({ agents, commands, skills }) => [
    ...agents.map(profileFile),
    ...commands.flatMap(commandSkill),
    ...skills.map((skill) => skillFile("skills", skill)),
    ...policyFiles({ agents, commands: [] }),
  ],
  explain,
};

/**
 * For `codex --profile`, since Codex's own agents take the sandbox of the session that starts them. It has no hooks:
 * their trust is recorded under the file's path, which differs on each machine.
 */
function profileFile(agent: AgentDefinition): GeneratedFile {
  const settings = { developer_instructions: instructionsOf(agent), ...confinement(agent) };
  return {
    path: `profiles/${runtimeAgentName(agent.name)}.config.toml`,
    content: `${NOTICE}\n${stringify(settings).trimEnd()}\n`,
  };
}

/** Codex has no commands. The nearest thing is a skill that only the user can invoke, as `$name`. */
function commandSkill(command: CommandDefinition): GeneratedFile[] {
  const { name, description } = command;
  const prompt = withRequestedContext(command).replaceAll("$ARGUMENTS", () => `what follows $${name} in the message`);
  return [
    markdownFile(`commands/${name}/SKILL.md`, { name, description }, `${ESCALATION_NOTICE}\n\n${prompt}`),
    {
      path: `commands/${name}/agents/openai.yaml`,
      content: `${NOTICE}\npolicy:\n  allow_implicit_invocation: false\n`,
    },
  ];
}

function explain(rule: Rule, rules: readonly Rule[]): string {
  const { action, effect } = rule;
  if (!liveRules(rules, action).includes(rule)) return "overridden by a later rule";
  if (action === "read") return "guard, on the files that a command names";
  if (action === "grep" || action === "glob") return "no such tool; the rules for the shell decide";
  if (action !== "shell" && action !== "edit") return "not offered";
  if (effect === "ask") return "guard; refused, since a launch has nobody to ask";
  return effect === "allow"
    ? "the guard approves each call, and each exit from the sandbox"
    : "guard; read-only sandbox";
}
