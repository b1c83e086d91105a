import { shellQuote } from "../platform/shell_quote.ts";
import type { Run } from "../runs/run.ts";
import { RUNTIMES } from "../runtimes/registry.ts";

export function resumeCommand({ project, branch, agent }: Pick<Run, "project" | "branch" | "agent">): string {
  return shellQuote("pablo", "agent:resume", "--agent", agent, "--project", project, branch);
}

export function ownResumeCommand(handle: string): string | null {
  return Object.values(RUNTIMES).map((runtime) => runtime.ownResumeCommand(handle)).find(Boolean) ?? null;
}
