import { NotStartedError } from "../backends/backend.ts";
import { BACKEND_NAMES, backendNamed, backendProblem, BACKENDS, FALLBACK_BACKEND } from "../backends/registry.ts";
import {
  type AgentName,
  AGENTS,
  type AnalystName,
  isAnalyst,
  isScript,
  RESOLVER,
  YOLO_COMMIT,
  YOLO_IMPLEMENT,
} from "../domain/agent_name.ts";
import { missingSections } from "../domain/plan_sections.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { createHost, type Host } from "../platform/host.ts";
import { logFallback } from "../runs/fallback_log.ts";
import type { Run } from "../runs/run.ts";
import { runFile } from "../runs/run_store.ts";
import { type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import { noOutcome, type SessionObserver, type SessionOutcome, type SessionRequest } from "../runtimes/runtime.ts";
import { superviseResolver } from "../sync/supervise_resolver.ts";
import { sessionRequest } from "../tasks/agents/session_request.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { readTask } from "../tasks/task_store.ts";
import { superviseImplementer } from "../yolo/supervise_implementer.ts";
import { superviseShipping } from "../yolo/supervise_shipping.ts";
import { fetchContext } from "./context/fetch_context.ts";
import { savePatch } from "./save_patch.ts";
import { runStartupScript } from "./startup_script.ts";

export interface RunObserver extends SessionObserver {
  /** Called when the run falls back from its backend to another. */
  onBackend(backend: string): void;
}

type AgentRunRecord = Run & { agent: AgentName };

/** A session that leads to a change runs between checks of its own. */
const WRITERS: Record<Exclude<AgentName, AnalystName>, typeof superviseResolver> = {
  [RESOLVER]: superviseResolver,
  [YOLO_IMPLEMENT]: superviseImplementer,
  [YOLO_COMMIT]: superviseShipping,
};

/** Does what a run is for, once its turn has come. */
export function performRun(context: ProjectContext, run: Run, observer: RunObserver): Promise<SessionOutcome> {
  const { agent } = run;
  if (isScript(agent)) return runStartupScript(context, run, observer);
  if (!isAnalyst(agent)) {
    return WRITERS[agent](
      context,
      run,
      observer,
      (inner, watcher) => runAgent(inner, { ...run, agent }, { ...observer, ...watcher }),
    );
  }
  return runAgent(context, { ...run, agent }, observer);
}

async function runAgent(
  context: ProjectContext,
  run: AgentRunRecord,
  observer: RunObserver,
): Promise<SessionOutcome> {
  const { host, config, project } = context;
  const runtime = config.setting("agent_runtime");
  if (runtime !== run.runtime) throw new PabloError(`agent_runtime changed to ${runtime} while the run was queued`);
  const promptFile = runFile(host, run.run_id, "prompt.txt");
  const allowed = project.agents.allow_commands[run.agent];
  const prompt = [
    await Deno.readTextFile(promptFile),
    allowed.length > 0 ? `This project also lets you run (agents.allow_commands): ${allowed.join("; ")}` : "",
    await prefetch(context, run, observer),
  ].filter(Boolean).join("\n\n");
  writeFileAtomically(promptFile, prompt);
  const request = await sessionRequest(context, run, prompt);
  const { noSandbox } = request;
  if (noSandbox) observer.onProgress(`No sandbox: ${noSandbox.why}. ${noSandbox.remedy ?? ""}`.trimEnd());
  if (observer.signal.aborted) return noOutcome(null);
  const outcome = await runOnRuntime(context, { ...run, runtime }, request, observer);
  if (!observer.signal.aborted) await savePatch(host, run, observer.onProgress);
  return outcome.answer
    ? { ...outcome, missingSections: missingSections(request.agent.prompt, outcome.answer, outcome.wasCutShort) }
    : outcome;
}

async function runOnRuntime(
  { host, config }: ProjectContext,
  run: Run & { runtime: RuntimeName },
  request: SessionRequest,
  observer: RunObserver,
): Promise<SessionOutcome> {
  const inServer = await runInServer(host, run, request, observer);
  if (inServer) return inServer;

  const driver = await RUNTIMES[run.runtime].loadDriver();
  const isWatched = backendNamed(run.backend).loadTerminals !== undefined;
  const remotely = driver.runRemotely && !isWatched && config.setting("claude_code.remote_control")
    ? await driver.runRemotely(host, request, observer)
    : null;
  return remotely ?? (observer.signal.aborted ? noOutcome(null) : await driver.run(host, request, observer));
}

/** Null when the run's backend has no server of its own, or that did not start the agent. */
async function runInServer(
  host: Host,
  run: Run & { runtime: RuntimeName },
  request: SessionRequest,
  observer: RunObserver,
): Promise<SessionOutcome | null> {
  const backend = BACKEND_NAMES.find((name) => name === run.backend);
  const server = backend && await BACKENDS[backend].loadServer?.();
  if (!backend || !server) return null;
  try {
    const mismatch = backendProblem(backend, run.runtime);
    if (mismatch) throw new NotStartedError(mismatch);
    return await server.run(host, request, observer);
  } catch (error) {
    if (!(error instanceof NotStartedError) || observer.signal.aborted) throw error;
    observer.onProgress(logFallback(host, run, error));
    observer.onBackend(FALLBACK_BACKEND);
    return null;
  }
}

/** Best effort: an agent that is given nothing fetches what it needs by itself. */
async function prefetch(
  context: ProjectContext,
  run: AgentRunRecord,
  { signal, onProgress }: SessionObserver,
): Promise<string> {
  const task = readTask(context.host, run);
  if (!task || !AGENTS[run.agent].context) return "";
  try {
    return await fetchContext({ ...context, host: createHost({ ...context.host, signal }) }, run.agent, task);
  } catch (error) {
    onProgress(`No context was fetched up front: ${summaryOf(error)}`);
    return "";
  }
}
