import { join } from "node:path";
import { withBudgetNotice, withRepositoryInstructions } from "../../domain/agent_prompt.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import type { Host } from "../../platform/host.ts";
import type { SessionRequest } from "../runtime.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { modelFlag } from "../shared/launch_arguments.ts";
import { armGuard } from "../shared/run_guard.ts";
import type { ProgramStart } from "../shared/session.ts";
import { claudeAgent, claudeFlags, LAUNCH_ENVIRONMENT } from "./definition.ts";

export interface ClaudeLaunchOptions {
  /** With `-p`, printing its events. */
  print: boolean;
  /** Further flags, such as the one that names the session. */
  flags: string[];
  /** Added to the launch's one `--settings`. */
  settings?: Record<string, unknown>;
}

/** Claude Code as the request's agent, under the guard. */
export function claudeLaunch(host: Host, request: SessionRequest, options: ClaudeLaunchOptions): ProgramStart {
  const agent = withRepositoryInstructions(withBudgetNotice(request.agent), request.worktree);
  const agents = JSON.stringify({ [runtimeAgentName(agent.name)]: claudeAgent(agent) });
  const file = join(request.runDir, "agents.json");
  if (options.print) writeFileAtomically(file, agents);
  return {
    argv: [
      "claude",
      // Only with -p does it take the agents from a file.
      ...options.print ? ["-p", "--output-format", "stream-json", "--verbose", "--agents", file] : ["--agents", agents],
      ...claudeFlags(agent, options.settings),
      ...modelFlag(request.model),
      ...options.flags,
    ],
    env: { ...LAUNCH_ENVIRONMENT, ...armGuard(host, request) },
  };
}
