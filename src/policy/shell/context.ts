import type { ParsedScript } from "unbash";
import { deny } from "../denial.ts";
import type { Place } from "../paths.ts";
import type { Rule } from "../rule.ts";

const MAX_DEPTH = 32;

/** One way that the shell can stand between two commands. Its `cwd` is the shell's own, with links unresolved. */
export interface ShellState extends Place {
  variables: Map<string, string>;
}

/** The states that a piece of script can end in, by exit status, and what it prints. */
export interface ShellOutcome {
  ok: ShellState[];
  failed: ShellState[];
  output: string;
}

export interface Context {
  depth: number;
  /** What arrives on standard input. */
  stdin: string;
  /** Under `sh`, which may be a shell that reads Bash's additions as something else. */
  posix: boolean;
  /** Collects the states in which `break` and `continue` leave a loop's body. */
  escapes: ShellState[];
  /** Shared by the whole call. */
  tally: { stepsLeft: number; rules: Set<Rule> };
  /** Judges a nested script. Passed in, since words hold scripts and scripts hold words. */
  walk(script: ParsedScript | string, state: ShellState, context: Context): ShellOutcome;
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) deny(`The command is nested over ${MAX_DEPTH} deep`, "Split it into simpler ones");
}

export function nested(context: Context, changes: Partial<Context> = {}): Context {
  checkDepth(context.depth + 1);
  return { ...context, ...changes, depth: context.depth + 1 };
}

/** Loops, braces and globs multiply the work, so all of it is drawn from one allowance. */
export function spend({ tally }: Context, steps: number): void {
  tally.stepsLeft -= steps;
  if (tally.stepsLeft < 0) deny("The command expands to more than the guard will judge", "Narrow it, or split it up");
}

export function copyOf(state: ShellState): ShellState {
  return { ...state, variables: new Map(state.variables) };
}

export function either(state: ShellState, output: string): ShellOutcome {
  return { ok: [state], failed: [state], output };
}
