import { createHost, type Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Task } from "./task.ts";
import { listTasks, saveTask } from "./task_store.ts";

const BLOCK_SIZE = 10;
/** Ports 20000 to 29999: above the usual servers, and below those that systems give to outgoing connections. */
const FIRST_PORT = 20_000;
const BLOCK_COUNT = 1000;
/** On macOS, a server on one of these does not keep another from the same port. */
const ADDRESSES = ["127.0.0.1", "::1", "0.0.0.0"];

/** What the task's scripts, hooks and work sessions are told. */
export function taskEnvironment({ project, branch, worktree_path: worktree, port }: Task): Environment {
  return { PABLO_PROJECT: project, PABLO_TASK: branch, PABLO_WORKTREE: worktree, PABLO_PORT: port?.toString() };
}

/** Saves the task with a block of ports that nothing else has: its own, if that is still so. The caller holds its lock. */
export function saveWithPorts(host: Host, task: Task): void {
  const quiet = createHost({ ...host, warn: () => {} });
  const blocksOfOthers = (): Set<number | undefined> =>
    new Set(
      listTasks(quiet).filter(({ project, branch }) => project !== task.project || branch !== task.branch)
        .map(({ port }) => port),
    );
  const taken = blocksOfOthers();
  const offset = parseInt(sha256(task.worktree_path).slice(0, 8), 16);
  const blocks = Array.from({ length: BLOCK_COUNT }, (_, n) => FIRST_PORT + (offset + n) % BLOCK_COUNT * BLOCK_SIZE);
  for (const port of [...task.port ? [task.port] : [], ...blocks]) {
    if (taken.has(port) || portsInUse({ port }).length > 0) continue;
    task.port = port;
    saveTask(host, task);
    // Of two tasks that take a block at once, at least one sees the other here, and moves on.
    if (!blocksOfOthers().has(port)) return;
  }
  task.port = undefined;
  saveTask(host, task);
  host.warn(`"${task.branch}" has no PABLO_PORT: no ${BLOCK_SIZE} ports in a row are free from ${FIRST_PORT} on`);
}

/** For a task of a release that gave out no ports. The caller holds its lock. */
export function ensurePorts(host: Host, task: Task): Task {
  if (task.port === undefined) saveWithPorts(host, task);
  return task;
}

export function portsInUse({ port: first }: Pick<Task, "port">): number[] {
  if (first === undefined) return [];
  return Array.from({ length: BLOCK_SIZE }, (_, n) => first + n)
    .filter((port) => ADDRESSES.some((hostname) => isInUse(hostname, port)));
}

function isInUse(hostname: string, port: number): boolean {
  try {
    Deno.listen({ hostname, port }).close();
    return false;
  } catch (error) {
    // Any other failure is about the address, as on a machine without IPv6.
    return error instanceof Deno.errors.AddrInUse;
  }
}
