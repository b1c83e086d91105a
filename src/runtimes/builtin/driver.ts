import { join } from "node:path";
import type { ModelMessage } from "ai";
import { withBudgetNotice } from "../../domain/agent_prompt.ts";
import { resolveEndpoint } from "../../engine/model/endpoint.ts";
import { progressLine } from "../../engine/progress_line.ts";
import { runTurn } from "../../engine/run_turn.ts";
import { loadSession, saveSession } from "../../engine/saved_session.ts";
import { openSession } from "../../engine/session.ts";
import { openTrace, RUN_TRACE_FILE } from "../../engine/trace_file.ts";
import type { TurnEvent } from "../../engine/turn.ts";
import { gitDirOf } from "../../git/worktree_status.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { removePath } from "../../platform/files.ts";
import { createHost, type Host } from "../../platform/host.ts";
import { callbackExecutable } from "../../platform/self.ts";
import type { Driver, InteractiveCommand, SessionObserver, SessionOutcome, SessionRequest } from "../runtime.ts";
import { firstMessage, modelFlag } from "../shared/launch_arguments.ts";

/** Long enough for a test suite from `agents.allow_commands`. The supervisor holds the limit on the whole run. */
const TOOL_TIMEOUT_MS = 10 * MINUTE_MS;

export const driver: Driver = {
  run,
  resume: (host, { agent, runDir, worktree, sandboxEnv = {} }) =>
    Promise.try(() => {
      // The rules may have been tightened since the run.
      saveSession(host, runDir, { ...loadSession(host, runDir), rules: agent.rules });
      return { ...screen(host, worktree, [`--resume=${runDir}`]), env: sandboxEnv };
    }),
  async work(host, { worktree, model, prompt, handle }): Promise<InteractiveCommand> {
    // Kept in the worktree's git folder, so that it is removed with the worktree.
    const file = join(await gitDirOf(host, worktree), `pablo-work-${handle}.json`);
    const options = ["--allow-write", `--conversation=${file}`, ...modelFlag(model)];
    return screen(host, worktree, [...options, ...prompt === null ? [] : ["--", firstMessage(host, prompt)]]);
  },
};

async function run(host: Host, request: SessionRequest, observer: SessionObserver): Promise<SessionOutcome> {
  const { agent: { rules, steps }, model, prompt, worktree, push, runDir } = request;
  const role = withBudgetNotice(request.agent).prompt;
  const endpoint = resolveEndpoint(host, { model: model ?? undefined });
  const tracePath = join(runDir, RUN_TRACE_FILE);
  // A run that is tried again keeps its folder.
  removePath(tracePath);
  const captureContent = host.env.PABLO_CAPTURE_CONTENT === "1";
  const trace = openTrace(host, tracePath, { captureContent, redact: endpoint.keys.redact });
  const limits = { toolTimeoutMs: TOOL_TIMEOUT_MS, steps: steps ?? undefined };
  const settings = { endpoint, role, rules, push, shell: true, filesystem: true, limits, trace };
  const session = openSession(createHost({ ...host, env: { ...host.env, ...request.sandboxEnv } }), settings, worktree);
  observer.onHandle(`builtin:${session.id}`);

  const messages: ModelMessage[] = [];
  const onEvent = (event: TurnEvent): void => {
    const line = event.type === "model_finished" ? event.text.trim() : progressLine(event);
    if (line) observer.onProgress(line);
  };
  const result = await runTurn(session, { prompt, messages, signal: observer.signal, onEvent });
  saveSession(host, runDir, { worktree, model, role: request.agent.prompt, rules, push, messages });
  const { answer, error, usage, cost, models, denied } = result;
  if (error) observer.onProgress(error.message);
  const cause = result.isTemporary ? "temporary" : null;
  return { exitCode: error ? 1 : 0, answer, error: error?.message ?? null, cause, usage, cost, models, denied };
}

function screen(host: Host, cwd: string, args: string[]): InteractiveCommand {
  return { argv: [callbackExecutable(host), "tui", ...args], cwd, env: {} };
}
