import type { ForTarget } from "../../domain/repository_set.ts";
import { allowsSomeEdit, decidingRule, type Rule } from "../../policy/rule.ts";
import { firmShellDenies, liveRules } from "../shared/native_rules.ts";
import { patternedActions, wideningError } from "../shared/repository_files.ts";
import { bashRules, claudeCommandAllows, UNWRITABLE } from "./permissions.ts";
import { deniedTools, extendedList, type LimitFields, ownEntries } from "./tool_lists.ts";
import { everyToolOf, resourcesOf, toolEntries } from "./tools.ts";

/** For a command or skill. It carries no hook: one would stay in force for the rest of the user's session. */
export function commandLimits(definition: ForTarget, rules: readonly Rule[]): LimitFields {
  const { own } = definition;
  const notes: string[] = [];
  const ownDenies = ownEntries(definition, "disallowed-tools");
  const isListed = (rule: Rule): boolean =>
    ownDenies.some((entry) => entry.action === rule.action && resourcesOf(entry, true).includes(rule.resource));
  const shellDenies = firmShellDenies(rules).filter((rule) => !isListed(rule) && !UNWRITABLE.test(rule.resource));
  const denied = [...deniedTools(rules), ...bashRules(shellDenies)];
  let hasGap = false;
  for (const action of patternedActions(rules)) {
    const live = liveRules(rules, action);
    if (live[0]?.resource === "*" && live.every((rule) => rule.effect !== "deny" || isListed(rule))) continue;
    if (action === "shell") {
      hasGap = true;
      notes.push("It runs without the guard: a shell command that no rule allows is left to the user's own settings.");
    } else {
      denied.push(...everyToolOf(action));
      notes.push(`It runs without the guard, which patterns on ${action} need, so it gets no such tool.`);
    }
  }
  checkApprovals(definition, rules, denied);
  // Claude Code's patterns cannot see an option that writes, such as in `git diff --output=f`.
  const approved = allowsSomeEdit(rules) && !("allowed-tools" in own) ? approvals(rules) : [];
  const fields = {
    "allowed-tools": extendedList(definition, "allowed-tools", approved),
    "disallowed-tools": extendedList(definition, "disallowed-tools", denied),
  };
  const isNarrowed = notes.length > 0;
  notes.push("Its limits last until the user's next message, and cover only the tools that PABLO knows.");
  return { fields, isNarrowed, hasGap, notes };
}

function approvals(rules: readonly Rule[]): string[] {
  return firmShellDenies(rules).some(({ resource }) => UNWRITABLE.test(resource)) ? [] : claudeCommandAllows(rules);
}

function checkApprovals(definition: ForTarget, rules: readonly Rule[], denied: readonly string[]): void {
  // A block with its own deny list, as an import writes it, may approve what the rules leave to the prompt.
  const isWhole = "disallowed-tools" in definition.own;
  const removed = toolEntries(denied).filter(({ scope }) => scope === null).map(({ action }) => action);
  for (const entry of ownEntries(definition, "allowed-tools")) {
    const { action, text } = entry;
    if (action === undefined || (isWhole && removed.includes(action))) continue;
    const fits = (resource: string): boolean => {
      const live = liveRules(rules, action);
      const rule = decidingRule(live, action, resource);
      if (!rule) return false;
      return isWhole ? rule.effect !== "deny" || rule.resource !== "*" : rule.effect === "allow";
    };
    if (!resourcesOf(entry).every(fits)) throw wideningError(definition, "allowed-tools", `they do not allow ${text}`);
  }
  const beyond = ["hooks", "agent"].find((key) => definition.own[key]);
  if (beyond && !isWhole) throw wideningError(definition, beyond, "what it starts is not held to them");
}
