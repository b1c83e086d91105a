import type { SourceKind } from "../../domain/repository_set.ts";

/** An agent in one of these is always a primary one. */
export const MODE_FOLDERS = [".opencode/modes", ".opencode/mode"];

/** Where both generations look in a repository, the usual place first. */
export const FOLDERS = {
  agent: [".opencode/agents", ".opencode/agent", ...MODE_FOLDERS],
  command: [".opencode/commands", ".opencode/command"],
  skill: [".opencode/skills", ".opencode/skill"],
} as const satisfies Record<SourceKind, readonly string[]>;
