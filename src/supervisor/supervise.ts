import { basename, dirname } from "node:path";
import { backendNamed, FALLBACK_BACKEND } from "../backends/registry.ts";
import { loadConfig } from "../config/load_config.ts";
import { STARTUP_SCRIPT } from "../domain/agent_name.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { MINUTE_MS, SECOND_MS, timestamp } from "../platform/clock.ts";
import { messageOf, PabloError, summaryOf } from "../platform/errors.ts";
import { appendText, pathExists } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { tryLock } from "../platform/lock.ts";
import { printable } from "../platform/printable.ts";
import { logFallback } from "../runs/fallback_log.ts";
import { closingLine, type Run } from "../runs/run.ts";
import { logRunStarted } from "../runs/run_analytics.ts";
import { claimRun, isClaimed, readStoredRun, runFile, saveRun } from "../runs/run_store.ts";
import type { SessionObserver, SessionOutcome } from "../runtimes/runtime.ts";
import { reportRun } from "../tasks/agents/report_run.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { withTaskIfPresent } from "../tasks/task_store.ts";
import { handOver } from "./hand_over.ts";
import { performRun } from "./perform_run.ts";
import { waitForSlot } from "./queue.ts";

export interface Supervision {
  /** Whether this is the terminal that a backend opened for the run. Elsewhere `print` leads to the run's log. */
  inTerminal: boolean;
  print(line: string): void;
}

export interface EndedRun {
  run: Run;
  context(): ProjectContext;
}

