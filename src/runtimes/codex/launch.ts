import * as z from "zod";
import { withBudgetNotice, withRepositoryInstructions } from "../../domain/agent_prompt.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import { parseJson, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf } from "../../platform/program.ts";
import type { SessionRequest } from "../runtime.ts";
import { fitsInArgument, modelFlag } from "../shared/launch_arguments.ts";
import { armGuard } from "../shared/run_guard.ts";
import type { ProgramStart } from "../shared/session.ts";
import { type CodexSettings, confinement, instructionsOf, launchHooks, settingFlags } from "./definition.ts";

const LIST_LIMIT_MS = 60_000;

const ServerList = z.array(z.object({ name: z.string() }));

/** Starts `codex <command> <the agent's flags> <args>`. */
export type CodexLauncher = (request: SessionRequest, command: string[], args: string[]) => ProgramStart;

export async function prepareLaunch(host: Host, first: SessionRequest): Promise<CodexLauncher> {
  const servers = await serverNames(host, first);
  return (request, command, args) => {
    const settings = {
      ...isolation(request),
      mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
      // The user's settings may keep the environment from commands, and `pablo sandbox` finds its run by this.
      shell_environment_policy: { set: { PABLO_RUN_DIR: request.runDir } },
      hooks: launchHooks(request.agent),
    };
    const flags = ["--sandbox=read-only", ...modelFlag(request.model), ...settingFlags(settings)];
    return {
      argv: ["codex", ...command, ...flags, ...instructionFlags(request), ...args],
      env: armGuard(host, request),
    };
  };
}

/** A worktree has the trust of its main checkout, and with it the branch's settings, rules and servers would load. */
function isolation({ agent, worktree }: SessionRequest): CodexSettings {
  const marks = [worktree, realPath(worktree)].map((path) => [path, { trust_level: "untrusted" }]);
  return { ...confinement(agent), projects: Object.fromEntries(marks) };
}

/** Codex drops an untrusted project's AGENTS.md, so PABLO adds it. */
function instructionFlags({ agent, worktree }: SessionRequest): string[] {
  const whole = withRepositoryInstructions(withBudgetNotice(agent), worktree);
  const flags = settingFlags({ developer_instructions: instructionsOf(whole) });
  if (flags.every(fitsInArgument)) return flags;
  throw new PabloError(`Cannot start ${agent.name} in Codex: its instructions are too long for a command line`, {
    hint: "Shorten its template, or the repository's AGENTS.md or CLAUDE.md.",
  });
}

/** The user's MCP servers run outside the sandbox, and can only be switched off by name. */
async function serverNames(host: Host, request: SessionRequest): Promise<string[]> {
  const argv = ["codex", "mcp", "list", "--json", ...settingFlags(isolation(request))] as const;
  const result = await runInGroup(host, argv, { cwd: request.worktree, timeoutMs: LIST_LIMIT_MS });
  const servers = ServerList.safeParse(parseJson(result.stdout)).data;
  if (servers) return servers.map(({ name }) => name);
  throw new PabloError(`Cannot switch off Codex's MCP servers: ${summaryOf(complaintOf(result))}`, {
    hint: 'Check that "codex mcp list" works, then run: pablo doctor',
  });
}
