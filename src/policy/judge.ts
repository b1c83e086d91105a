import { summaryOf } from "../platform/errors.ts";
import { Denial, deny } from "./denial.ts";
import { checkListing, checkRead, checkWrite, isSink, type Place, ruleForPath } from "./paths.ts";
import { allowsSomeEdit, decidingRule, type Rule } from "./rule.ts";
import { judgeShell } from "./shell/judge_shell.ts";
import type { Scope, ToolCall, Verdict } from "./tool_call.ts";
import { shown } from "./unknown.ts";

/** Decides whether a profile permits a tool call. It never throws: what cannot be judged is denied. */
export function judge(rules: readonly Rule[], call: ToolCall, scope: Scope): Verdict {
  try {
    return { allowed: true, reason: check({ rules, scope, cwd: scope.cwd }, call) };
  } catch (error) {
    if (error instanceof Denial) return { allowed: false, reason: error.message };
    return { allowed: false, reason: `The guard could not judge this call (${summaryOf(error)}). Try a simpler one.` };
  }
}

/** Throws a `Denial`, or returns why the call is allowed. */
function check(place: Place, call: ToolCall): string {
  switch (call.action) {
    case "shell":
      return allowedBy(judgeShell(place, call.command));
    case "other":
      return deny(`The tool ${shown(call.tool)} is not available to this agent`, "Do the work with your other tools");
    case "skill":
      return allowedBy([required(decidingRule(place.rules, "skill", call.name), `the skill ${shown(call.name)}`)]);
    case "websearch":
    case "subagent":
    case "mcp":
      return allowedBy([
        required(decidingRule(place.rules, call.action, call.name), `${call.action} ${shown(call.name)}`),
      ]);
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
