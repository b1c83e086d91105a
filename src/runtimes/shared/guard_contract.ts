import type { ScopeOptions } from "../../git/scope_of.ts";
import type { Rule } from "../../policy/rule.ts";

/** In a run's folder: the {@link CompiledPolicy}. */
export const RUN_POLICY_FILE = "policy.json";

/** In a run's folder: one refusal a line. The guard creates it with its first verdict, whichever that is. */
export const REFUSALS_FILE = "denied.jsonl";

/** How long a runtime waits for a verdict before it refuses the call. */
export const GUARD_TIMEOUT_SECONDS = 20;

/** Compiled ahead of time, so that a verdict costs one file read. What it leaves out is found from the call's folder. */
export interface CompiledPolicy extends Omit<ScopeOptions, "readable"> {
  agent: string;
  rules: Rule[];
  /** Tools unknown to PABLO that the source's block for this target lists. The program's own prompt decides on them. */
  ownTools?: string[];
}

/** In a repository: what `pablo compile` writes for PABLO itself to read. */
export const COMPILED_FOLDER = ".pablo/compiled";

/** From the repository's top. `pablo internal:guard <target> <agent> --repository` walks up to it. */
export function repositoryPolicyPath(target: string, agent: string): string {
  return `${COMPILED_FOLDER}/${target}/${agent}.json`;
}

export function runtimeAgentName(name: string): string {
  return `pablo-${name}`;
}

/** Relative to a runtime's generated folder. */
export function generatedPolicyPath(agent: string): string {
  return `policies/${agent}.json`;
}

/** Without `source`, which may name a file of this machine. */
export function compileRules(rules: readonly Rule[]): Rule[] {
  return rules.map(({ action, resource, effect }) => ({ action, resource, effect }));
}

/** The hook as a shell command. Exit code 2 refuses the call, so a missing, crashing or silent guard does too. */
export function guardCommand(runtime: string, agent: string): string {
  const guard = `"\${PABLO_SHIM:-$HOME/.local/bin/pablo}" internal:guard ${runtime} ${agent}`;
  return `${guard} | grep -a permissionDecision || exit 2`;
}
