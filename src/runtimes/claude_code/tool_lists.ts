import type { ForTarget } from "../../domain/repository_set.ts";
import { ACTIONS, decidingRule, matchesResource, type Rule } from "../../policy/rule.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import { wideningError } from "../shared/repository_files.ts";
import { everyToolOf, isToolList, mcpResource, mcpTool, toolEntries, type ToolEntry, TOOLS } from "./tools.ts";

/** Frontmatter keys that hold a definition to its rules, and what there is to say about them. */
export interface LimitFields {
  fields: Record<string, unknown>;
  isNarrowed: boolean;
  /** Whether a command or skill may do more than its rules grant. */
  hasGap?: boolean;
  notes: string[];
}

/** An agent's `tools` and `disallowedTools`. Claude Code heeds both in every folder, trusted or not. */
export function agentToolLists(agent: ForTarget, rules: readonly Rule[]): LimitFields {
  const { own } = agent;
  // Plan mode stops nothing that the user has allowed, so the tools that write are taken away too.
  const subtracts = "disallowedTools" in own || own.permissionMode === "plan";
  const inherits = "tools" in own
    ? ownEntries(agent, "tools").some(({ tool }) => tool === "*")
    : subtracts && mcpExceptions(rules, "*") !== null;
  const { tools, notes } = "tools" in own || inherits ? { tools: own.tools, notes: [] as string[] } : toolsFor(rules);
  const denied = inherits ? deniedTools(rules) : toolEntries(tools).flatMap((entry) => {
    const exceptions = exceptionsTo(entry, rules);
    if (exceptions === null && !subtracts) throw wideningError(agent, "tools", `they deny ${entry.text}`);
    return exceptions ?? [entry.tool];
  });
  if (inherits && !subtracts && denied.length > 0) throw wideningError(agent, "tools", `they deny ${denied[0]}`);
  if (own.memory && !offersOrAsks(rules, "edit")) {
    denied.push(...TOOLS.edit);
    notes.push('"memory" would bring Write and Edit, which are taken away again: it cannot save memories.');
  }
  const isNarrowed = notes.length > 0;
  if (inherits || denied.length > 0) notes.push(COPILOT_IGNORES_DENY_LIST);
  return { fields: { tools, disallowedTools: extendedList(agent, "disallowedTools", denied) }, isNarrowed, notes };
}

const COPILOT_IGNORES_DENY_LIST =
  'Copilot loads this file too and ignores "disallowedTools": keep copilot among the targets, whose own file wins.';

/** The usual spelling of the list. Without the key an agent would get every tool, so none is an empty list. */
export function toolsFor(rules: readonly Rule[]): { tools: string | []; notes: string[] } {
  const tools = ACTIONS.filter((action) => offersOrAsks(rules, action)).flatMap((action) => TOOLS[action]);
  const notes: string[] = [];
  for (const { resource, effect } of liveRules(rules, "mcp")) {
    if (effect === "deny" || decidingRule(rules, "mcp", resource)?.effect === "deny") continue;
    const tool = mcpTool(resource);
    // Claude Code respells a name with a dot or a second slash, and that may be a tool which the rules do not grant.
    if (tool && tool !== "mcp__*" && mcpExceptions(rules, mcpResource(tool))) tools.push(tool);
    else {notes.push(
        `The MCP tools "${resource}" are left out: Claude Code lists whole servers or single tools, by plain names.`,
      );}
  }
  return { tools: [...new Set(tools)].join(", ") || [], notes };
}

/** What a deny list must name where there is no list of tools. */
export function deniedTools(rules: readonly Rule[]): string[] {
  return ACTIONS.flatMap((action) =>
    (action === "mcp" ? mcpExceptions(rules, "*") : offersOrAsks(rules, action) ? [] : null) ?? everyToolOf(action)
  );
}

/** The block's own list as it was written, unless it lacks some of these. */
export function extendedList(definition: ForTarget, key: string, needed: readonly string[]): unknown {
  const listed = ownEntries(definition, key).map(({ text }) => text);
  const missing = [...new Set(needed)].filter((tool) => !listed.includes(tool));
  if (missing.length === 0) return definition.own[key];
  return typeof definition.own[key] === "string" ? [...listed, ...missing].join(", ") : [...listed, ...missing];
}

export function ownEntries(definition: ForTarget, key: string): ToolEntry[] {
  if (isToolList(definition.own[key])) return toolEntries(definition.own[key]);
  throw wideningError(definition, key, "it is neither text nor a list of tools");
}

/** What must be denied for the entry to stay within the rules; null if it cannot. The guard sees to patterns. */
function exceptionsTo({ action, tool }: ToolEntry, rules: readonly Rule[]): string[] | null {
  if (action === "mcp") return mcpExceptions(rules, mcpResource(tool));
  return action === undefined || offersOrAsks(rules, action) ? [] : null;
}

export function mcpExceptions(rules: readonly Rule[], resource: string): string[] | null {
  const live = liveRules(rules, "mcp");
  const base = decidingRule(live, "mcp", resource);
  if (!base || base.effect === "deny") return null;
  if (!resource.includes("*")) return [];
  const [server = ""] = resource.split("/");
  const mayOverlap = (other: string): boolean =>
    server.includes("*") || matchesResource(other.replace(/\/.*/s, "").replace(/\*.*/s, "*"), server);
  const exceptions = live.slice(live.indexOf(base) + 1)
    .filter((rule) => rule.effect === "deny" && mayOverlap(rule.resource))
    .map((rule) => mcpTool(rule.resource));
  return exceptions.every((tool) => tool !== null) ? exceptions : null;
}
