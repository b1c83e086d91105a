import { FORGE_TOOLS } from "./forge_tools.ts";
import { GIT_CHANGES } from "./git_changes.ts";
import { GIT_READS } from "./git_reads.ts";
import type { Program, ProgramTable } from "./program.ts";
import { SERVICES } from "./services.ts";
import { TEXT_TOOLS } from "./text_tools.ts";

const PROGRAMS: ProgramTable = { ...TEXT_TOOLS, ...GIT_READS, ...GIT_CHANGES, ...SERVICES, ...FORGE_TOOLS };

const LONGEST_NAME = 5;

/** The entry for a normalised command, and the arguments that follow its name. */
export function tableEntryFor(words: string[]): { name: string; program: Program; args: string[] } | null {
  for (let length = Math.min(words.length, LONGEST_NAME); length > 0; length--) {
    const name = words.slice(0, length).join(" ");
    const program = Object.hasOwn(PROGRAMS, name) ? PROGRAMS[name] : undefined;
    if (program) return { name, program, args: words.slice(length) };
  }
  return null;
}
