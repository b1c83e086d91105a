import { type Rule, type RuleAction } from "../../policy/rule.ts";
import {
  explainRule,
  firmShellDenies,
  liveRules,
  offers,
  untranslatable,
  withRtkTwin,
} from "../shared/native_rules.ts";
import { keyOf, mcpSettings, MISREAD, type OpenCodePermission, type PermissionSetting } from "./permission_keys.ts";

const SPELT_OUT: readonly RuleAction[] = ["read", "grep", "glob", "webfetch", "edit", "skill", "shell"];
const UNUSUAL: readonly RuleAction[] = ["websearch", "subagent"];

/** For PABLO's own agents. The guard's plugin turns each `ask` into `allow`; it cannot lift a `deny`. */
export function openCodePermission(rules: readonly Rule[]): OpenCodePermission {
  return {
    "*": "deny",
    // Nobody is there to ask.
    ...mcpSettings(rules.map((rule) => rule.effect === "ask" ? { ...rule, effect: "deny" } : rule)),
    // These are spelt out, so that no key of an installed agent of the same name survives a merge.
    ...Object.fromEntries(SPELT_OUT.map((action) => [keyOf(action), settingOf(action, rules)])),
    ...Object.fromEntries(UNUSUAL.filter((action) => offers(rules, action)).map((action) => [keyOf(action), "ask"])),
    // The guard knows which folders outside the worktree may be read.
    "external_directory": "ask",
  };
}

export function explainOpenCodeRule(rule: Rule, rules: readonly Rule[]): string {
  return explainRule(rule, rules, {
    tools: keyOf(rule.action),
    closed: `${keyOf(rule.action)}: ask, which only the guard's plugin lifts`,
    nativeDeny: ({ resource }) => `bash "${resource}": deny`,
  });
}

function settingOf(action: RuleAction, rules: readonly Rule[]): PermissionSetting {
  if (!offers(rules, action)) return "deny";
  if (action === "shell") {
    // No command is allowed natively: a pattern sees neither redirections nor options.
    const denied = firmShellDenies(rules).map(patternOf).flatMap(withRtkTwin);
    return { "*": "ask", ...Object.fromEntries(denied.map((pattern) => [pattern, "deny"])) };
  }
  const live = liveRules(rules, action);
  const isUnlimited = live[0]?.resource === "*" && live.every((rule) => rule.effect === "allow");
  if (action === "edit" || !isUnlimited) return "ask";
  return action === "read" ? { "*": "allow", "*.env": "ask", "*.env.*": "ask" } : "allow";
}

function patternOf(rule: Rule): string {
  if (!MISREAD.test(rule.resource)) return rule.resource;
  throw untranslatable(rule, "OpenCode", "it reads ? as any character and \\ as /, so the pattern would deny more");
}
