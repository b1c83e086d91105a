import { type Action, type Rule } from "../../policy/rule.ts";
import {
  explainRule,
  firmShellDenies,
  liveRules,
  offers,
  untranslatable,
  withRtkTwin,
} from "../shared/native_rules.ts";

/** `ask` is refused when nobody is there to answer. The guard plugin turns it into `allow`; it cannot lift a `deny`. */
type NativeEffect = "allow" | "ask" | "deny";

/** The `permission:` map, which both generations enforce. The last matching key wins, so order matters. */
export type OpenCodePermission = Record<string, NativeEffect | Record<string, NativeEffect>>;

const SPELT_OUT: readonly Action[] = ["read", "grep", "glob", "webfetch", "edit", "skill", "shell"];

export function openCodePermission(rules: readonly Rule[]): OpenCodePermission {
  return {
    "*": "deny",
    // These are spelt out, so that no key of an installed agent of the same name survives a merge.
    ...Object.fromEntries(SPELT_OUT.map((action) => [keyOf(action), settingOf(action, rules)])),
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

function keyOf(action: Action): string {
  return action === "shell" ? "bash" : action;
}

function settingOf(action: Action, rules: readonly Rule[]): OpenCodePermission[string] {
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
  if (!/[?\\]/.test(rule.resource)) return rule.resource;
  throw untranslatable(rule, "OpenCode", "it reads ? as any character and \\ as /, so the pattern would deny more");
}
