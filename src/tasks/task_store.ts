import { join } from "node:path";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS, timestamp } from "../platform/clock.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { listFolder, normaliseText, parseJson, pathExists, readText, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { acquireLock, type Lock } from "../platform/lock.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Task } from "./task.ts";
import { decodeTask, encodeTask } from "./task_codec.ts";

export type TaskId = Pick<Task, "project" | "branch">;

const COMMAND_WAIT_MS = 30 * SECOND_MS;

/** How long a poll or sync waits for a task before leaving it to the next run. */
export const JOB_WAIT_MS = 2 * SECOND_MS;

/** Null when there is no such task. A record that cannot be decoded is an error. */
export function readTask(host: Host, id: TaskId): Task | null {
  return readRecord(host, recordPath(host, id));
}

/** The tasks of one project, or of all. A record that cannot be decoded is skipped with a warning. */
export function listTasks(host: Host, project?: string): Task[] {
  const projects = project === undefined ? listFolder(host.paths.state).map(({ name }) => name) : [project];
  const files = projects.map((name) => join(host.paths.state, name)).flatMap((folder) =>
    listFolder(folder).filter(({ name }) => /^[^.].*\.json$/.test(name)).map(({ name }) => join(folder, name))
  );
  return files.flatMap((file) => {
    try {
      const task = readRecord(host, file);
      if (task?.unreadable) host.warn(`Task "${task.branch}" is left alone: ${whyLeftAlone(host, task)}`);
      return task ?? [];
    } catch (error) {
      host.warn(messageOf(error));
      return [];
    }
  });
}

/** The caller holds the task's lock. */
export function saveTask(host: Host, task: Task): void {
  task.updated_at = timestamp(host.now());
  writeJsonAtomically(recordPath(host, task), encodeTask(task));
}

/** The caller holds the task's lock. */
export function deleteTask(host: Host, id: TaskId): void {
  removePath(recordPath(host, id));
  removePath(`${stemPath(host, id)}.lock`);
}

export function lockTask(host: Host, id: TaskId, waitMs = COMMAND_WAIT_MS): Promise<Lock> {
  return acquireLock(host, `${stemPath(host, id)}.lock`, waitMs);
}

/** Works on a freshly read record under the task's lock. A task that is gone or must be left alone is an error. */
export async function withTask<T>(host: Host, id: TaskId, work: (task: Task) => T | Promise<T>): Promise<T> {
  const outcome = await withTaskIfPresent(host, id, async (task) => ({ value: await work(task) }));
  if (outcome) return outcome.value;
  const task = readTask(host, id);
  const cause = task?.unreadable ? whyLeftAlone(host, task) : "it has just been closed";
  throw new PabloError(`Cannot change task "${id.branch}": ${cause}`);
}

/** As {@link withTask}, but null for such a task. {@link listTasks} warns of one that is left alone. */
export async function withTaskIfPresent<T>(
  host: Host,
  id: TaskId,
  work: (task: Task) => T | Promise<T>,
  waitMs = COMMAND_WAIT_MS,
): Promise<T | null> {
  using _lock = await lockTask(host, id, waitMs);
  const task = readTask(host, id);
  if (task) return task.unreadable ? null : await work(task);
  deleteTask(host, id);
  return null;
}

function whyLeftAlone(host: Host, task: Task): string {
  const fields = Object.keys(task.unreadable ?? {}).map((name) => `"${name}"`).join(" and ");
  return `this release cannot read its ${fields}. Update PABLO, or correct ${recordPath(host, task)}`;
}

function readRecord(host: Host, file: string): Task | null {
  const content = readText(file);
  try {
    return content === null ? null : decodeTask(parseJson(normaliseText(content)), host.now());
  } catch (error) {
    throw new PabloError(`Cannot read the task record "${file}": ${messageOf(error)}`, {
      hint: "Mend the file, or delete it and run pablo task:attach in the task's worktree.",
    });
  }
}

function stemPath(host: Host, { project, branch }: TaskId): string {
  return join(host.paths.state, project, branch.replaceAll("/", "__"));
}

/** `a/b` and `a__b` share a stem; whichever comes second gets a file with a hash in its name. */
function recordPath(host: Host, id: TaskId): string {
  const stem = stemPath(host, id);
  const plain = `${stem}.json`;
  if (!/\/|__/.test(id.branch)) return plain;
  const hashed = `${stem}~${sha256(id.branch).slice(0, 8)}.json`;
  if (pathExists(hashed)) return hashed;
  return (readRecord(host, plain)?.branch ?? id.branch) === id.branch ? plain : hashed;
}
