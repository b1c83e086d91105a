// Each session that the user opens through PABLO holds a lock of its own, so it is seen whatever the backend.
import { join } from "node:path";
import { listFolder, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { acquireLock, isLocked } from "../../platform/lock.ts";
import { sha256 } from "../../platform/sha256.ts";
import { type TaskId, withTask } from "../task_store.ts";

/** Keeps closes and syncs off the worktree until the result is disposed of. One that is under way finishes first. */
export function holdWorkSession(host: Host, id: TaskId): Promise<Disposable> {
  return withTask(host, id, async () => {
    sessionFiles(host, id).filter((file) => !isLocked(file)).forEach(removePath);
    const file = join(host.paths.state, id.project, `${prefixOf(id)}${crypto.randomUUID()}.lock`);
    const lock = await acquireLock(host, file, 1000);
    return {
      [Symbol.dispose](): void {
        removePath(file);
        lock[Symbol.dispose]();
      },
    };
  });
}

export function hasWorkSession(host: Host, id: TaskId): boolean {
  return sessionFiles(host, id).some(isLocked);
}

function sessionFiles(host: Host, id: TaskId): string[] {
  const folder = join(host.paths.state, id.project);
  return listFolder(folder).filter(({ name }) => name.startsWith(prefixOf(id))).map(({ name }) => join(folder, name));
}

function prefixOf({ branch }: TaskId): string {
  return `.session-${sha256(branch).slice(0, 12)}-`;
}
