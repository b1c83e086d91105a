import { shellQuote } from "../platform/shell_quote.ts";
import type { Run } from "./run.ts";
import { RUNTIMES } from "../runtimes/registry.ts";

/** Reopens the session of the agent's latest run, with its guard in place. */
export function resumeCommand({ project, branch, agent }: Pick<Run, "project" | "branch" | "agent">): string {
  return shellQuote("pablo", "agent:resume", "--project", project, "--agent", agent, branch);
}

/** The command of whichever runtime the handle belongs to. */
export function ownResumeCommand(handle: string): string | null {
  return Object.values(RUNTIMES).map((runtime) => runtime.ownResumeCommand(handle)).find(Boolean) ?? null;
}
