import type { Rule } from "../policy/rule.ts";

/** Names are bare for agents (`ci-analyst`; runtimes add `pablo-`) and whole for commands and skills (`pablo-task`). */
interface Definition {
  name: string;
  description: string;
  /** The Markdown body, with every placeholder filled in. */
  prompt: string;
}

export interface AgentDefinition extends Definition {
  /** The budget of model turns; null for none. */
  steps: number | null;
  rules: Rule[];
}

/** A slash command that only the user can invoke. Its prompt may hold `$ARGUMENTS`. */
export interface CommandDefinition extends Definition {
  argumentHint: string | null;
  /** Shell commands whose output is put before the prompt, by the runtime where it can, else by the model. */
  context: { label: string; command: string }[];
  rules: Rule[];
}

export type SkillDefinition = Definition;

/** What the templates compile to, before any runtime's format is chosen. */
export interface AgentSet {
  agents: AgentDefinition[];
  commands: CommandDefinition[];
  skills: SkillDefinition[];
}
