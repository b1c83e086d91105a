import type { Rule } from "../policy/rule.ts";
import type { AgentDefinition, CommandDefinition, SkillDefinition } from "./agent_set.ts";

export const SOURCE_KINDS = ["agent", "command", "skill"] as const;
export type SourceKind = typeof SOURCE_KINDS[number];

/** A name that every target accepts. */
export const SOURCE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const NAME_RULE = "up to 64 lower-case letters, digits, hyphens and underscores";

/** What a source in a repository's `.pablo` folder says to one target. Its name gets no prefix. */
export interface ForTarget {
  /** The source, from the repository's top, such as `.pablo/agents/reviewer.md`. */
  source: string;
  /** Null without `permissions`: the program's own settings then decide everything. */
  rules: Rule[] | null;
  /** With the aliases of `compile.yaml` resolved for this target. */
  model: string | null;
  /** The keys of the source's block for this target. They pass through, unless one would widen `rules`. */
  own: Record<string, unknown>;
  /** Where one of those keys was written, as `file:line`. */
  originOfOwn(key: string): string;
  /** The block's `file` key: where to write it instead of the usual place, from the repository's top. */
  file: string | null;
}

/** A file beside a skill's `SKILL.md`. */
export interface Attachment {
  /** From the skill's folder. */
  path: string;
  content: Uint8Array;
  executable: boolean;
}

export type RepositoryAgent = Omit<AgentDefinition, "rules"> & ForTarget;
export type RepositoryCommand = Omit<CommandDefinition, "rules"> & ForTarget;
export type RepositorySkill = SkillDefinition & ForTarget & { attachments: Attachment[] };
