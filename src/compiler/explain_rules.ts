import { messageOf, PabloError } from "../platform/errors.ts";
import type { Rule } from "../policy/rule.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";

export interface ExplainedRule extends Rule {
  /** How each runtime enforces it, or why one cannot. */
  runtimes: Partial<Record<RuntimeName, string>>;
}

export async function explainRules(
  rules: readonly Rule[],
  runtimes: readonly RuntimeName[] = RUNTIME_NAMES,
): Promise<ExplainedRule[]> {
  const emitters = await Promise.all(runtimes.map(async (name) => [name, await RUNTIMES[name].loadEmitter()] as const));
  return rules.map((rule) => ({
    ...rule,
    runtimes: Object.fromEntries(emitters.map(([name, emitter]) => {
      try {
        return [name, emitter.explain(rule, rules)];
      } catch (error) {
        // This is where a user looks after generation has refused a rule, so the other rules must still be shown.
        if (error instanceof PabloError) return [name, `NOT ENFORCEABLE: ${messageOf(error)}`];
        throw error;
      }
    })),
  }));
}
