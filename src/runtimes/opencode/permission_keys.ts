import { type Effect, matchesResource, type Rule, type RuleAction } from "../../policy/rule.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";

export type PermissionSetting = Effect | Record<string, Effect>;

/** The `permission:` map, which both generations enforce. The last matching key wins, so order matters. */
export type OpenCodePermission = Record<string, PermissionSetting>;

/** An action's key in the map. Generation 2 reads these too, though its own names are those of the actions. */
export function keyOf(action: RuleAction): string {
  return action === "shell" ? "bash" : action === "subagent" ? "task" : action;
}

/** Generation 2 reads all of these as `edit`. Generation 1 does so only under `tools`. */
export const EDIT_ALIASES = ["write", "patch", "apply_patch"];

/** Keys that look like those of MCP tools, and are not. */
export const BUILT_IN_KEYS = ["external_directory", "doom_loop", "plan_enter", "plan_exit", "apply_patch"];

/** In a pattern, OpenCode reads `?` as any character and `\` as `/`. */
export const MISREAD = /[?\\]/;

/** In order. A repeated key moves to the end, where it wins as its rule does. */
export function orderedMap(pairs: readonly (readonly [string, Effect])[]): Record<string, Effect> {
  return Object.fromEntries(pairs.filter(([key], index) => pairs.findLastIndex(([other]) => other === key) === index));
}

/** OpenCode calls an MCP tool `server_tool`, with `_` for any unusual character. */
export function mcpSettings(rules: readonly Rule[]): Record<string, Effect> {
  if (!offersOrAsks(rules, "mcp")) return {};
  const pairs = liveRules(rules, "mcp").map(({ resource, effect }) => {
    const tool = resource.includes("/") ? resource : `${resource}/*`;
    return [tool.replace(/[^\w*-]/g, "_"), effect] as const;
  });
  const caught = BUILT_IN_KEYS.filter((key) => pairs.some(([pattern]) => matchesResource(pattern, key)))
    .filter((key) => key !== "external_directory" && key !== "apply_patch");
  return orderedMap([...pairs, ...caught.map((key) => [key, "deny"] as const)]);
}
