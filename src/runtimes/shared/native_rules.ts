import { PabloError } from "../../platform/errors.ts";
import { matchesResource, type Rule, type RuleAction } from "../../policy/rule.ts";

/** Every target asks many times about each agent's hundreds of rules. */
const LIVE_RULES = new WeakMap<readonly Rule[], Map<RuleAction, readonly Rule[]>>();

/** The rules of one action that can still decide: a rule for `*` overrides all before it. */
export function liveRules(rules: readonly Rule[], action: RuleAction): readonly Rule[] {
  let live = LIVE_RULES.get(rules);
  if (!live) {
    live = Map.groupBy(rules, (rule) => rule.action);
    for (const [key, own] of live) {
      live.set(
        key,
        own.slice(Math.max(0, own.findLastIndex((rule) => rule.resource === "*"))),
      );
    }
    LIVE_RULES.set(rules, live);
  }
  return live.get(action) ?? [];
}

/** Whether the agent needs the action's tools at all. */
export function offers(rules: readonly Rule[], action: RuleAction): boolean {
  return liveRules(rules, action).some((rule) => rule.effect === "allow");
}

/** Whether some call of the action is left to the program's own prompt. */
export function asks(rules: readonly Rule[], action: RuleAction): boolean {
  return liveRules(rules, action).some((rule) => rule.effect === "ask");
}

/** As {@link offers}, but also counts rules that ask, for an agent that a person picks and can answer. */
export function offersOrAsks(rules: readonly Rule[], action: RuleAction): boolean {
  return liveRules(rules, action).some((rule) => rule.effect !== "deny");
}

/**
 * The explicit shell denies that no later rule makes an exception to. Only these can be native denies, which know no
 * exceptions. The others need none to stay closed, since no command runs without the guard's approval.
 */
export function firmShellDenies(rules: readonly Rule[]): Rule[] {
  return liveRules(rules, "shell").filter((rule, index, live) =>
    rule.effect === "deny" && rule.resource !== "*" && !isContradicted(rule, live.slice(index + 1))
  );
}

/** The shell allows that can be granted with no guard behind them: every later exception is among `nativeDenies`. */
export function firmShellAllows(rules: readonly Rule[], nativeDenies: readonly Rule[]): Rule[] {
  return liveRules(rules, "shell").filter((rule, index, live) =>
    rule.effect === "allow" &&
    !isContradicted(rule, live.slice(index + 1).filter((later) => !nativeDenies.includes(later)))
  );
}

/** RTK's hook rewrites `git push` to `rtk git push` before a runtime looks at its rules. */
export function withRtkTwin(pattern: string): string[] {
  return [pattern, `rtk ${pattern}`];
}

export function untranslatable(rule: Rule, runtime: string, cause: string): PabloError {
  const where = rule.source ? `${rule.source}: ` : "";
  return new PabloError(`${where}Cannot translate the ${rule.effect} of "${rule.resource}" for ${runtime}: ${cause}`, {
    hint: "Reword the rule, or generate for another runtime with --runtime.",
  });
}

/** A runtime's words for each way in which a rule can be enforced. */
export interface Enforcement {
  /** The tools of the rule's action. */
  tools: string;
  /** How the tools are closed when the guard is silent. */
  closed: string;
  nativeDeny(rule: Rule): string;
}

export function explainRule(rule: Rule, rules: readonly Rule[], { tools, closed, nativeDeny }: Enforcement): string {
  if (!liveRules(rules, rule.action).includes(rule)) return "overridden by a later rule";
  if (firmShellDenies(rules).includes(rule)) return `guard; ${nativeDeny(rule)}, with rtk twin`;
  if (!offers(rules, rule.action)) return `${tools} not offered`;
  if (rule.effect === "ask") return "guard; refused, since a launch has nobody to ask";
  if (rule.effect === "allow") return `${tools} offered; the guard approves each call`;
  return rule.action === "shell" || rule.action === "edit" ? `guard; ${closed}` : "guard";
}

function isContradicted(rule: Rule, later: readonly Rule[]): boolean {
  return later.some((other) => other.effect !== rule.effect && overlap(rule.resource, other.resource));
}

/** Whether some text matches both resources. */
export function overlap(first: string, second: string): boolean {
  const forms = (resource: string): string[] =>
    resource.endsWith(" *") ? [resource, resource.slice(0, -2)] : [resource];
  return forms(first).some((a) => forms(second).some((b) => wildcardsOverlap(a, b)));
}

function wildcardsOverlap(a: string, b: string): boolean {
  if (!a.includes("*")) return matchesResource(b, a);
  if (!b.includes("*")) return matchesResource(a, b);
  // With a wildcard in each, only their starts and ends must agree: `git *` and `* --force` share `git push --force`.
  const head = (pattern: string): string => pattern.slice(0, pattern.indexOf("*"));
  const tail = (pattern: string): string => pattern.slice(pattern.lastIndexOf("*") + 1);
  return (head(a).startsWith(head(b)) || head(b).startsWith(head(a))) &&
    (tail(a).endsWith(tail(b)) || tail(b).endsWith(tail(a)));
}
