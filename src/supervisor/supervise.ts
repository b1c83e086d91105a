import { basename, dirname } from "node:path";
import { backendNamed, FALLBACK_BACKEND } from "../backends/registry.ts";
import { loadConfig } from "../config/load_config.ts";
import { isScript } from "../domain/agent_name.ts";
import { TemporaryError } from "../domain/failure_cause.ts";
import { announcingNeeds } from "../inbox/needs_you.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { MINUTE_MS, SECOND_MS, timestamp } from "../platform/clock.ts";
import { messageOf, PabloError, summaryOf } from "../platform/errors.ts";
import { appendText, pathExists } from "../platform/files.ts";
import { createHost, type Host, startTimer } from "../platform/host.ts";
import { tryLock } from "../platform/lock.ts";
import { printable } from "../platform/printable.ts";
import { wakeWatcher } from "../platform/wake_watcher.ts";
import { logFallback } from "../runs/fallback_log.ts";
import { closingLine, type Run } from "../runs/run.ts";
import { logRunStarted } from "../runs/run_analytics.ts";
import { claimRun, isClaimed, readStoredRun, runFile, saveRun } from "../runs/run_store.ts";
import { noOutcome, type SessionOutcome } from "../runtimes/runtime.ts";
import { reportRun } from "../tasks/agents/report_run.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { withTaskIfPresent } from "../tasks/task_store.ts";
import { advanceYolo } from "../yolo/advance.ts";
import { handOver } from "./hand_over.ts";
import { performRun } from "./perform_run.ts";
import { waitForSlot } from "./queue.ts";

export interface Supervision {
  /** Whether this is the terminal that a backend opened for the run. Elsewhere `print` leads to the run's log. */
  inTerminal: boolean;
  print(line: string): void;
  /** Replaces the agent's session, in tests. Whatever it throws becomes the run's error. */
  perform?: typeof performRun;
}

export interface EndedRun {
  run: Run;
  context(): ProjectContext;
}

/** What is recorded of a run that was ended from outside, whatever its agent then said. */
const ENDINGS = {
  "stopped": { status: "stopped", error: null, cause: null },
  "timed-out": { status: "timed-out", error: "It ran past agents.timeout_minutes", cause: null },
  "terminated": {
    status: "failed",
    error: "Its supervisor was told to quit, as at a logout or shutdown",
    cause: "terminated",
  },
} as const;

type EndReason = keyof typeof ENDINGS;

/** Ctrl-C and a closed terminal are the user's doing. SIGTERM is the system's, and the user must learn of that. */
const SIGNALS: readonly [Deno.Signal, EndReason][] = [
  ["SIGINT", "stopped"],
  ["SIGHUP", "stopped"],
  ["SIGTERM", "terminated"],
];

const STOP_CHECK_MS = 200;

