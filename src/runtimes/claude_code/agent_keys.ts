// The keys of an agent's file that act beyond its tool list. The layout checks them, and the importer makes rules of them.
import { type Action, ACTIONS, type Rule } from "../../policy/rule.ts";
import { liveRules } from "../shared/native_rules.ts";

/** The actions that a permission mode approves in advance. Under `auto` Claude Code still judges the other calls. */
export function approvedBy(mode: unknown): readonly Action[] {
  if (mode === "bypassPermissions") return ACTIONS;
  return mode === "acceptEdits" || mode === "auto" ? ["edit"] : [];
}

/** An action that the rules leave to the prompt, and for which the mode skips it. */
export function promptSkippedBy(mode: unknown, rules: readonly Rule[]): Action | undefined {
  const has = (action: Action, effect: Rule["effect"]): boolean =>
    liveRules(rules, action).some((rule) => rule.effect === effect);
  const approved = approvedBy(mode);
  // Accepting edits also accepts commands such as rm, mv and sed.
  const editsByShell = approved.includes("edit") && !has("edit", "allow");
  return [...approved, ...editsByShell ? ["shell" as const] : []].find((action) => has(action, "ask"));
}

/** The names in `mcpServers`: a list of names and of maps from a name to its server, or one such map. */
export function serversIn(mcpServers: unknown): string[] {
  return [mcpServers].flat().flatMap((entry) =>
    typeof entry === "string" ? entry.split(/[\s,]+/).filter(Boolean) : Object.keys(entry ?? {})
  );
}
