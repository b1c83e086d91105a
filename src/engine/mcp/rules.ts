import type { Rule } from "../../policy/rule.ts";
import type { RunOptions } from "../run_options.ts";

/** A deployment's policies as the guard's rules. `between` may narrow or widen them, but never lifts a deny. */
export function mcpRules(policies: RunOptions["mcp"]["policies"], between: readonly Rule[] = []): Rule[] {
  const listed = (effect: "allow" | "deny"): Rule[] =>
    policies.flatMap(({ tools }) => tools[effect])
      .map(({ value }) => ({ action: "mcp", resource: value.slice("mcp/".length), effect }));
  const isOpen = policies.length > 0 && policies.every(({ tools }) => tools.default === "allow");
  const open: Rule[] = isOpen ? [{ action: "mcp", resource: "*", effect: "allow" }] : [];
  return [...open, ...listed("allow"), ...between, ...listed("deny")];
}
