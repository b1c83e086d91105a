import { timestamp } from "../platform/clock.ts";
import { isRecord } from "../platform/files.ts";
import { cacheFromCells } from "./cache.ts";
import { type Task, taskSchema } from "./task.ts";

export type TaskFields = Pick<Task, "project" | "branch" | "worktree_path"> & Partial<Task>;

/** No default can stand in for these: a later release may have written them, and work may hang on them. */
const DECISIVE_FIELDS = ["state", "state_before_waiting", "rewrite", "closing"] as const;

/** Throws a plain error that names the field when the value is no task record. */
export function decodeTask(stored: unknown, now: Date): Task {
  if (!isRecord(stored)) throw new Error("it is not a JSON object");
  const launches = Object.entries(isRecord(stored.agent_launches) ? stored.agent_launches : {});
  const parsed = taskSchema.safeParse({
    ...withTimes(stored, ["state_entered_at", "created_at", "updated_at"], now),
    issue: Array.isArray(stored.issue) ? null : stored.issue,
    agent_launches: Object.fromEntries(
      launches.map(([name, launch]) => [name, withTimes(isRecord(launch) ? launch : {}, ["launched_at"], now)]),
    ),
  });
  if (!parsed.success) throw new Error(`"${parsed.error.issues[0]?.path.join(".")}" is missing or invalid`);
  const task = parsed.data;
  const unreadable = DECISIVE_FIELDS.filter((name) => {
    const value = stored[name] ?? undefined;
    return value !== undefined && (name === "state" ? task.state !== value : (task[name] ?? undefined) === undefined);
  });
  if (unreadable.length > 0) task.unreadable = Object.fromEntries(unreadable.map((name) => [name, stored[name]]));
  task.cached ??= cacheFromCells(task);
  // Older records hold these in the cache alone.
  if (task.pr_state === undefined && task.cached?.pr) task.pr_state = task.cached.pr.state;
  if (!task.session_busy_at && task.cached?.sessions?.busy) task.session_busy_at = task.cached.sessions.seen_at;
  return task;
}

export function newTask(fields: TaskFields, now: Date): Task {
  return decodeTask(fields, now);
}

/** The record as it is stored, and as `task:info` prints it. */
export function encodeTask(task: Task): Record<string, unknown> {
  const isEmpty = (map: object | undefined): boolean => Object.keys(map ?? {}).length === 0;
  return {
    ...task,
    ...task.unreadable,
    unreadable: undefined,
    agent_launches: isEmpty(task.agent_launches) ? [] : task.agent_launches,
    included_files: isEmpty(task.included_files) ? undefined : task.included_files,
  };
}

function withTimes(stored: Record<string, unknown>, names: string[], now: Date): Record<string, unknown> {
  const missing = names.filter((name) => typeof stored[name] !== "string" || Number.isNaN(Date.parse(stored[name])));
  return { ...stored, ...Object.fromEntries(missing.map((name) => [name, timestamp(now)])) };
}
