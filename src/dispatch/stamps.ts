import { join } from "node:path";
import * as z from "zod";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { readJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";

export const JOB_NAMES = ["poll", "sync", "main"] as const;

export type JobName = typeof JOB_NAMES[number];

const text = z.string().nullable().catch(null);
const stampSchema = z.object({ ran_at: z.number() });
const jobHealthSchema = z.looseObject({
  last_attempt_at: text,
  last_success_at: text,
  last_error: text,
  consecutive_failures: z.number().catch(0),
  failing_since: text,
  /** How many tasks had an error in the last attempt. */
  check_failures: z.number().catch(0),
});
const dispatchHealthSchema = z.looseObject({
  started_at: text,
  finished_at: text,
  outcome: z.enum(["running", "ok", "failed", "preflight-failed"]),
  detail: text,
});

export type JobHealth = z.infer<typeof jobHealthSchema>;
export type DispatchHealth = z.infer<typeof dispatchHealthSchema>;

/** When the job's last successful run began. Null if there was none, or the stamp cannot be read. */
export function lastSuccess(host: Host, project: string, job: JobName): Date | null {
  const stamp = stampSchema.safeParse(read(host, `${project}.${job}`)).data;
  return stamp ? new Date(stamp.ran_at * SECOND_MS) : null;
}

export function writeStamp(host: Host, project: string, job: JobName, ranAt: Date, durationMs: number): void {
  const stamp = { ran_at: ranAt.getTime() / SECOND_MS, duration_s: Math.round(durationMs / 10) / 100 };
  writeJsonAtomically(join(host.paths.stamps, `${project}.${job}`), stamp);
}

export function readJobHealth(host: Host, project: string, job: JobName): JobHealth {
  return jobHealthSchema.safeParse(read(host, `${project}.${job}.health`)).data ?? jobHealthSchema.parse({});
}

export function writeJobHealth(host: Host, project: string, job: JobName, health: JobHealth): void {
  writeJsonAtomically(join(host.paths.stamps, `${project}.${job}.health`), health);
}

export function readDispatchHealth(host: Host): DispatchHealth | null {
  return dispatchHealthSchema.safeParse(read(host, "dispatch.health")).data ?? null;
}

export function writeDispatchHealth(host: Host, health: DispatchHealth): void {
  writeJsonAtomically(join(host.paths.stamps, "dispatch.health"), health);
}

export function dispatchLockPath(host: Host): string {
  return join(host.paths.stamps, "dispatch.lock");
}

/** While it is held, the watcher's polls wait. They ignore the dispatcher's lock, which a long sync may hold. */
export function pauseLockPath(host: Host): string {
  return join(host.paths.stamps, "pause.lock");
}

function read(host: Host, name: string): unknown {
  return readJson(join(host.paths.stamps, name));
}
