import { ACTIONS, type RuleAction } from "../../policy/rule.ts";

/** What an agent is given for each action. MCP tools are named after their servers. */
export const TOOLS: Record<RuleAction, string[]> = {
  read: ["Read"],
  grep: ["Grep"],
  glob: ["Glob"],
  webfetch: ["WebFetch"],
  edit: ["Edit", "Write", "NotebookEdit"],
  skill: ["Skill"],
  shell: ["Bash"],
  websearch: ["WebSearch"],
  subagent: ["Agent"],
  mcp: [],
};

/** Never given, but they do the same, so a deny list must name them too. */
const SIDE_DOORS: Partial<Record<RuleAction, string[]>> = {
  shell: ["Monitor", "PowerShell"],
  subagent: ["Workflow"],
  mcp: ["mcp__*"],
};

const OLDER_NAMES = new Map([["Task", "Agent"], ["MultiEdit", "Edit"], ["LS", "Glob"], ["NotebookRead", "Read"]]);

/** One entry of a tool list, such as `Read` or `Bash(git diff:*)`. */
export interface ToolEntry {
  text: string;
  /** Today's name of the tool. */
  tool: string;
  /** Undefined for a tool that PABLO does not know. */
  action: RuleAction | undefined;
  /** What stands in the parentheses; null for the whole tool. */
  scope: string | null;
}

export function everyToolOf(action: RuleAction): string[] {
  return [...TOOLS[action], ...SIDE_DOORS[action] ?? []];
}

/** A list, or text split at the commas and spaces outside parentheses. A key with no value lists nothing. */
export function toolEntries(value: unknown): ToolEntry[] {
  return [value].flat().filter((item) => typeof item === "string")
    .flatMap((item) => item.match(/(?:\([^)]*\)?|[^\s,(])+/g) ?? [])
    .map((text) => {
      const [, name = "", scope = "*"] = /^([^(]*)(?:\((.*?)\)?)?$/s.exec(text) ?? [];
      const tool = OLDER_NAMES.get(name) ?? name;
      const action = tool.startsWith("mcp__") ? "mcp" : ACTIONS.find((one) => everyToolOf(one).includes(tool));
      return { text, tool, action, scope: ["", "*"].includes(scope.trim()) ? null : scope.trim() };
    });
}

export function isToolList(value: unknown): boolean {
  return [value ?? []].flat().every((item) => typeof item === "string");
}

/** `mcp__docs__search` is `docs/search`, `mcp__docs` is `docs/*`, and `mcp__*` is `*`. */
export function mcpResource(tool: string): string {
  const [, server = "", ...name] = tool.split("__");
  return server === "*" && name.length === 0 ? "*" : `${server}/${name.join("__") || "*"}`;
}

/** The inverse, or null where a wildcard stands for part of a name, which Claude Code cannot say. */
export function mcpTool(resource: string): string | null {
  if (resource === "*" || resource === "*/*") return "mcp__*";
  const [, server, name] = /^([^*/]+)\/(\*|[^*]+)$/.exec(resource) ?? [];
  if (!server || !name) return null;
  return ["mcp", server, ...name === "*" ? [] : [name]].join("__").replace(/[^\w-]/g, "_");
}

/** The rule resources for what an entry names. A denied path or domain is read broadly, an offered one narrowly. */
export function resourcesOf({ tool, action, scope }: ToolEntry, isDenied = false): string[] {
  if (action === "mcp") return [mcpResource(tool)];
  if (scope === null) return ["*"];
  if (action === "subagent") return scope.split(",").map((name) => name.trim()).filter(Boolean);
  if (action === "shell" || action === "skill") return [scope.replace(/\s*:\*$/, " *").replace(/\s+/g, " ")];
  if (action === "websearch") return [scope];
  if (action === "webfetch") {
    const domain = scope.replace(/^domain:/, "");
    return isDenied ? [`*${domain}*`] : domain === scope ? [scope] : [`https://${domain}`, `https://${domain}/*`];
  }
  const path = scope.replace(/^\.?\//, "").replace(/\*\*(\/\*?)?/g, "*");
  return [isDenied ? `*${path.replace(/^~\//, "")}*`.replace(/\*+/g, "*") : path];
}
