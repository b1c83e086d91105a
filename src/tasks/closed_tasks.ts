import { join } from "node:path";
import * as z from "zod";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { messageOf } from "../platform/errors.ts";
import { listFolder, readJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { sha256 } from "../platform/sha256.ts";
import { closingSchema, type Task } from "./task.ts";
import { decodeTask, encodeTask } from "./task_codec.ts";
import type { TaskId } from "./task_store.ts";

/** How long the trash keeps files and refs. The record of a closed task stays for good. */
export const TRASH_DAYS = 30;

const closedSchema = z.object({ ...closingSchema.shape, closed_at: z.string(), restored_at: z.string().optional() });

/** One close of a task: its last record, and where its work went. A branch has one for each time it was closed. */
export type ClosedTask = z.infer<typeof closedSchema> & { task: Task };

/** Newest first. A record that cannot be decoded is skipped with a warning. */
export function listClosedTasks(host: Host, { project, branch }: Partial<TaskId> = {}): ClosedTask[] {
  const projects = project === undefined ? listFolder(host.paths.state).map(({ name }) => name) : [project];
  const ending = branch === undefined ? ".json" : endingOf(branch);
  const files = projects.map((name) => folderOf(host, name)).flatMap((folder) =>
    listFolder(folder).filter(({ name }) => /^\d/.test(name) && name.endsWith(ending))
      .map(({ name }) => join(folder, name))
  );
  const closed = files.flatMap((file): ClosedTask[] => {
    try {
      const stored = z.looseObject(closedSchema.shape).safeParse(readJson(file)).data;
      if (!stored) throw new Error("it is damaged");
      return [{ ...stored, task: decodeTask(stored.task, host.now()) }];
    } catch (error) {
      host.warn(`Cannot read the closed task's record "${file}": ${messageOf(error)}`);
      return [];
    }
  });
  return closed.sort((a, b) => b.id.localeCompare(a.id, "en", { numeric: true }));
}

/** The branch's close with that id, or else its latest. Null when there is none. */
export function readClosedTask(host: Host, { project, branch }: TaskId, closeId?: string): ClosedTask | null {
  return listClosedTasks(host, { project, branch }).find(({ id }) => closeId === undefined || id === closeId) ?? null;
}

/** The caller holds the task's lock. */
export function saveClosedTask(host: Host, closed: ClosedTask): void {
  const { id, task } = closed;
  const file = join(folderOf(host, task.project), id + endingOf(task.branch));
  writeJsonAtomically(file, { ...closed, task: encodeTask(task) });
}

function folderOf(host: Host, project: string): string {
  return join(host.paths.state, project, "closed");
}

/** A hash, since a branch's name may already be as long as a file's can be. */
function endingOf(branch: string): string {
  return `~${sha256(branch).slice(0, 12)}.json`;
}
