import { type Rule, type RuleAction, withAllowedCommands, withAsksAs } from "../../policy/rule.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import type { Handling, Limit } from "./project_hook.ts";

/** Codex has no tool for these actions. It reads through its shell, where the guard refuses the writing forms. */
const READING_COMMANDS = {
  read: ["cat", "head", "tail", "nl", "wc", "sed -n"],
  grep: ["rg", "grep"],
  glob: ["ls", "find", "pwd", "rg --files"],
} as const;

type Reading = keyof typeof READING_COMMANDS;

const READINGS = Object.keys(READING_COMMANDS) as Reading[];

// A hook is told a tool's namespace and name as one word. Older models have multi_agent_v1, newer ones collaboration.
const SPAWNING = ["spawn_agent", "collaborationspawn_agent"];
const STEERING = ["collaboration*", "multi_agent_v1*"];
const HARMLESS = ["update_plan", "clock*", "collaborationwait_agent", "multi_agent_v1wait_agent"];
const MCP_RESOURCES = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

/** Whether no call of the action is denied. `allow` and `ask` are alike here: both leave it to Codex's approvals. */
export function isOpen(rules: readonly Rule[], action: RuleAction): boolean {
  const live = liveRules(rules, action);
  return live[0]?.resource === "*" && live.every(({ effect }) => effect !== "deny");
}

/** Whether the shell runs unjudged. It must not be a way round the patterns for reading or editing. */
export function hasFreeShell(rules: readonly Rule[]): boolean {
  return isOpen(rules, "shell") && handlingOf(rules, "read") !== "guard" && handlingOf(rules, "edit") !== "guard";
}

/** The guard holds a command's files to the rules for `read`, but knows none for `grep` and `glob`. */
function isReadByCommands(rules: readonly Rule[], action: Reading): boolean {
  return action === "read" ? offersOrAsks(rules, action) : isOpen(rules, action);
}

export function readingCommands(rules: readonly Rule[]): string[] {
  return READINGS.filter((action) => isReadByCommands(rules, action)).flatMap((action) => READING_COMMANDS[action]);
}

/** The reading actions that the rules offer, and that Codex does not get. */
export function lostReadings(rules: readonly Rule[]): RuleAction[] {
  return READINGS.filter((action) => offersOrAsks(rules, action) && !isReadByCommands(rules, action));
}

/** The rules, and the commands that stand for the reading tools. An `allow` here approves nothing in Codex. */
export function guardRules(rules: readonly Rule[]): Rule[] {
  const reads = liveRules(rules, "read");
  const isAllowList = offersOrAsks(rules, "read") && (reads[0]?.resource !== "*" || reads[0].effect === "deny");
  // The guard takes a deny of `*` to close the read tool alone, so a list of readable paths needs one spelled otherwise.
  const closed: Rule[] = isAllowList
    ? [
      ...rules.filter(({ action }) => action !== "read"),
      { action: "read", resource: "**", effect: "deny" },
      ...reads.filter(({ resource }) => resource !== "*"),
    ]
    : [...rules];
  return withAllowedCommands(withAsksAs(closed, "allow"), readingCommands(rules));
}

export function shellHandling(rules: readonly Rule[]): Handling {
  if (hasFreeShell(rules)) return "pass";
  return offersOrAsks(rules, "shell") || readingCommands(rules).length > 0 ? "guard" : "refuse";
}

export function limitsOf(rules: readonly Rule[]): Limit[] {
  const each = (tools: string[], handling: Handling): Limit[] => tools.map((tool) => ({ tool, handling }));
  const shell = shellHandling(rules);
  const edit = handlingOf(rules, "edit");
  const limits = [
    ...each(["Bash"], shell),
    // Only the guard keeps a patch away from the policy that limits the shell.
    ...each(["apply_patch"], edit === "pass" && shell !== "pass" ? "guard-or-pass" : edit),
    ...each(["view_image"], handlingOf(rules, "read")),
    ...each(SPAWNING, handlingOf(rules, "subagent")),
    ...each(isOpen(rules, "subagent") ? STEERING : [], "pass"),
    ...each(isOpen(rules, "mcp") ? MCP_RESOURCES : [], "pass"),
    ...each(HARMLESS, "pass"),
  ];
  return [
    ...limits.filter(({ handling }) => handling !== "refuse"),
    ...liveRules(rules, "mcp").toReversed().map(mcpLimit),
    ...each(["*"], "refuse"),
  ];
}

function handlingOf(rules: readonly Rule[], action: RuleAction): Handling {
  return isOpen(rules, action) ? "pass" : offersOrAsks(rules, action) ? "guard" : "refuse";
}

/** Codex calls the tool `get-it` of the server `my-db` `mcp__my_db__get_it`. */
function mcpLimit({ resource, effect }: Rule): Limit {
  const name = resource.replace(/ \*$/, "").replace("/", "__").replace(/[^\w*]/gu, "_");
  return { tool: `mcp__${name}`, handling: effect === "deny" ? "refuse" : "pass" };
}

export function explain(rule: Rule, rules: readonly Rule[]): string {
  const { action, effect } = rule;
  if (!liveRules(rules, action).includes(rule)) return "overridden by a later rule";
  if (action === "websearch") return "not held: the session's web_search setting decides";
  if (action === "webfetch") return "Codex has no such tool";
  if (action === "skill") return "a skill is a file, so the rules for reading decide";
  if (action === "read" || action === "grep" || action === "glob") {
    if (hasFreeShell(rules)) return "Codex reads through its shell, which is open";
    if (!isReadByCommands(rules, action)) return "no command is granted for it";
    return effect === "deny" ? "guard" : `the guard passes ${READING_COMMANDS[action].join(", ")}`;
  }
  const handling = action === "shell" ? shellHandling(rules) : handlingOf(rules, action);
  const holder = handling === "guard" && action !== "mcp" ? "guard" : "project hook";
  return effect === "deny" ? `the ${holder} refuses it` : `the ${holder} leaves it to Codex's own approvals`;
}
