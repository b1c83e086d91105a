import { ACTIONS, type Rule } from "../../policy/rule.ts";
import {
  explainRule,
  firmShellAllows,
  firmShellDenies,
  offers,
  untranslatable,
  withRtkTwin,
} from "../shared/native_rules.ts";
import { TOOLS } from "./tools.ts";

/** Claude Code skips a rule that it cannot parse, with no more than a warning. */
export const UNWRITABLE = /[()\\\p{Cc}]/u;

export interface ClaudePermissions {
  /** Offered to the model. Offering grants nothing: under `dontAsk` a call needs the guard's approval. */
  tools: string[];
  /** These beat every allow, the guard's included. */
  disallowedTools: string[];
}

export function claudePermissions(rules: readonly Rule[]): ClaudePermissions {
  return {
    tools: ACTIONS.filter((action) => offers(rules, action)).flatMap((action) => TOOLS[action]),
    disallowedTools: [...offers(rules, "edit") ? [] : TOOLS.edit, ...bashRules(firmShellDenies(rules))],
  };
}

/** What a slash command runs without asking. It is part of the user's own session, so the rest is put to the user. */
export function claudeCommandAllows(rules: readonly Rule[]): string[] {
  // A wildcard before the end would also swallow another subcommand.
  const isPrefix = ({ resource }: Rule): boolean => !resource.slice(0, -1).includes("*") && !UNWRITABLE.test(resource);
  return bashRules(firmShellAllows(rules, firmShellDenies(rules)).filter(isPrefix));
}

export function explainClaudeRule(rule: Rule, rules: readonly Rule[]): string {
  if (rule.action === "mcp") return "MCP tools not offered, since a launch loads no MCP server";
  return explainRule(rule, rules, {
    tools: TOOLS[rule.action].join(", "),
    closed: "dontAsk with no allow rule",
    nativeDeny: ({ resource }) => `--disallowedTools ${bashRule(resource)}`,
  });
}

export function bashRules(rules: readonly Rule[]): string[] {
  const unwritable = rules.find((rule) => UNWRITABLE.test(rule.resource));
  if (unwritable) {
    throw untranslatable(unwritable, "Claude Code", "a pattern cannot hold a parenthesis, backslash or line break");
  }
  return [...new Set(rules.flatMap((rule) => withRtkTwin(rule.resource)).map(bashRule))];
}

function bashRule(pattern: string): string {
  // A final ":*" would be read as the older prefix syntax, which forgets the colon.
  return `Bash(${pattern.replace(/:\*$/, ":**")})`;
}