/** Carries the run in `folder` from its claim to its recorded end. Null if another supervisor has it, or ever had. */
export async function superviseRun(caller: Host, folder: string, supervision: Supervision): Promise<EndedRun | null> {
  const { inTerminal, perform = performRun } = supervision;
  const host = createHost({ ...caller, env: { ...caller.env, PABLO_AGENTS_DIR: dirname(dirname(folder)) } });
  const runId = basename(folder);
  const stored = readStoredRun(host, runId);
  if (!stored) throw new PabloError(`Cannot supervise "${folder}": it holds no run`);
  if (isClaimed(host, runId)) return null;

  // A backend with terminals runs this same function in one of them. If it does not, the run goes on here.
  const terminals = inTerminal ? undefined : await backendNamed(stored.backend).loadTerminals?.();
  const refusal = terminals && await handOver(host, stored, terminals);
  if (refusal === null) return null;

  // A configuration that cannot be read is the run's failure, to be recorded like any other.
  const [loading] = await Promise.allSettled([loadConfig(host)]);
  const context = (): ProjectContext => {
    if (loading.status === "rejected") throw loading.reason;
    return projectContext(host, loading.value, loading.value.project(stored.project));
  };

  // The lock comes before the claim, so that a claimed run with a free lock can only be a dead one.
  using lock = await tryLock(host, runFile(host, runId, "lock"), 5 * SECOND_MS);
  const run = lock && claimRun(host, runId) ? readStoredRun(host, runId) : null;
  if (!run) return null;

  const show = showing(run, supervision);
  const update = (fields: Partial<Run>): void => saveRun(host, Object.assign(run, fields));
  const ending = new AbortController();
  const { signal } = ending;
  using _stopRequests = watchForStop(runFile(host, runId, "stop"), (reason) => ending.abort(reason));
  const project = loading.status === "fulfilled" && loading.value.projects.find(({ name }) => name === run.project);
  await using _needs = project ? await announcingNeeds(host, project) : null;
  let outcome = noOutcome(null);
  try {
    if (refusal !== undefined) {
      show(logFallback(host, run, refusal));
      update({ backend: FALLBACK_BACKEND });
    }
    const { config } = context();
    const take = (): void => update({ status: "running", started_at: timestamp(host.now()) });
    if (isScript(run.agent)) take();
    else await waitForSlot(host, run, { slots: config.setting("agents.max_concurrent"), signal, take, show });

    if (!signal.aborted) {
      logRunStarted(host, run);
      const minutes = isScript(run.agent) ? 0 : config.setting("agents.timeout_minutes");
      const limitMs = Math.min(minutes * MINUTE_MS, 2 ** 31 - 1);
      // Time that the machine spends asleep does not count.
      using _timeLimit = limitMs > 0 ? startTimer(host, limitMs, () => ending.abort("timed-out")) : null;
      outcome = await perform(context(), run, {
        signal,
        onHandle: (handle) => update({ handle }),
        onBackend: (backend) => update({ backend }),
        onProgress: show,
      });
    }
  } catch (error) {
    outcome = { ...noOutcome(summaryOf(error)), cause: error instanceof TemporaryError ? "temporary" : null };
  }

  record(host, run, outcome, signal.reason);
  show(closingLine(run));
  await withTaskIfPresent(host, run, async (task) => {
    await reportRun(context(), task, run);
    await advanceYolo(context(), task, run);
  })
    .catch((error) => show(`The result is saved, but left for the next poll to report: ${messageOf(error)}`));
  wakeWatcher(host);
  return { run, context };
}

function showing({ log }: Run, { inTerminal, print }: Supervision): (text: string) => void {
  return (text) => {
    const line = printable(text);
    try {
      if (inTerminal && log) appendText(log, `${line}\n`);
      print(line);
    } catch {
      // The terminal was closed, or the disk is full. Neither may keep the run's end from being recorded.
    }
  };
}

function record(host: Host, run: Run, outcome: SessionOutcome, endedBy: EndReason | undefined): void {
  const { exitCode, usage, cost, models, denied, answer } = outcome;
  const error = fault(run, outcome);
  const ownEnding = { status: error ? "failed" : "succeeded", error, cause: error ? outcome.cause ?? null : null };
  const ending = endedBy ? ENDINGS[endedBy] : ownEnding;
  // Also kept from a run that failed: its status says how far to trust it.
  if (answer.trim()) writeFileAtomically(runFile(host, run.run_id, "plan.md"), `${answer.trimEnd()}\n`);
  const finishedAt = timestamp(host.now());
  if (outcome.missingSections?.length) run.missing_sections = outcome.missingSections;
  Object.assign(run, ending, { finished_at: finishedAt, exit_code: exitCode, usage, cost, models, denied });
  saveRun(host, run);
}

function fault(run: Run, { error, exitCode, answer }: SessionOutcome): string | null {
  if (error) return summaryOf(error);
  if (exitCode !== 0) return exitCode === null ? "It ended without an exit code" : `It exited with code ${exitCode}`;
  return isScript(run.agent) || answer.trim() ? null : "It ended without an answer";
}

function watchForStop(stopFile: string, stop: (reason: EndReason) => void): Disposable {
  const listeners = SIGNALS.map(([signal, reason]) => [signal, (): void => stop(reason)] as const);
  const check = (): void => {
    if (pathExists(stopFile)) stop("stopped");
  };
  check();
  const timer = setInterval(check, STOP_CHECK_MS);
  for (const [signal, listener] of listeners) Deno.addSignalListener(signal, listener);
  return {
    [Symbol.dispose](): void {
      clearInterval(timer);
      for (const [signal, listener] of listeners) Deno.removeSignalListener(signal, listener);
    },
  };
}
