import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomically, writeJsonAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS, timestamp } from "../platform/clock.ts";
import { normaliseText, parseJson, readJson, readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { acquireLock, type Lock } from "../platform/lock.ts";
import { reportSchema, type SyncAction, type SyncReport } from "./report.ts";

const KEPT_RUNS = 200;

const logSchema = z.looseObject({
  timestamp: z.string(),
  project: z.string(),
  strategy: z.string().catch("rebase"),
  reports: z.array(reportSchema),
});
const historySchema = logSchema.extend({ apply: z.boolean().catch(false) });

export type SyncLog = z.infer<typeof logSchema>;
export type SyncHistoryEntry = z.infer<typeof historySchema>;

export interface HistoryFilter {
  limit?: number;
  /** Keeps the reports with these actions, and drops the runs that are then empty. */
  only?: readonly SyncAction[];
}

interface SyncLogHeading {
  project: string;
  strategy: string;
  apply: boolean;
}

/** Null before the first sync, and when the file cannot be decoded. */
export function readLastSync(host: Host, project: string): SyncLog | null {
  return logSchema.safeParse(readJson(lastPath(host, project))).data ?? null;
}

/** Past runs, newest first. */
export function readSyncHistory(host: Host, project: string, { limit, only }: HistoryFilter = {}): SyncHistoryEntry[] {
  const runs = historyLines(host, project).flatMap((line) => historySchema.safeParse(parseJson(line)).data ?? []);
  const matching = !only?.length ? runs : runs
    .map((run) => ({ ...run, reports: run.reports.filter(({ action }) => only.includes(action)) }))
    .filter(({ reports }) => reports.length > 0);
  return matching.reverse().slice(0, limit);
}

/** Makes a whole run the last one, and adds it to the history. */
export async function logSync(
  host: Host,
  run: SyncLogHeading & { reports: SyncReport[] },
): Promise<void> {
  using _lock = await lockLogs(host, run.project);
  const log = newLog(host, run, run.reports);
  writeLast(host, log);
  appendHistory(host, log, run.apply);
}

/** Records a result that is no part of a whole run: it replaces the branch's last report, and is added to the history. */
export async function logLateResult(host: Host, source: SyncLogHeading, report: SyncReport): Promise<void> {
  using _lock = await lockLogs(host, source.project);
  const last = readLastSync(host, source.project) ?? newLog(host, source, []);
  const index = last.reports.findIndex(({ branch }) => branch === report.branch);
  last.reports[index < 0 ? last.reports.length : index] = report;
  writeLast(host, last);
  appendHistory(host, newLog(host, source, [report]), source.apply);
}

/** Adds the resolver's session to the branch's last report. */
export async function logAgentHandle(host: Host, project: string, branch: string, handle: string): Promise<void> {
  using _lock = await lockLogs(host, project);
  const last = readLastSync(host, project);
  const report = last?.reports.find((candidate) => candidate.branch === branch);
  if (!last || !report) return;
  report.agent_handle = handle;
  writeLast(host, last);
}

function newLog(host: Host, { project, strategy }: SyncLogHeading, reports: SyncReport[]): SyncLog {
  return { timestamp: timestamp(host.now()), project, strategy, reports };
}

function stored(log: SyncLog): object {
  return { ...log, reports: log.reports.map(({ worktree: _worktree, target: _target, ...kept }) => kept) };
}

function writeLast(host: Host, log: SyncLog): void {
  writeJsonAtomically(lastPath(host, log.project), stored(log));
}

function appendHistory(host: Host, log: SyncLog, apply: boolean): void {
  const lines = [...historyLines(host, log.project), JSON.stringify({ apply, ...stored(log) })];
  writeFileAtomically(historyPath(host, log.project), `${lines.slice(-KEPT_RUNS).join("\n")}\n`);
}

function historyLines(host: Host, project: string): string[] {
  return normaliseText(readText(historyPath(host, project)) ?? "").split("\n").filter(Boolean);
}

function lockLogs(host: Host, project: string): Promise<Lock> {
  return acquireLock(host, `${historyPath(host, project)}.lock`, 30 * SECOND_MS);
}

function lastPath(host: Host, project: string): string {
  return join(host.paths.logs, `rebase-last-${project}.json`);
}

function historyPath(host: Host, project: string): string {
  return join(host.paths.logs, `sync-history-${project}.jsonl`);
}
