import { type Action, ACTIONS, type Rule } from "../../policy/rule.ts";
import {
  explainRule,
  firmShellAllows,
  firmShellDenies,
  offers,
  untranslatable,
  withRtkTwin,
} from "../shared/native_rules.ts";

/** Each action's name in an agent file, and its tools across the model families. */
const TOOLS: Record<Action, { alias: string; tools: string[] }> = {
  read: { alias: "read", tools: ["view"] },
  grep: { alias: "search", tools: ["grep"] },
  glob: { alias: "search", tools: ["glob"] },
  webfetch: { alias: "web", tools: ["web_fetch"] },
  edit: { alias: "edit", tools: ["edit", "create", "apply_patch"] },
  skill: { alias: "skill", tools: ["skill"] },
  // A slow command moves to the background, where only the other three reach it.
  shell: { alias: "execute", tools: ["bash", "read_bash", "stop_bash", "list_bash"] },
  websearch: { alias: "web_search", tools: ["web_search"] },
  subagent: { alias: "agent", tools: ["task"] },
  mcp: { alias: "", tools: [] },
};

export interface CopilotPermissions {
  /** For the `tools` of an agent file. */
  aliases: string[];
  availableTools: string[];
  /** The guard's approval lifts these for one call; nothing else does. */
  denyTools: string[];
}

export function copilotPermissions(rules: readonly Rule[]): CopilotPermissions {
  const offered = ACTIONS.filter((action) => offers(rules, action));
  // The alias for searching would offer both tools.
  const searches = offered.includes("grep") && offered.includes("glob");
  const aliasOf = (action: Action): string =>
    TOOLS[action].alias === "search" && !searches ? action : TOOLS[action].alias;
  const prefixes = firmShellDenies(rules).map(commandPrefix).flatMap(withRtkTwin);
  return {
    aliases: [...new Set(offered.map(aliasOf))],
    availableTools: offered.flatMap((action) => TOOLS[action].tools),
    denyTools: ["shell", "write", ...new Set(prefixes.flatMap((prefix) => [`shell(${prefix})`, `shell(${prefix}:*)`]))],
  };
}

/**
 * What a skill runs without asking. Copilot grants a whole git subcommand or a whole program, nothing finer, so only
 * rules of that shape with no exception carry over. The rest is put to the user.
 */
export function copilotSkillAllows(rules: readonly Rule[]): string[] {
  const prefixes = firmShellAllows(rules, []).flatMap(({ resource }) =>
    /^((?:git )?\w[\w-]*) \*$/.exec(resource)?.[1] ?? []
  );
  return [...new Set(prefixes)].map((prefix) => `shell(${prefix}:*)`);
}

export function explainCopilotRule(rule: Rule, rules: readonly Rule[]): string {
  return explainRule(rule, rules, {
    tools: TOOLS[rule.action].tools.join(", "),
    closed: `--deny-tool ${rule.action === "edit" ? "write" : "shell"}`,
    nativeDeny: (deny) => `--deny-tool shell(${commandPrefix(deny)}:*)`,
  });
}

/** Copilot matches the first words of a command, and takes a wildcard as an ordinary character. */
function commandPrefix(rule: Rule): string {
  const prefix = rule.resource.replace(/^[* ]+|[* ]+$/g, "");
  if (prefix === "" || prefix.includes("*")) {
    throw untranslatable(
      rule,
      "Copilot CLI",
      "it matches only the start of a command, so * cannot stand in the middle",
    );
  }
  if (/[(),\p{Cc}]/u.test(prefix)) {
    throw untranslatable(rule, "Copilot CLI", "a pattern cannot hold a parenthesis, comma or line break");
  }
  return prefix;
}
