import { summaryOf } from "../platform/errors.ts";
import { Denial, deny, FirmDenial } from "./denial.ts";
import { checkListing, checkRead, checkWrite, isSink, type Place, ruleForPath } from "./paths.ts";
import { allowsEditsAtLarge, allowsSomeEdit, decidingRule, type Rule, withAsksAs } from "./rule.ts";
import { sandboxAdvice } from "./sandbox_rule.ts";
import { judgeShell } from "./shell/judge_shell.ts";
import { searchForDenied } from "./shell/search_for_denied.ts";
import type { GuardVerdict, Scope, ToolCall } from "./tool_call.ts";
import { shown } from "./unknown.ts";

const NAMED = { skill: "the skill", websearch: "searching for", subagent: "the sub-agent", mcp: "the MCP tool" };

/**
 * Decides whether a profile permits a tool call. It never throws: what cannot be judged is denied, or put to the user
 * where a repository's agent has an open shell.
 */
export function judge(rules: readonly Rule[], call: ToolCall, scope: Scope): GuardVerdict {
  try {
    return weigh(rules, call, scope);
  } catch (error) {
    if (error instanceof Denial) return { allowed: false, reason: error.message + sandboxAdvice(rules, call) };
    return { allowed: false, reason: `The guard could not judge this call (${summaryOf(error)}). Try a simpler one.` };
  }
}

/** A call is allowed if it passes with every question answered no, and asks if it passes with every one answered yes. */
function weigh(rules: readonly Rule[], call: ToolCall, scope: Scope): GuardVerdict {
  const unasked = attempt(withAsksAs(rules, "deny"), call, scope);
  if (!(unasked instanceof Denial) && !unasked.doubt) return { allowed: true, reason: unasked.reason };
  const granted = withAsksAs(rules, "allow");
  const asked = rules.some(({ effect }) => effect === "ask") ? attempt(granted, call, scope) : unasked;
  const mayDoubt = call.action === "shell" && scope.isRepositoryAgent;
  if (asked instanceof Denial && (asked instanceof FirmDenial || !mayDoubt || !hasOpenShell(granted))) throw asked;
  const doubt = asked instanceof Denial ? asked.why : asked.doubt;
  if (doubt && mayDoubt) searchForDenied({ rules: granted, scope, cwd: scope.cwd }, call.command);
  return {
    allowed: false,
    asks: true,
    reason: `${doubt ?? "The agent's rules say to ask"}. It needs the user's approval.`,
  };
}

function attempt(rules: Rule[], call: ToolCall, scope: Scope): { reason: string; doubt?: string } | Denial {
  const doubts: string[] = [];
  try {
    return { reason: check({ rules, scope, cwd: scope.cwd, doubts }, call), doubt: doubts[0] };
  } catch (error) {
    if (error instanceof Denial) return error;
    throw error;
  }
}

/** False for an agent with a list of reading commands, which stays read-only even if a prompt approves everything. */
function hasOpenShell(rules: readonly Rule[]): boolean {
  const allows = (command: string): boolean => decidingRule(rules, "shell", command)?.effect === "allow";
  return allows("*") || allows("git push origin topic") || allowsEditsAtLarge(rules);
}

/** Throws a `Denial`, or returns why the call is allowed. */
function check(place: Place, call: ToolCall): string {
  switch (call.action) {
    case "shell":
      return allowedBy(judgeShell(place, call.command));
    case "other":
      return deny(`The tool ${shown(call.tool)} is not available to this agent`, "Do the work with your other tools");
    case "skill":
    case "websearch":
    case "subagent":
    case "mcp": {
      const matched = [call.name, ...call.otherReadings ?? []].map((name) =>
        decidingRule(place.rules, call.action, name)
      );
      const last = place.rules.findLast((rule) => matched.includes(rule));
      return allowedBy([required(last, `${NAMED[call.action]} ${shown(call.name)}`)]);
    }
    case "webfetch":
      if (!/^https?:\/\//i.test(call.url)) deny(`${shown(call.url)} is not a web page`, "Give an http or https URL");
      return allowedBy([required(decidingRule(place.rules, "webfetch", call.url), `fetching ${shown(call.url)}`)]);
    case "edit":
      if (call.paths.length === 0 || call.paths.some(isSink)) deny("The edit names no file", "Name the file to change");
      return allowedBy(call.paths.map((path) => checkEdit(place, path)));
    default: {
      const { action, paths } = call;
      return allowedBy((paths.length > 0 ? paths : ["."]).map((path) => checkLook(place, action, path)));
    }
  }
}

function checkEdit(place: Place, path: string): Rule {
  if (!allowsSomeEdit(place.rules)) {
    deny("This agent may not edit files", "Describe the change in your answer");
  }
  checkWrite(place, path);
  return required(ruleForPath(place, "edit", checkListing(place, path)), `editing ${shown(path)}`);
}

function checkLook(place: Place, action: "read" | "grep" | "glob", path: string): Rule {
  if (action !== "glob") checkRead(place, path);
  return required(ruleForPath(place, action, checkListing(place, path)), `${action} on ${shown(path)}`);
}

function required(rule: Rule | undefined, what: string): Rule {
  return rule?.effect === "allow" ? rule : deny(`This agent's rules do not allow ${what}`, "Do without it");
}

function allowedBy(rules: readonly Rule[]): string {
  const names = new Set(rules.map((rule) => `${rule.action} "${rule.resource}"`));
  return names.size > 0 ? `Allowed by ${[...names].join(", ")}.` : "It runs no program.";
}
