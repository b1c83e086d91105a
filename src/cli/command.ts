import type { Host } from "../platform/host.ts";
import type { Terminal } from "./terminal.ts";

/** What shell completion offers for a value, when it is not a fixed list. */
export type Completion = "branch" | "project" | "path";

export interface ValueSpec {
  description: string;
  choices?: readonly string[];
  completes?: Completion;
}

export interface ArgumentSpec extends ValueSpec {
  /** `<required>`, `[optional]` or `[many...]`. */
  syntax: string;
}

export interface OptionSpec extends ValueSpec {
  /** Such as `--project <name>` or `-y, --yes`. */
  flags: string;
  /** May be given several times, and each value may be a comma-separated list. */
  repeatable?: boolean;
}

/** A command as data. Help, completion and the command reference are all made from these. */
export interface CommandSpec {
  /** A space makes it a subcommand: `config validate`. */
  name: string;
  /** Other top-level names for it. */
  aliases?: readonly string[];
  summary: string;
  details?: string;
  arguments?: readonly ArgumentSpec[];
  options?: readonly OptionSpec[];
  examples?: readonly string[];
  hidden?: boolean;
  /** Loads only this command's code. Its `run` returns the exit code, or nothing for 0. */
  load(): Promise<{ run(call: Call): Promise<number | void> | number | void }>;
}

export interface CommandGroup {
  title: string;
  commands: readonly CommandSpec[];
}

/** One invocation of a command. Values are asked for by the argument's name or the option's long flag, without `--`. */
export interface Call {
  host: Host;
  terminal: Terminal;
  text(name: string): string | undefined;
  /** For a `<required>` argument, which the parser has already insisted on. */
  required(name: string): string;
  /** Whether the flag was given, exactly as spelt: `flag("no-trigger")`. */
  flag(name: string): boolean;
  list(name: string): string[];
  /** A usage error unless the value is a whole number in the range. */
  integer(name: string, range?: { min?: number; max?: number }): number | undefined;
  /** The value, narrowed to the `choices` that its spec lists. */
  choice<T extends string>(name: string, choices: readonly T[]): T | undefined;
  /** Whether `--format=json` or `--json` was given. */
  wantsJson: boolean;
}
