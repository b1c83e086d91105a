// A repository's rules as a `permission` map, for an agent that a person picks and can be asked by.
import { BUILT_IN_ACTIONS, type Effect, type Rule, type RuleAction } from "../../policy/rule.ts";
import { asks, firmShellDenies, liveRules, offers, offersOrAsks, withRtkTwin } from "../shared/native_rules.ts";
import { needsGuard, patternedActions } from "../shared/repository_files.ts";
import {
  keyOf,
  mcpSettings,
  MISREAD,
  type OpenCodePermission,
  orderedMap,
  type PermissionSetting,
} from "./permission_keys.ts";

/** OpenCode's own care for these files, which a plain `read: allow` would cancel. */
const ENV_FILES = { "*.env": "ask", "*.env.*": "ask" } as const;

/** The actions for which OpenCode matches the same text as a rule does. */
const MATCHED_ALIKE: readonly RuleAction[] = ["read", "edit", "skill", "subagent"];

/** What a guarded agent can do with no verdict: look, where no pattern limits that. */
export function freeActions(rules: readonly Rule[]): RuleAction[] {
  const patterned = patternedActions(rules);
  return patterned.includes("read")
    ? []
    : (["read", "grep", "glob"] as const).filter((one) => !patterned.includes(one));
}

/** Every key is spelt out, since a missing one means allow. What needs a verdict says `ask`, which the plugin lifts. */
export function repositoryPermission(rules: readonly Rule[]): OpenCodePermission {
  const direct = needsGuard(rules) ? freeActions(rules) : BUILT_IN_ACTIONS;
  const settingOf = (action: RuleAction): PermissionSetting => {
    if (!offersOrAsks(rules, action)) return "deny";
    if (direct.includes(action)) return wholeTool(action, liveRules(rules, action)[0]?.effect ?? "deny");
    return action === "shell" ? { "*": "ask", ...shellDenies(rules) } : "ask";
  };
  return {
    "*": "deny",
    ...mcpSettings(rules),
    ...Object.fromEntries(BUILT_IN_ACTIONS.map((action) => [keyOf(action), settingOf(action)])),
    "external_directory": "ask",
  };
}

/** OpenCode 1 takes no verdict on a single prompt, so the plugin swaps these in when it loads. */
export function liftedPermission(rules: readonly Rule[]): OpenCodePermission {
  const lifted = BUILT_IN_ACTIONS.filter((action) => isLiftable(rules, action));
  return Object.fromEntries(lifted.map((action): [string, PermissionSetting] => {
    if (action === "shell") return ["bash", { "*": "allow", ...shellDenies(rules) }];
    if (!asks(rules, action)) return [keyOf(action), wholeTool(action, "allow")];
    return [keyOf(action), { ...patternMap(rules, action), ...action === "read" ? ENV_FILES : {} }];
  }));
}

/** The actions for which OpenCode 1 prompts even where a rule allows the call. */
export function alwaysPrompted(rules: readonly Rule[]): RuleAction[] {
  return BUILT_IN_ACTIONS.filter((action) => offers(rules, action) && !isLiftable(rules, action));
}

/** The rules of one action as OpenCode's own patterns, less any allow that it would read as wider. */
export function patternMap(rules: readonly Rule[], action: RuleAction): Record<string, Effect> {
  const live = liveRules(rules, action).filter(({ resource, effect }) => effect !== "allow" || !MISREAD.test(resource));
  return orderedMap([["*", "deny"], ...live.map(({ resource, effect }) => [resource, effect] as const)]);
}

function isLiftable(rules: readonly Rule[], action: RuleAction): boolean {
  if (!offers(rules, action)) return false;
  if (action === "shell" || !asks(rules, action)) return true;
  // JavaScript moves a key of digits to the front, and OpenCode matches no path in full.
  return MATCHED_ALIKE.includes(action) &&
    liveRules(rules, action).every(({ resource }) => !MISREAD.test(resource) && !/^([/~]|\d+$)/.test(resource));
}

function wholeTool(action: RuleAction, effect: Effect): PermissionSetting {
  return action === "read" && effect === "allow" ? { "*": "allow", ...ENV_FILES, "*.env.example": "allow" } : effect;
}

/** A pattern that OpenCode would misread is left to the guard. */
function shellDenies(rules: readonly Rule[]): Record<string, Effect> {
  const patterns = firmShellDenies(rules).map(({ resource }) => resource).filter((one) => !MISREAD.test(one));
  return Object.fromEntries(patterns.flatMap(withRtkTwin).map((pattern) => [pattern, "deny"]));
}
