import { RESOLVER } from "../domain/agent_name.ts";
import { ownResumeCommand, resumeCommand } from "../runs/resume_command.ts";
import type { SyncReport } from "./report.ts";

/** The commands that open the conflict resolver's session: PABLO's, then the runtime's own. */
export function resumeCommands(project: string, { branch, agent_handle: handle }: SyncReport): string[] {
  if (!handle) return [];
  return [resumeCommand({ project, branch, agent: RESOLVER }), ownResumeCommand(handle)].filter((line) =>
    line !== null
  );
}
