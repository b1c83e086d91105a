import { ACTIONS, BUILT_IN_ACTIONS, matchesResource, type Rule, type RuleAction } from "../../policy/rule.ts";
import { liveRules, overlap } from "../shared/native_rules.ts";

interface ActionTools {
  /** What PABLO writes in an agent file to offer this action alone. */
  alias: string;
  /** What the model calls, across the model families. */
  tools: string[];
  /** Other names in an agent file: VS Code's, old and new, and Claude Code's. */
  spellings: string[];
}

export const TOOLS: Record<Exclude<RuleAction, "mcp">, ActionTools> = {
  read: { alias: "read", tools: ["view"], spellings: ["readFile", "NotebookRead", "codebase"] },
  grep: { alias: "grep", tools: ["grep"], spellings: ["rg", "search", "textSearch", "codebase"] },
  glob: { alias: "glob", tools: ["glob"], spellings: ["search", "fileSearch", "codebase"] },
  webfetch: { alias: "web_fetch", tools: ["web_fetch"], spellings: ["web", "fetch", "WebFetch"] },
  edit: {
    alias: "edit",
    tools: ["edit", "create", "apply_patch"],
    spellings: [
      ...["editFiles", "createFile", "createDirectory"],
      ...["Write", "MultiEdit", "NotebookEdit", "str_replace", "str_replace_editor"],
    ],
  },
  skill: { alias: "skill", tools: ["skill"], spellings: [] },
  shell: {
    alias: "execute",
    // A slow command moves to the background, where only the other three reach it.
    tools: ["bash", "read_bash", "stop_bash", "list_bash"],
    spellings: ["shell", "powershell", "runCommands", "runInTerminal"],
  },
  websearch: { alias: "web_search", tools: ["web_search"], spellings: ["web", "WebSearch"] },
  subagent: {
    alias: "agent",
    tools: ["task", "read_agent", "list_agents", "write_agent"],
    spellings: ["custom-agent", "runSubagent"],
  },
};

/** These start nothing, so to list one grants nothing. */
export const FOLLOW_UP_TOOLS = ["read_bash", "stop_bash", "list_bash", "read_agent", "list_agents", "write_agent"];

/** VS Code's groups of tools. Any other word before a slash is an extension or an MCP server. */
const TOOL_SETS = [
  ...["agent", "browser", "edit", "execute", "read", "search", "todo", "vscode", "web"],
  ...["new", "runcommands", "runnotebooks", "runtasks"],
];

/** The entries of a `tools` key, which is a list or a comma string. Null for anything else. */
export function toolEntries(tools: unknown): string[] | null {
  const entries: unknown = typeof tools === "string" ? tools.split(",") : tools;
  if (!Array.isArray(entries) || !entries.every((entry) => typeof entry === "string")) return null;
  return entries.map((entry) => entry.trim()).filter(Boolean);
}

/** Copilot CLI goes by the part after the last slash, in any case: even `some-server/bash` offers its own shell. */
export function actionsOf(entry: string): RuleAction[] {
  if (entry === "*") return [...ACTIONS];
  const name = entry.slice(entry.lastIndexOf("/") + 1).toLowerCase();
  if (FOLLOW_UP_TOOLS.includes(name)) return [];
  return BUILT_IN_ACTIONS.filter((action) => {
    const { alias, tools, spellings } = TOOLS[action];
    return [alias, ...tools, ...spellings].some((known) => known.toLowerCase() === name);
  });
}

/** `server/tool` or `server/*`, as against `edit/editFiles` or an extension's `publisher.name/tool`. */
export function isMcpEntry(entry: string): boolean {
  const [, owner, tool] = /^([^*]+)\/([^/*]+|\*)$/.exec(entry) ?? [];
  if (owner === undefined || TOOL_SETS.includes(owner.toLowerCase())) return false;
  return tool === "*" || !/^[\w-]+\.[\w-]+$/.test(owner);
}

/** Whether the rules offer every MCP tool that `entry` names. With `effects`, by one of those. */
export function offersMcp(rules: readonly Rule[], entry: string, effects = ["allow", "ask"]): boolean {
  const live = liveRules(rules, "mcp");
  const covering = live.findLastIndex(({ resource }) => matchesResource(resource, entry));
  const later = live.slice(covering + 1).filter(({ resource }) => overlap(resource, entry));
  return covering >= 0 &&
    [...live.slice(covering, covering + 1), ...later].every(({ effect }) => effects.includes(effect));
}

/** The MCP rules that a tool list can state. It knows no exceptions, and no wildcard but a whole server's. */
export function mcpEntries(rules: readonly Rule[], offered: readonly RuleAction[], effects?: string[]): string[] {
  const entries = liveRules(rules, "mcp").map(({ resource }) => resource).filter((entry) =>
    /^[^*,]+\/([^/*,]+|\*)$/.test(entry) && offersMcp(rules, entry, effects) &&
    actionsOf(entry).every((action) => offered.includes(action))
  );
  return [...new Set(entries)];
}

/** The names of these actions in an agent file. `search` stands for both ways of searching. */
export function aliasesOf(offered: readonly RuleAction[]): string[] {
  const searches = offered.includes("grep") && offered.includes("glob");
  const aliases = BUILT_IN_ACTIONS.filter((action) => offered.includes(action))
    .map((action) => searches && (action === "grep" || action === "glob") ? "search" : TOOLS[action].alias);
  return [...new Set(aliases)];
}
