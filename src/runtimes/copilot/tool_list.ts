import type { ForTarget } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { ACTIONS, type Rule, type RuleAction } from "../../policy/rule.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import { wideningError } from "../shared/repository_files.ts";
import { actionsOf, aliasesOf, isMcpEntry, mcpEntries, offersMcp, toolEntries } from "./tools.ts";

function offeredActions(rules: readonly Rule[]): RuleAction[] {
  return ACTIONS.filter((action) => offersOrAsks(rules, action));
}

/** The `tools` that a repository's file gets from its rules. An empty list offers none; only no list offers all. */
export function toolList(rules: readonly Rule[]): string[] {
  const offered = offeredActions(rules);
  return [...aliasesOf(offered), ...mcpEntries(rules, offered)];
}

/** The entries of the list that the file will have: the block's own, if it stays within the rules. */
export function checkedToolList(definition: ForTarget, rules: readonly Rule[]): string[] {
  if (definition.own.tools === undefined) return toolList(rules);
  const entries = toolEntries(definition.own.tools);
  if (entries === null) {
    throw new PabloError(`${definition.originOfOwn("tools")}: "tools" is not a list of tool names`, {
      hint: "Write it as in: tools: [read, search]",
    });
  }
  const offered = offeredActions(rules);
  for (const entry of entries) {
    const denied = actionsOf(entry).find((action) => !offered.includes(action));
    if (denied) throw wideningError(definition, "tools", `"${entry}" offers ${denied}, which they deny`);
    if ((isMcpEntry(entry) || entry === "*") && !offersMcp(rules, entry)) {
      throw wideningError(definition, "tools", `"${entry}" offers MCP tools that they deny`);
    }
  }
  return entries;
}

/** The MCP rules that grant more than the list made from them can state. */
export function unlistedMcpRules(rules: readonly Rule[]): Rule[] {
  const listed = toolList(rules);
  return liveRules(rules, "mcp").filter(({ resource, effect }) => effect !== "deny" && !listed.includes(resource));
}
