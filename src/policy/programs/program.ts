import type { Place } from "../paths.ts";
import type { OptionList, ParsedOptions } from "./options.ts";

/** What a program's arguments may be if it is to do no more than its rule means to allow. */
export interface Program extends OptionList {
  /**
   * - `files` (the default): their content is read.
   * - `names`: only their names, sizes or entries are read.
   * - `revisions`: revisions or paths that git itself keeps inside the repository.
   * - `text`: not files, or left to `check`.
   */
  operands?: "files" | "names" | "revisions" | "text";
  /** Judges what a list of options cannot express. */
  check?(call: ProgramCall): void;
}

export interface Surroundings {
  stdin: string;
  /** Judges a command that the program would start. */
  run(command: string[]): string;
}

export interface ProgramCall extends ParsedOptions, Surroundings {
  /** The program with its subcommands, as the table has it. */
  name: string;
  args: string[];
  place: Place;
}

export type ProgramTable = Record<string, Program>;

/** Gives one entry to several comma-separated names, each behind the prefix. */
export function each(prefix: string, names: string, program: Program): ProgramTable {
  return Object.fromEntries(names.split(",").map((name) => [`${prefix} ${name.trim()}`.trim(), program]));
}
