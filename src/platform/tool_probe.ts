import type { Environment } from "./paths.ts";
import type { Argv, ProgramResult } from "./program.ts";

export interface ProbeVerdict {
  ok: boolean;
  message: string;
  hint: string | null;
}

export const LOGGED_IN: ProbeVerdict = { ok: true, message: "logged in", hint: null };

/** How to find out, without changing anything, whether an outside program is ready for use. */
export interface ToolProbe {
  name: string;
  argv: Argv;
  cwd?: string;
  env?: Environment;
  /** What to do when the program is missing. */
  installHint: string;
  /** The command that logs in, for a probe that also fails when logged out. */
  loginCommand?: string;
  /** Replaces the usual reading of the result, in which exit code 0 means ready. Null leaves it to that reading. */
  judge?(result: ProgramResult): ProbeVerdict | null;
}
