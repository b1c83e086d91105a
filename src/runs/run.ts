import * as z from "zod";
import { LAUNCH_NAMES } from "../domain/agent_name.ts";
import { FAILURE_CAUSES } from "../domain/failure_cause.ts";

export const FINAL_STATUSES = ["succeeded", "failed", "timed-out", "stopped"] as const;
const RUN_STATUSES = ["queued", "running", ...FINAL_STATUSES] as const;

export type FinalStatus = typeof FINAL_STATUSES[number];
export type RunStatus = typeof RUN_STATUSES[number];

const optionalText = z.string().nullable().default(null);
const tokens = z.number().catch(0);

/** `run.json`. */
export const runSchema = z.looseObject({
  run_id: z.string(),
  project: z.string(),
  branch: z.string(),
  worktree: z.string(),
  agent: z.enum(LAUNCH_NAMES),
  runtime: optionalText,
  backend: z.string().catch("unknown"),
  model: optionalText,
  status: z.enum(RUN_STATUSES),
  created_at: z.string(),
  started_at: optionalText,
  finished_at: optionalText,
  exit_code: z.number().nullable().default(null),
  handle: optionalText,
  usage: z.looseObject({ input: tokens, output: tokens, reasoning: tokens, cache_read: tokens, cache_write: tokens })
    .nullable().catch(null),
  cost: z.number().nullable().default(null),
  models: z.array(z.string()).catch([]),
  log: optionalText,
  denied: z.array(z.object({ command: z.string(), reason: z.string() })).catch([]),
  error: optionalText,
  /** The sections that the agent's template asks for, and that its answer lacks. */
  missing_sections: z.array(z.string()).optional().catch(undefined),
  /** Absent from the records of earlier versions. */
  cause: z.enum(FAILURE_CAUSES).nullable().catch(null).optional(),
});

export type Run = z.infer<typeof runSchema>;

export function isFinal(status: RunStatus): status is FinalStatus {
  return status !== "queued" && status !== "running";
}

export function hasFailed(status: RunStatus): boolean {
  return status === "failed" || status === "timed-out";
}

/** How an ended run's log ends. */
export function closingLine({ agent, status, error }: Run): string {
  return `${agent} ${status}${error ? `: ${error}` : ""}`;
}

/** 16 hex digits. They begin with the time, which orders runs that were created within one second. */
export function newRunId(now: Date): string {
  return now.getTime().toString(16).padStart(11, "0") + crypto.randomUUID().slice(0, 5);
}

export function oldestFirst(a: Pick<Run, "created_at" | "run_id">, b: Pick<Run, "created_at" | "run_id">): number {
  return Date.parse(a.created_at) - Date.parse(b.created_at) || (a.run_id < b.run_id ? -1 : 1);
}
