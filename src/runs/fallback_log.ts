import { join } from "node:path";
import { backendNamed } from "../backends/registry.ts";
import { timestamp } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import { appendText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { Run } from "./run.ts";

export function fallbackLogPath(host: Host, backend: string): string {
  return join(host.paths.agentLogs, `${backend}-fallback.log`);
}

/** Records why the run goes headless in place of the backend that it names. Returns the line for the run's own log. */
export function logFallback(host: Host, run: Run, reason: unknown): string {
  const { project, branch, agent, run_id: runId, backend } = run;
  const line = [timestamp(host.now()), project, branch, agent, runId].join(" ");
  appendText(fallbackLogPath(host, backend), `${line}: ${summaryOf(reason)}\n`);
  return `Running headless, not in ${backendNamed(backend).label}: ${summaryOf(reason)}`;
}
