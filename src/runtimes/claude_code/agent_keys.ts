// The keys of an agent's file that act beyond its tool list. The layout checks them, and the importer makes rules of them.
import { ACTIONS, type Rule, type RuleAction } from "../../policy/rule.ts";
import { asks } from "../shared/native_rules.ts";

/** The actions that a permission mode approves in advance. Under `auto` Claude Code still judges the other calls. */
export function approvedBy(mode: unknown): readonly RuleAction[] {
  if (mode === "bypassPermissions") return ACTIONS;
  return mode === "acceptEdits" || mode === "auto" ? ["edit"] : [];
}

/** An action that the rules leave to the prompt, and for which the mode skips it. */
export function promptSkippedBy(mode: unknown, rules: readonly Rule[]): RuleAction | undefined {
  return approvedBy(mode).find((action) => asks(rules, action));
}

/** The names in `mcpServers`: a list of names and of maps from a name to its server, or one such map. */
export function serversIn(mcpServers: unknown): string[] {
  return [mcpServers].flat().flatMap((entry) =>
    typeof entry === "string" ? entry.split(/[\s,]+/).filter(Boolean) : Object.keys(entry ?? {})
  );
}
