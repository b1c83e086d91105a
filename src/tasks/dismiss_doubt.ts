import type { Host } from "../platform/host.ts";
import type { Task } from "./task.ts";
import { saveTask, withTask } from "./task_store.ts";

/** Takes the resolver's doubt out of the inbox, unless a newer one has replaced the one that the user saw. */
export async function dismissDoubt(host: Host, task: Task, seen: string | undefined): Promise<boolean> {
  return await withTask(host, task, (fresh) => {
    if (fresh.resolver_doubt !== undefined && fresh.resolver_doubt !== seen) return false;
    saveTask(host, { ...fresh, resolver_doubt: undefined });
    return true;
  });
}
