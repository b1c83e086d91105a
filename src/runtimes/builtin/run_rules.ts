import type { Rule } from "../../policy/rule.ts";

/** The rules of `pablo run`. Only `--allow-write` allows edits, and a policy of the user's can then narrow them. */
export function runRules(profile: readonly Rule[], options: { allowWrite: boolean; isUsersPolicy: boolean }): Rule[] {
  if (!options.allowWrite) return withoutEdits(profile);
  const edit: Rule = { action: "edit", resource: "*", effect: "allow" };
  return options.isUsersPolicy ? [edit, ...profile] : [...profile, edit];
}

export function withoutEdits(rules: readonly Rule[]): Rule[] {
  return [...rules, { action: "edit", resource: "*", effect: "deny" }];
}
