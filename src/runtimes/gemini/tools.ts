// An agent's `tools` list is the only limit that holds: a hook is not told which agent calls, and a project's policy
// file is dropped whenever the user passes `--policy`. So a tool is offered whole or not at all.
import { abridged } from "../../platform/wording.ts";
import { ACTIONS, decidingRule, type Rule, type RuleAction } from "../../policy/rule.ts";
import { liveRules, offersOrAsks, overlap } from "../shared/native_rules.ts";

const TOOLS: Record<RuleAction, readonly string[]> = {
  read: ["read_file"],
  grep: ["grep_search"],
  glob: ["glob", "list_directory"],
  webfetch: ["web_fetch"],
  edit: ["write_file", "replace"],
  skill: ["activate_skill"],
  shell: ["run_shell_command"],
  websearch: ["google_web_search"],
  // Gemini CLI takes `invoke_agent` away from every agent.
  subagent: [],
  mcp: [],
};

/** Names that only a source's own block can list. */
const OTHER_SPELLINGS: Partial<Record<RuleAction, RegExp>> = {
  read: /^read_many_files$/,
  grep: /^search_file_content$/,
  // Plan mode writes a plan file, and leaving it sets the session's approval mode.
  edit: /^(enter|exit)_plan_mode$/,
  shell: /^discovered_tool_/,
  subagent: /^invoke_agent$/,
};
const MCP_RESOURCE_TOOL = /^(read_mcp_resource|list_mcp_resources)$/;
const BOOKKEEPING_TOOL =
  /^(write_todos|ask_user|get_internal_docs|update_topic|complete_task|tracker_((create|update|get)_task|list_tasks|add_dependency|visualize))$/;

/** A server's name ends at the first underscore, so `mcp_my_server_*` is invalid. */
const MCP_TOOL = /^mcp_(?:\*|([a-z0-9.:-]+)_(\*|(?!_+$)[\w.:-]+))$/i;
/** Gemini CLI shortens a longer name, after which two tools may share it. */
const LONGEST_TOOL_NAME = 63;

const NEVER_PROMPTED: readonly RuleAction[] = ["read", "grep", "glob", "websearch"];

/** An empty list offers nothing, whereas a missing one offers everything. */
export function toolList(rules: readonly Rule[]): string[] {
  const builtIn = ACTIONS.filter((action) => isWhole(rules, action)).flatMap((action) => TOOLS[action]);
  return [...new Set([...builtIn, ...mcpGrants(rules).flatMap((rule) => mcpEntry(rule, rules) ?? [])])];
}

/** What the rules grant and the list cannot, one sentence for each action. */
export function droppedGrants(rules: readonly Rule[]): string[] {
  const named = (dropped: Rule[]): string => abridged(dropped.map(({ resource }) => `"${resource}"`), 3);
  return ACTIONS.filter((action) => offersOrAsks(rules, action)).flatMap((action) => {
    if (action === "subagent") return "no subagent: an agent of Gemini CLI cannot start another";
    if (action === "mcp") {
      const dropped = mcpGrants(rules).filter((rule) => mcpEntry(rule, rules) === null);
      return dropped.length > 0
        ? `no MCP tools for ${named(dropped)}: Gemini CLI's tool list cannot name just those`
        : [];
    }
    if (isWhole(rules, action)) return [];
    if (readsClosedFiles(rules, action)) return `no ${action}, since it could show a file that a read rule denies`;
    const granted = liveRules(rules, action).filter(({ effect }) => effect !== "deny");
    return `no ${action}, since Gemini CLI cannot hold an agent to patterns; dropped ${named(granted)}`;
  });
}

/** The offered actions for which `ask` brings no question. */
export function unprompted(rules: readonly Rule[]): RuleAction[] {
  return NEVER_PROMPTED.filter((action) => isWhole(rules, action) && liveRules(rules, action)[0]?.effect === "ask");
}

/** One name that Gemini CLI does not know makes it drop the whole agent. */
export function isToolName(tool: string): boolean {
  return tool === "*" || actionOf(tool) !== undefined ||
    [MCP_TOOL, MCP_RESOURCE_TOOL, BOOKKEEPING_TOOL].some((pattern) => pattern.test(tool));
}

/** Whether listing the tool offers nothing that the rules deny. */
export function isWithinRules(tool: string, rules: readonly Rule[]): boolean {
  if (tool === "*") return ACTIONS.every((action) => isWhole(rules, action));
  if (tool === "mcp_*" || MCP_RESOURCE_TOOL.test(tool)) return grantsMcp(rules, "*");
  const [, server, name] = MCP_TOOL.exec(tool) ?? [];
  if (server) return toolList(rules).includes(tool) || grantsMcp(rules, `${server}/${name}`);
  const action = actionOf(tool);
  return action === undefined || isWhole(rules, action);
}

/** Whether no tool of `server/tool`, `server/*` or `*` is denied. */
export function grantsMcp(rules: readonly Rule[], resource: string): boolean {
  const live = liveRules(rules, "mcp");
  const deciding = decidingRule(live, "mcp", resource);
  if (!deciding || deciding.effect === "deny") return false;
  return !live.slice(live.indexOf(deciding)).some((rule) => rule.effect === "deny" && overlap(rule.resource, resource));
}

export function explainGeminiRule(rule: Rule, rules: readonly Rule[]): string {
  const { action, effect } = rule;
  if (!liveRules(rules, action).includes(rule)) return "overridden by a later rule";
  if (action === "subagent") return "an agent cannot start another";
  if (action === "mcp") {
    const entry = effect === "deny" ? null : mcpEntry(rule, rules);
    return entry ? `${entry} offered` : "not offered";
  }
  const tools = TOOLS[action].join(", ");
  if (isWhole(rules, action)) return `${tools} offered`;
  return offersOrAsks(rules, action) ? `${tools} not offered, since patterns cannot be held` : `${tools} not offered`;
}

/** True where a rule for `*` grants the action, and no pattern after it is stricter. */
function isWhole(rules: readonly Rule[], action: RuleAction): boolean {
  const [base, ...exceptions] = liveRules(rules, action);
  if (base?.resource !== "*" || base.effect === "deny" || readsClosedFiles(rules, action)) return false;
  return exceptions.every(({ effect }) => effect === "allow" || effect === base.effect);
}

/** A pattern that closes a file to reading closes it to searching and to the shell too, as it does in the guard. */
function readsClosedFiles(rules: readonly Rule[], action: RuleAction): boolean {
  return (action === "grep" || action === "shell") &&
    liveRules(rules, "read").some(({ effect, resource }) => effect === "deny" && resource !== "*");
}

function actionOf(tool: string): RuleAction | undefined {
  return ACTIONS.find((action) => TOOLS[action].includes(tool) || OTHER_SPELLINGS[action]?.test(tool));
}

function mcpGrants(rules: readonly Rule[]): Rule[] {
  // A grant that a later deny takes back in full drops nothing.
  return liveRules(rules, "mcp").filter(({ effect, resource }) =>
    effect !== "deny" && decidingRule(rules, "mcp", resource)?.effect !== "deny"
  );
}

function mcpEntry({ resource }: Rule, rules: readonly Rule[]): string | null {
  const entry = `mcp_${resource.replace("/", "_")}`;
  const isSpellable = /^(\*|[^/]+\/[^/]+)$/.test(resource) && MCP_TOOL.test(entry) && entry.length <= LONGEST_TOOL_NAME;
  return isSpellable && grantsMcp(rules, resource) ? entry : null;
}
