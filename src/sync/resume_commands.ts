import { RESOLVER } from "../domain/agent_name.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import type { SyncReport } from "./report.ts";

/** The commands that open the conflict resolver's session: PABLO's, then the runtime's own. */
export function resumeCommands(project: string, { branch, agent_handle: handle }: SyncReport): string[] {
  if (!handle) return [];
  return [
    shellQuote("pablo", "agent:resume", "--project", project, "--agent", RESOLVER, branch),
    ...Object.values(RUNTIMES).flatMap((runtime) => runtime.ownResumeCommand(handle) ?? []),
  ];
}
