import { messageOf, PabloError, UsageError } from "../platform/errors.ts";
import type { Rule } from "../policy/rule.ts";
import { RUNTIME_NAMES, RUNTIMES, TARGET_NAMES, TARGETS } from "../runtimes/registry.ts";
import type { Emitter } from "../runtimes/runtime.ts";

export interface ExplainedRule extends Rule {
  /** How each program enforces it, or why one cannot. */
  runtimes: Record<string, string>;
}

export interface Explainer {
  name: string;
  label: string;
  translator: Pick<Emitter, "explain">;
}

/** The targets for a repository's agent, and the runtimes for one of PABLO's own; or just the chosen one. */
export async function explainersFor(
  { name: agent, repository }: { name: string; repository?: object },
  chosen?: string,
): Promise<Explainer[]> {
  const all = repository
    ? TARGET_NAMES.map((name) => ({ name, label: TARGETS[name].label, load: TARGETS[name].loadLayout }))
    : RUNTIME_NAMES.map((name) => ({ name, label: RUNTIMES[name].label, load: RUNTIMES[name].loadEmitter }));
  const wanted = all.filter(({ name }) => name === (chosen ?? name));
  if (wanted.length === 0) {
    const names = all.map(({ name }) => name).join(", ");
    throw new UsageError(`"${agent}" is not compiled for ${chosen}`, `Choose from ${names}.`);
  }
  return await Promise.all(wanted.map(async ({ name, label, load }) => ({ name, label, translator: await load() })));
}

export function explainRules(rules: readonly Rule[], explainers: readonly Explainer[]): ExplainedRule[] {
  return rules.map((rule) => ({
    ...rule,
    runtimes: Object.fromEntries(explainers.map(({ name, translator }) => {
      try {
        return [name, translator.explain(rule, rules)];
      } catch (error) {
        // This is where a user looks after generation has refused a rule, so the other rules must still be shown.
        if (error instanceof PabloError) return [name, `NOT ENFORCEABLE: ${messageOf(error)}`];
        throw error;
      }
    })),
  }));
}
