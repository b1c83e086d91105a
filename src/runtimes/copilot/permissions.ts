import { ACTIONS, type Rule, type RuleAction } from "../../policy/rule.ts";
import {
  explainRule,
  firmShellAllows,
  firmShellDenies,
  offers,
  untranslatable,
  withRtkTwin,
} from "../shared/native_rules.ts";
import { aliasesOf, mcpEntries, TOOLS } from "./tools.ts";

export interface CopilotPermissions {
  /** For the `tools` of an agent file. */
  aliases: string[];
  availableTools: string[];
  /** The guard's approval lifts these for one call; nothing else does. */
  denyTools: string[];
}

export function copilotPermissions(rules: readonly Rule[]): CopilotPermissions {
  const offered = ACTIONS.filter((action) => offers(rules, action));
  const mcp = mcpEntries(rules, offered, ["allow"]);
  const prefixes = firmShellDenies(rules).map(commandPrefix).flatMap(withRtkTwin);
  return {
    // `web` also names the search, which the guard refuses unless a rule allows it.
    aliases: [...aliasesOf(offered).map((alias) => alias === "web_fetch" ? "web" : alias), ...mcp],
    availableTools: [...offered.flatMap((action) => action === "mcp" ? [] : TOOLS[action].tools), ...mcp],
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
    tools: toolsOf(rule.action),
    closed: `--deny-tool ${rule.action === "edit" ? "write" : "shell"}`,
    nativeDeny: (deny) => `--deny-tool shell(${commandPrefix(deny)}:*)`,
  });
}

export function toolsOf(action: RuleAction): string {
  return action === "mcp" ? "MCP tools" : TOOLS[action].tools.join(", ");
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
