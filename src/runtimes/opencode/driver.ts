import * as z from "zod";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runProgram } from "../../platform/program.ts";
import type { Driver, InteractiveCommand, SessionOutcome, SessionRequest } from "../runtime.ts";
import { refuseBranchFiles } from "../shared/branch_files.ts";
import { firstMessage, modelFlag } from "../shared/launch_arguments.ts";
import { type ProgramStart, runSession, withoutTools } from "../shared/session.ts";
import { OPENCODE } from "./about.ts";
import { LAUNCH_ENVIRONMENT, openCodeFlags, PROJECT_PATHS } from "./definition.ts";
import { OpenCodeEvents } from "./events.ts";
import { exportArguments, type Generation, generationOf, OWN_SERVER } from "./generation.ts";
import { lastWorkSession, RUN_TITLE } from "./last_work_session.ts";
import { guardedEnvironment, modelEnvironment } from "./launch_environment.ts";
import { ModelId } from "./session_fields.ts";

/** OpenCode 1 names the model on the session, OpenCode 2 on each reply. */
const WithModel = z.object({ model: ModelId });
const ExportedSession = z.object({ info: WithModel, messages: z.array(WithModel) });

export const driver: Driver = {
  async run(host, request, observer): Promise<SessionOutcome> {
    const generation = await checkLaunch(host, request);
    const events = new OpenCodeEvents();
    const launch = (session: SessionRequest, ...flags: string[]): ProgramStart => ({
      argv: [
        "opencode",
        ...["run", ...OWN_SERVER[generation], "--format", "json"],
        ...[...openCodeFlags(session.agent), ...modelFlag(session.model), ...flags],
      ],
      env: guardedEnvironment(host, session),
    });
    return await runSession(host, request, observer, {
      label: OPENCODE.label,
      isShell: (tool) => tool === "bash" || tool === "shell",
      start: launch(request, `--title=${RUN_TITLE}${request.agent.name}`),
      writeUp: (handle) => launch(withoutTools(request), "--session", handle),
      read: (event, transcript) => events.read(event, transcript),
      fatalWarning: /falling back to default agent/i,
      totals: async (handle) => ({ ...events.totals(), models: await modelsOf(host, request, { handle, generation }) }),
    });
  },

  async resume(host, request, handle): Promise<InteractiveCommand> {
    const generation = await checkLaunch(host, request);
    // The interface of OpenCode 2 takes neither flag; it reads both from the session.
    const flags = generation === 1 ? [...openCodeFlags(request.agent), ...modelFlag(request.model)] : OWN_SERVER[2];
    return {
      argv: ["opencode", ...flags, "--session", handle],
      cwd: request.worktree,
      env: guardedEnvironment(host, request),
    };
  },

  async work(host, { worktree, model, prompt, continues }): Promise<InteractiveCommand> {
    const last = continues ? await lastWorkSession(host, worktree) : undefined;
    // A server that is running already would lack the task's variables.
    const server = OWN_SERVER[await generationOf(host)];
    if (last) return { argv: ["opencode", ...server, "--session", last], cwd: worktree, env: {} };
    const message = prompt === null ? [] : [`--prompt=${firstMessage(host, prompt)}`];
    return model !== null && await generationOf(host) === 2
      ? { argv: ["opencode", ...server, ...message], cwd: worktree, env: modelEnvironment(host, model) }
      : { argv: ["opencode", ...server, ...modelFlag(model), ...message], cwd: worktree, env: {} };
  },
};

async function checkLaunch(host: Host, request: SessionRequest): Promise<Generation> {
  const generation = await generationOf(host);
  // OpenCode 1 runs a project's plugins even with project configuration switched off.
  if (generation === 1) await refuseBranchFiles(host, request, { runtime: "OpenCode 1", paths: PROJECT_PATHS });
  return generation;
}

/** The events name no model. OpenCode runs the one that it is given or fails, so only its default is looked up. */
async function modelsOf(
  host: Host,
  { model, worktree }: SessionRequest,
  { handle, generation }: { handle: string | null; generation: Generation },
): Promise<string[]> {
  if (handle === null) return [];
  if (model !== null) return [model];
  const argv = ["opencode", ...exportArguments(generation, handle)] as const;
  const options = { cwd: worktree, env: LAUNCH_ENVIRONMENT };
  // A statistic is not worth failing a finished run for.
  const exported = await runProgram(host, argv, options).catch(() => null);
  const session = ExportedSession.safeParse(parseJson(exported?.stdout ?? "")).data;
  return session ? [...new Set([session.info, ...session.messages].flatMap((part) => part.model ?? []))] : [];
}
