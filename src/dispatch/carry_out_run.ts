import { basename, dirname } from "node:path";
import { backendNamed, FALLBACK_BACKEND } from "../backends/registry.ts";
import { loadConfig } from "../config/load_config.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { appendText } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { printable } from "../platform/printable.ts";
import { logFallback } from "../runs/fallback_log.ts";
import { handOver } from "../runs/hand_over.ts";
import type { Run } from "../runs/run.ts";
import { isClaimed, readStoredRun } from "../runs/run_store.ts";
import { superviseRun } from "../runs/supervise.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { reportRun } from "../tasks/report_run.ts";
import { withTaskIfPresent } from "../tasks/task_store.ts";
import { performRun } from "./perform_run.ts";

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
