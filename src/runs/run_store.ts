import { join } from "node:path";
import { causeFromText } from "../domain/failure_cause.ts";
import { writeFileAtomically, writeJsonAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS, timestamp } from "../platform/clock.ts";
import { listFolder, pathExists, readJson, readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { isLocked } from "../platform/lock.ts";
import { isFinal, oldestFirst, type Run, runSchema } from "./run.ts";

/** `claim` exists once a supervisor has taken the run; `lock` is held for its life; `stop` asks it to end the run. */
type RunFile = "run.json" | "prompt.txt" | "checks.json" | "plan.md" | "claim" | "lock" | "stop";

export function runFolder(host: Host, runId: string): string {
  return join(host.paths.runs, runId);
}

export function runFile(host: Host, runId: string, name: RunFile): string {
  return join(host.paths.runs, runId, name);
}

export type NewRun = Pick<
  Run,
  "run_id" | "project" | "branch" | "worktree" | "agent" | "runtime" | "backend" | "model"
>;

/** Writes the folder of a run that no supervisor has seen yet. */
export function createRun(host: Host, fields: NewRun, prompt: string): Run {
  const now = host.now();
  const run = runSchema.parse({ ...fields, status: "queued", cause: null, created_at: timestamp(now) });
  run.log = reserveLog(host, `${Math.floor(now.getTime() / SECOND_MS)}-${run.agent}`, run.run_id);
  writeFileAtomically(runFile(host, run.run_id, "prompt.txt"), prompt);
  saveRun(host, run);
  return run;
}

export function saveRun(host: Host, run: Run): void {
  writeJsonAtomically(runFile(host, run.run_id, "run.json"), run);
}

/** True for the first caller only, ever. That is what makes a run start at most once. */
export function claimRun(host: Host, runId: string): boolean {
  return createExclusively(runFile(host, runId, "claim"));
}

export function isClaimed(host: Host, runId: string): boolean {
  return pathExists(runFile(host, runId, "claim"));
}

export function isSupervised(host: Host, runId: string): boolean {
  return isLocked(runFile(host, runId, "lock"));
}

/** The run as it really stands: one that is claimed and unfinished, with nobody holding its lock, has failed. */
export function readRun(host: Host, runId: string): Run | null {
  const run = readStoredRun(host, runId);
  if (!run || isFinal(run.status) || !isClaimed(host, runId) || isSupervised(host, runId)) return run;
  // It may have finished between reading the record and testing the lock.
  const latest = readStoredRun(host, runId) ?? run;
  return isFinal(latest.status) ? latest : { ...latest, status: "failed", error: "Its supervisor died" };
}

export function readStoredRun(host: Host, runId: string): Run | null {
  const run = runSchema.safeParse(readJson(runFile(host, runId, "run.json"))).data ?? null;
  // Earlier versions stored only the error's text.
  if (run && run.cause === undefined) run.cause = causeFromText(run.error, run.worktree);
  return run;
}

/** Every run that is still on disk, oldest first. */
export function listRuns(host: Host): Run[] {
  return runIds(host).flatMap((runId) => readRun(host, runId) ?? []).sort(oldestFirst);
}

/** The unfinished runs that have a living supervisor, oldest first. */
export function listSupervisedRuns(host: Host): Run[] {
  return runIds(host).flatMap((runId) => readSupervisedRun(host, runId) ?? []).sort(oldestFirst);
}

/** Null unless the run is unfinished and has a living supervisor. */
export function readSupervisedRun(host: Host, runId: string): Run | null {
  const run = isSupervised(host, runId) ? readStoredRun(host, runId) : null;
  return run && !isFinal(run.status) ? run : null;
}

export function readPlan(host: Host, runId: string): string | null {
  return readText(runFile(host, runId, "plan.md"));
}

function runIds(host: Host): string[] {
  return listFolder(host.paths.runs).filter((entry) => entry.isDirectory).map((entry) => entry.name);
}

function reserveLog(host: Host, stem: string, runId: string): string {
  Deno.mkdirSync(host.paths.agentLogs, { recursive: true });
  const plain = join(host.paths.agentLogs, `${stem}.log`);
  if (createExclusively(plain)) return plain;
  const distinct = join(host.paths.agentLogs, `${stem}-${runId}.log`);
  createExclusively(distinct);
  return distinct;
}

function createExclusively(path: string): boolean {
  try {
    Deno.writeTextFileSync(path, "", { createNew: true });
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}