/** The whole life of a supervisor, given its run's folder. Null if another supervisor has the run. */
export async function carryOutRun(caller: Host, folder: string, supervision: Supervision): Promise<EndedRun | null> {
  const host = createHost({ ...caller, env: { ...caller.env, PABLO_AGENTS_DIR: dirname(dirname(folder)) } });
  const runId = basename(folder);
  const stored = readStoredRun(host, runId);
  if (!stored) throw new PabloError(`Cannot supervise "${folder}": it holds no run`);
  if (isClaimed(host, runId)) return null;

  const terminals = supervision.inTerminal ? undefined : await backendNamed(stored.backend).loadTerminals?.();
  const refusal = terminals && await handOver(host, stored, terminals);
  if (refusal === null) return null;

  // A configuration that cannot be read is the run's failure, to be recorded like any other.
  const [loading] = await Promise.allSettled([loadConfig(host)]);
  const context = (): ProjectContext => {
    if (loading.status === "rejected") throw loading.reason;
    return projectContext(host, loading.value, loading.value.project(stored.project));
  };
  const show = showing(stored, supervision);
  const run = await superviseRun(host, runId, {
    show,
    settleBackend(claimed): string {
      if (refusal === undefined) return claimed.backend;
      show(logFallback(host, claimed, refusal));
      return FALLBACK_BACKEND;
    },
    limits: () => ({
      slots: context().config.setting("agents.max_concurrent"),
      timeoutMinutes: context().config.setting("agents.timeout_minutes"),
    }),
    perform: (claimed, observer) => performRun(context(), claimed, observer),
    report: (ended) =>
      withTaskIfPresent(host, ended, (task) => reportRun(context(), task, ended)).then(
        () => {},
        (error) => show(`The result is saved, but left for the next poll to report: ${messageOf(error)}`),
      ),
  });
  return run && { run, context };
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

export interface RunObserver extends SessionObserver {
  /** When the run goes on somewhere else than it was meant to. */
  onBackend(backend: string): void;
}

/** What a supervisor is to do with its run. Whatever `limits` or `perform` throws becomes the run's error. */
export interface RunWork {
  /** Where the run happens, now that this supervisor has it. */
  settleBackend(run: Run): string;
  limits(): { slots: number; timeoutMinutes: number };
  perform(run: Run, observer: RunObserver): Promise<SessionOutcome>;
  /** Called once the result is saved, with the run's lock still held. */
  report(run: Run): Promise<void>;
  show(text: string): void;
}

/** What is recorded of a run that was ended from outside, whatever its agent then said. */
const ENDINGS = {
  "stopped": { status: "stopped", error: null },
  "timed-out": { status: "timed-out", error: "It ran past agents.timeout_minutes" },
  "terminated": { status: "failed", error: "Its supervisor was told to quit, as at a logout or shutdown" },
} as const;

type EndReason = keyof typeof ENDINGS;

/** Ctrl-C and a closed terminal are the user's doing. SIGTERM is the system's, and the user must learn of that. */
const SIGNALS: readonly [Deno.Signal, EndReason][] = [
  ["SIGINT", "stopped"],
  ["SIGHUP", "stopped"],
  ["SIGTERM", "terminated"],
];

const STOP_CHECK_MS = 200;

/** Carries one run from the queue to its recorded end. Returns null if another supervisor ever claimed it. */
export async function superviseRun(host: Host, runId: string, work: RunWork): Promise<Run | null> {
  if (!readStoredRun(host, runId)) throw new PabloError(`Cannot read run ${runId} in "${host.paths.runs}"`);
  // The lock comes before the claim, so that a claimed run with a free lock can only be a dead one.
  using lock = await tryLock(host, runFile(host, runId, "lock"), 5 * SECOND_MS);
  const run = lock && claimRun(host, runId) ? readStoredRun(host, runId) : null;
  if (!run) return null;

  const ending = new AbortController();
  using _stopRequests = watchForStop(runFile(host, runId, "stop"), (reason) => ending.abort(reason));
  const outcome = await attempt(host, run, work, ending).catch((error) => noOutcome(summaryOf(error)));
  record(host, run, outcome, ending.signal.reason);
  work.show(closingLine(run));
  await work.report(run);
  return run;
}

export function wasToldToQuit(run: Run): boolean {
  return run.error === ENDINGS.terminated.error;
}

export function noOutcome(error: string | null): SessionOutcome {
  return { exitCode: null, answer: "", error, usage: null, cost: null, models: [], denied: [] };
}

async function attempt(host: Host, run: Run, work: RunWork, ending: AbortController): Promise<SessionOutcome> {
  const { signal } = ending;
  const update = (fields: Partial<Run>): void => saveRun(host, Object.assign(run, fields));
  const take = (): void => update({ status: "running", started_at: timestamp(host.now()) });
  update({ backend: work.settleBackend(run) });
  const { slots, timeoutMinutes } = run.agent === STARTUP_SCRIPT ? { slots: 0, timeoutMinutes: 0 } : work.limits();
  if (run.agent === STARTUP_SCRIPT) take();
  else await waitForSlot(host, run, { slots, signal, take, show: work.show });
  if (signal.aborted) return noOutcome(null);

  logRunStarted(host, run);
  // Timers follow the monotonic clock, which stands still while the machine sleeps.
  const timeoutMs = Math.min(timeoutMinutes * MINUTE_MS, 2 ** 31 - 1);
  const timer = timeoutMs > 0 ? setTimeout(() => ending.abort("timed-out"), timeoutMs) : undefined;
  try {
    return await work.perform(run, {
      signal,
      onHandle: (handle) => update({ handle }),
      onBackend: (backend) => update({ backend }),
      onProgress: work.show,
    });
  } finally {
    clearTimeout(timer);
  }
}

function record(host: Host, run: Run, outcome: SessionOutcome, endedBy: EndReason | undefined): void {
  const { exitCode, usage, cost, models, denied, answer } = outcome;
  const cause = fault(run, outcome);
  const { status, error } = endedBy ? ENDINGS[endedBy] : { status: cause ? "failed" : "succeeded", error: cause };
  // Also kept from a run that failed: its status says how far to trust it.
  if (answer.trim()) writeFileAtomically(runFile(host, run.run_id, "plan.md"), `${answer.trimEnd()}\n`);
  const finishedAt = timestamp(host.now());
  Object.assign(run, { status, error, finished_at: finishedAt, exit_code: exitCode, usage, cost, models, denied });
  saveRun(host, run);
}

function fault(run: Run, { error, exitCode, answer }: SessionOutcome): string | null {
  if (error) return summaryOf(error);
  if (exitCode !== 0) return exitCode === null ? "It ended without an exit code" : `It exited with code ${exitCode}`;
  return run.agent === STARTUP_SCRIPT || answer.trim() ? null : "It ended without an answer";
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
