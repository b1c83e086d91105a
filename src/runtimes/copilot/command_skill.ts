// Copilot CLI has no commands, so a command is a skill that only the user can invoke.
import type { CommandDefinition } from "../../domain/agent_set.ts";
import type { Rule } from "../../policy/rule.ts";
import { copilotSkillAllows } from "./permissions.ts";

type Command = Omit<CommandDefinition, "rules"> & { rules: Rule[] | null };

export function commandFrontmatter({ name, description, argumentHint, rules }: Command): Record<string, unknown> {
  return {
    "name": name,
    "description": description,
    "argument-hint": argumentHint ?? undefined,
    "disable-model-invocation": true,
    "allowed-tools": rules ? copilotSkillAllows(rules) : undefined,
  };
}
