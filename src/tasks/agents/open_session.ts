import { type AgentName, isScript } from "../../domain/agent_name.ts";
import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { ownResumeCommand } from "../../runs/resume_command.ts";
import { isFinal, type Run } from "../../runs/run.ts";
import { readRun } from "../../runs/run_store.ts";
import { RUNTIME_NAMES, RUNTIMES } from "../../runtimes/registry.ts";
import type { InteractiveCommand } from "../../runtimes/runtime.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { requiredRun } from "./plan.ts";
import { sessionRequest } from "./session_request.ts";

/** The record of the task's latest agent run, or of that agent's latest, which must have ended. */
export function runToResume(host: Host, task: Task, chosen?: AgentName): Run {
  const { agent, run_id: runId, status } = requiredRun(host, task, chosen);
  if (!isFinal(status)) {
    throw new PabloError(`Cannot resume ${agent}: it is still ${status}`, {
      hint: "Follow it with pablo agent:logs --follow, or end it with pablo agent:stop.",
    });
  }
  const run = runId ? readRun(host, runId) : null;
  if (run) return run;
  const own = ownResumeCommand(task.agent_launches[agent]?.session_id ?? "");
  throw new PabloError(`Cannot resume ${agent}: its run is not on disk`, {
    hint: own ? `This reopens the session, but not with PABLO's launch flags: ${own}` : "Run: pablo task:relaunch",
  });
}

/** Reopens an ended run's session, on the runtime that it ran on, under the rules as they are now. */
export async function resumeSession(context: ProjectContext, run: Run): Promise<InteractiveCommand> {
  const { agent, handle } = run;
  const runtime = RUNTIME_NAMES.find((name) => name === run.runtime);
  if (isScript(agent) || !handle || !runtime) {
    throw new PabloError(`Cannot resume ${agent}: its run never opened a session`, {
      hint: "Read its log with pablo agent:logs, and try again with pablo task:relaunch.",
    });
  }
  const request = await sessionRequest(context, { ...run, agent }, "");
  return await (await RUNTIMES[runtime].loadDriver()).resume(context.host, request, handle);
}
