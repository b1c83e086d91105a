import { join } from "node:path";
import { listFolder, pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import type { Driver, SessionOutcome } from "../runtime.ts";
import { firstMessage, modelFlag } from "../shared/launch_arguments.ts";
import { runSession, withoutTools, WRITE_UP_STEPS } from "../shared/session.ts";
import { CLAUDE_CODE } from "./about.ts";
import { ClaudeEvents, isShell } from "./events.ts";
import { claudeLaunch } from "./launch.ts";
import { runRemotely } from "./remote_control.ts";

export const driver: Driver = {
  async run(host, request, observer): Promise<SessionOutcome> {
    const events = new ClaudeEvents();
    return await runSession(host, request, observer, {
      label: CLAUDE_CODE.label,
      isShell,
      start: claudeLaunch(host, request, {
        print: true,
        flags: ["--session-id", crypto.randomUUID(), ...turnLimit(request.agent.steps)],
      }),
      writeUp: (handle) =>
        claudeLaunch(host, withoutTools(request), {
          print: true,
          flags: ["--resume", handle, ...turnLimit(WRITE_UP_STEPS)],
        }),
      read: (event, transcript) => events.read(event, transcript),
      totals: () => events.totals(),
    });
  },

  runRemotely,

  resume: (host, request, handle) =>
    Promise.resolve({
      ...claudeLaunch(host, request, { print: false, flags: ["--resume", handle] }),
      cwd: request.worktree,
    }),

  work: (host, { worktree, model, prompt, handle }) =>
    Promise.resolve({
      argv: [
        "claude",
        ...isSaved(host, handle) ? ["--resume", handle] : ["--session-id", handle, ...modelFlag(model)],
        ...prompt === null ? [] : ["--", firstMessage(host, prompt)],
      ],
      cwd: worktree,
      env: {},
    }),
};

/** A session that was left without a message is not saved, and cannot be resumed. */
function isSaved({ env }: Host, handle: string): boolean {
  const projects = join(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude"), "projects");
  return listFolder(projects).some(({ name, isFile }) =>
    !isFile && pathExists(join(projects, name, `${handle}.jsonl`))
  );
}

function turnLimit(steps: number | null): string[] {
  return steps === null ? [] : ["--max-turns", String(steps)];
}
