import { resolve } from "node:path";
import * as z from "zod";
import type { Driver, InteractiveCommand, SessionOutcome } from "../runtime.ts";
import { firstMessage, modelFlag } from "../shared/launch_arguments.ts";
import { runSession, withoutTools } from "../shared/session.ts";
import { CODEX, HANDLE_PREFIX } from "./about.ts";
import { INSTALLATION } from "./installation.ts";
import { prepareLaunch } from "./launch.ts";
import { Rollout, SHELL_TOOL } from "./rollout.ts";

/** An `allow` among the user's rules would run its command outside the sandbox, unasked. */
const UNATTENDED = ["exec", "--json", "--ignore-rules"];

/** Codex warns at every start that it will ask a human. Here a hook answers, so the warning is hidden. */
const APPROVAL_WARNING = /^WARNING: This thread is configured to ask a human|^- To (review|change|disable) /;

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.literal("turn.completed") }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export const driver: Driver = {
  async run(host, request, observer): Promise<SessionOutcome> {
    const launch = await prepareLaunch(host, request);
    const rollout = new Rollout(resolve(request.worktree, INSTALLATION.configFolder(host), "sessions"));
    return await runSession(host, request, observer, {
      label: CODEX.label,
      isShell: (tool) => tool === SHELL_TOOL,
      start: launch(request, UNATTENDED, ["-"]),
      writeUp: (handle) => launch(withoutTools(request), UNATTENDED, ["resume", threadOf(handle), "-"]),
      read(raw, transcript): void {
        const event = Event.safeParse(raw).data;
        if (event?.type === "thread.started") transcript.session(HANDLE_PREFIX + event.thread_id);
        if (event?.type === "turn.failed") transcript.fail(event.error.message);
        if (event?.type === "turn.completed" && !rollout.path) {
          transcript.fail(`${CODEX.label} left no record of the session in "${rollout.folder}"`);
        }
      },
      follow(transcript): void {
        if (transcript.handle) rollout.catchUp(threadOf(transcript.handle), transcript);
      },
      noise: APPROVAL_WARNING,
      totals: () => rollout.totals(),
    });
  },

  // Under the shared daemon, the hooks would not have this launch's environment.
  async resume(host, request, handle): Promise<InteractiveCommand> {
    const launch = await prepareLaunch(host, request);
    return { ...launch(request, ["resume", "--no-daemon"], [threadOf(handle)]), cwd: request.worktree };
  },

  work(host, { worktree, model, prompt, continues }): Promise<InteractiveCommand> {
    // Codex chooses its sessions' ids. --last looks only at this folder's, and leaves out unattended ones.
    const args = continues
      ? ["resume", "--no-daemon", "--last"]
      : [...modelFlag(model), ...prompt === null ? [] : ["--", firstMessage(host, prompt)]];
    return Promise.resolve({ argv: ["codex", ...args], cwd: worktree, env: {} });
  },
};

function threadOf(handle: string): string {
  return handle.replace(HANDLE_PREFIX, "");
}
