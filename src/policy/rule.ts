export const ACTIONS = [
  "read",
  "grep",
  "glob",
  "webfetch",
  "edit",
  "skill",
  "shell",
  "websearch",
  "subagent",
  "mcp",
] as const;

/** The actions of a program's own tools. */
export const BUILT_IN_ACTIONS = ACTIONS.filter((action) => action !== "mcp");

/** `ask` offers the tool and leaves each call to the program's own prompt. A launch by PABLO has nobody to ask. */
export const EFFECTS = ["allow", "ask", "deny"] as const;

export type RuleAction = typeof ACTIONS[number];
export type Effect = typeof EFFECTS[number];

/** One line of a profile. In a list the last match wins, and what no rule allows is denied. */
export interface Rule {
  action: RuleAction;
  /**
   * A command, path, URL, skill, sub-agent, or MCP tool as `server/tool`.
   * `*` matches anything, and a trailing ` *` also matches no arguments at all.
   */
  resource: string;
  effect: Effect;
  /** Where it was written, as `file:line`, for errors that name a rule. */
  source?: string;
}

export function matchesResource(resource: string, text: string): boolean {
  return matchesWildcards(resource, text) || (resource.endsWith(" *") && matchesWildcards(resource.slice(0, -2), text));
}

/** The rule that decides, if any matches. */
export function decidingRule(rules: readonly Rule[], action: RuleAction, text: string): Rule | undefined {
  return rules.findLast((rule) => rule.action === action && matchesResource(rule.resource, text));
}

export function allowsSomeEdit(rules: readonly Rule[]): boolean {
  return rules.some((rule) => rule.action === "edit" && rule.effect === "allow");
}

export function allowsEditsAtLarge(rules: readonly Rule[]): boolean {
  return decidingRule(rules, "edit", "*")?.effect === "allow";
}

/** The rules with every `ask` replaced by this effect. */
export function withAsksAs(rules: readonly Rule[], effect: "allow" | "deny"): Rule[] {
  return rules.map((rule) => rule.effect === "ask" ? { ...rule, effect } : rule);
}

/** Adds a project's `agents.allow_commands`. They go first, so that the profile's explicit denies still beat them. */
export function withAllowedCommands(rules: readonly Rule[], prefixes: readonly string[]): Rule[] {
  const allowed = prefixes.map((prefix): Rule => ({ action: "shell", resource: `${prefix} *`, effect: "allow" }));
  // A blanket deny only states the default; it is not an explicit deny of any command.
  const start = rules.findLastIndex((rule) => rule.action === "shell" && rule.resource === "*") + 1;
  return rules.toSpliced(start, 0, ...allowed);
}

/** Searches left to right rather than with a regular expression, which could backtrack without bound. */
function matchesWildcards(pattern: string, text: string): boolean {
  let position = pattern.indexOf("*");
  if (position < 0) return pattern === text;
  // Most of an agent's hundreds of rules fail here, before the cost of splitting.
  if (!text.startsWith(pattern.slice(0, position))) return false;
  const rest = pattern.slice(position + 1).split("*");
  const last = rest.pop() ?? "";
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
