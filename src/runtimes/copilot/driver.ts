import { basename, join } from "node:path";
import { withBudgetNotice } from "../../domain/agent_prompt.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import type { Host } from "../../platform/host.ts";
import type { Driver, InteractiveCommand, SessionOutcome, SessionRequest } from "../runtime.ts";
import { refuseBranchFiles } from "../shared/branch_files.ts";
import { firstMessage, modelFlag } from "../shared/launch_arguments.ts";
import { armGuard } from "../shared/run_guard.ts";
import { type ProgramStart, runSession, withoutTools } from "../shared/session.ts";
import { COPILOT } from "./about.ts";
import { copilotFlags, copilotPlugin, LAUNCH_ENVIRONMENT } from "./definition.ts";
import { CopilotEvents, readCopilotTotals, wasLastReplyFiltered } from "./events.ts";
import { temporaryFolder } from "./hook.ts";
import { INSTALLATION } from "./installation.ts";

const HANDLE_PREFIX = "copilot:";

/** An agent's prompt sits inside Copilot's own, which asks for answers of 100 words at most. */
const LENGTH_NOTICE = "No general limit on the length of a response applies to your deliverable.";

/** Hooks, servers and extensions that start once the user has trusted the repository, which covers its worktrees. */
const ALWAYS_LOADED = {
  runtime: COPILOT.label,
  paths: [
    ".github/hooks",
    ".github/copilot",
    ".github/extensions",
    ".github/lsp.json",
    ".github/mcp.json",
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
  ],
};

export const driver: Driver = {
  async run(host, request, observer): Promise<SessionOutcome> {
    await refuseBranchFiles(host, request, ALWAYS_LOADED);
    const session = crypto.randomUUID();
    const events = new CopilotEvents(HANDLE_PREFIX + session);
    const usageFile = join(request.runDir, "usage.json");
    const unattended = ["--no-ask-user", "--no-color", "--output-format=json", `--usage-output-file=${usageFile}`];
    const outcome = await runSession(host, request, observer, {
      label: COPILOT.label,
      isShell: (tool) => tool === "bash",
      start: launch(host, request, [...unattended, `--session-id=${session}`]),
      writeUp: () => launch(host, withoutTools(request), [...unattended, `--resume=${session}`]),
      read: (event, transcript) => events.read(event, transcript),
      totals: () => readCopilotTotals(usageFile),
    });
    const sessionFile = join(INSTALLATION.configFolder(host), "session-state", session, "events.jsonl");
    return { ...outcome, wasCutShort: wasLastReplyFiltered(sessionFile) };
  },

  async resume(host, request, handle): Promise<InteractiveCommand> {
    await refuseBranchFiles(host, request, ALWAYS_LOADED);
    return { ...launch(host, request, [`--resume=${handle.replace(HANDLE_PREFIX, "")}`]), cwd: request.worktree };
  },

  // --session-id reopens a session that exists.
  work: (host, { worktree, model, prompt, handle }) =>
    Promise.resolve({
      argv: [
        "copilot",
        `--session-id=${handle}`,
        ...modelFlag(model),
        ...prompt === null ? [] : [`--interactive=${firstMessage(host, prompt)}`],
      ],
      cwd: worktree,
      env: {},
    }),
};

/** The plugin is written into the run's folder, where generating the agents again cannot pull it from under a run. */
function launch(host: Host, request: SessionRequest, flags: string[]): ProgramStart {
  const { runDir } = request;
  const agent = withBudgetNotice({ ...request.agent, prompt: `${request.agent.prompt}\n\n${LENGTH_NOTICE}` });
  // A branch's own agent called "<plugin>:<agent>" would replace ours, so the name is one that no branch can know.
  const name = `pablo-${basename(runDir)}`;
  for (const { path, content } of copilotPlugin("plugin", agent, name)) {
    writeFileAtomically(join(runDir, path), content);
  }
  Deno.mkdirSync(temporaryFolder(runDir), { recursive: true });
  return {
    argv: [
      "copilot",
      ...copilotFlags(agent, name),
      "--plugin-dir",
      join(runDir, "plugin"),
      ...modelFlag(request.model),
      ...flags,
    ],
    env: { ...LAUNCH_ENVIRONMENT, ...armGuard(host, request), TMPDIR: temporaryFolder(runDir) },
  };
}
