import type { Rule } from "../../policy/rule.ts";

/** The rules of `pablo run`. Only `--allow-write` allows edits, and a policy of the user's can then narrow them. */
export function runRules(profile: readonly Rule[], options: { allowWrite: boolean; isUsersPolicy: boolean }): Rule[] {
  const edit: Rule = { action: "edit", resource: "*", effect: options.allowWrite ? "allow" : "deny" };
  return options.allowWrite && options.isUsersPolicy ? [edit, ...profile] : [...profile, edit];
}
