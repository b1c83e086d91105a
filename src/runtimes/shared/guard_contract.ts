import type { ScopeOptions } from "../../git/scope_of.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { Rule } from "../../policy/rule.ts";

/** In a run's folder: the {@link CompiledPolicy}. */
export const RUN_POLICY_FILE = "policy.json";

/** In a run's folder: one refusal a line. The guard creates it with its first verdict, whichever that is. */
export const REFUSALS_FILE = "denied.jsonl";

/** How long a runtime waits for a verdict before it refuses the call. */
export const GUARD_TIMEOUT_SECONDS = 20;

/** Compiled ahead of time, so that a verdict costs one file read. Without `worktree` or `push`, the call's folder decides. */
export interface CompiledPolicy extends Omit<ScopeOptions, "readable" | "isRepositoryAgent"> {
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

/**
 * The hook as a shell command. `verdictMarker` is a word in each of the runtime's verdicts. Output without it, as from
 * a missing or crashing guard, gives exit code 2, which refuses the call.
 */
export function guardCommand(runtime: string, agent: string, verdictMarker: string): string {
  const guard = `"\${PABLO_SHIM:-$HOME/.local/bin/pablo}" internal:guard ${runtime} ${agent}`;
  return `${guard} | grep -a ${shellQuote(verdictMarker)} || exit 2`;
}

/**
 * How a refusal starts when the guard itself failed. A server that PABLO did not start keeps nothing of a refusal but
 * its text, so the side that writes it and the side that reads it both take the marks from here.
 */
export const NO_VERDICT_MARK = "PABLO's guard gave no verdict";
export const CANNOT_JUDGE_MARK = "PABLO's guard cannot judge this call";

export const GUARD_MISSING =
  "This agent's limits need the pablo command: install PABLO and put pablo on PATH. Until then the agent can only read.";

export interface RepositoryHook {
  target: string;
  agent: string;
  /** The payload's key for the tool's name, such as `tool_name`. */
  toolKey: string;
  /** The tools that pass without `pablo`. Leave out those whose rules have patterns. */
  unguardedTools: readonly string[];
  /** For a hook that sees every session's calls: the payload's key for the agent's name. Other agents pass untouched. */
  agentKey?: string;
  /** The variable that holds the session's start folder, for a program whose hooks follow the agent's `cd`. */
  startFolderVariable?: string;
  /** Printed when `pablo` is missing, for a program that does not show the model what a failed hook wrote. */
  answerWhenMissing?: unknown;
}

/** A repository's hook as one line of POSIX shell. Exit code 2 refuses the call, with the reason on stderr. */
export function repositoryGuardCommand(hook: RepositoryHook): string {
  const { target, agent, toolKey, unguardedTools, agentKey, startFolderVariable, answerWhenMissing } = hook;
  const refuse = (reason: string): string => `echo ${shellQuote(reason)} >&2; exit 2`;
  const payload = `printf '%s' "$call"`;
  const ownCalls = ["", " "].map((space) => `*${shellQuote(`"${agentKey}":${space}"${agent}"`)}*`).join("|");
  // A second key of that name, inside the tool's input, makes two lines, which match no tool.
  const tool = `$(${payload} | grep -ao ${shellQuote(`"${toolKey}": *"[^"]*"`)} | cut -d'"' -f4)`;
  const withoutPablo = [
    unguardedTools.length > 0 &&
    `case ${tool} in ${unguardedTools.map((name) => shellQuote(name)).join("|")}) exit 0;; esac`,
    answerWhenMissing
      ? `printf '%s\\n' ${shellQuote(JSON.stringify(answerWhenMissing))}; exit 0`
      : refuse(GUARD_MISSING),
  ];
  const enter = startFolderVariable ? `cd "\${${startFolderVariable}:-.}" && ` : "";
  const guard = `pablo internal:guard ${target} ${shellQuote(agent)} --repository`;
  return [
    "call=$(cat)",
    agentKey && `case $call in ${ownCalls}) ;; *) exit 0;; esac`,
    `if ! command -v pablo >/dev/null; then ${withoutPablo.filter(Boolean).join("; ")}; fi`,
    `verdict=$(${enter}${payload} | ${guard}) && case $verdict in '{'*'}') printf '%s\\n' "$verdict"; exit 0;; esac`,
    refuse("The pablo command gave no verdict, so the call is refused. Run: pablo doctor"),
  ].filter(Boolean).join("; ");
}
