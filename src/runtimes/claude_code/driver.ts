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

  work: (host, { worktree, model, prompt }) =>
    Promise.resolve({
      argv: ["claude", ...modelFlag(model), "--", firstMessage(host, prompt)],
      cwd: worktree,
      env: {},
    }),
};

function turnLimit(steps: number | null): string[] {
  return steps === null ? [] : ["--max-turns", String(steps)];
}
