import { SECOND_MS } from "./clock.ts";
import { createHost, type Host } from "./host.ts";
import { endGroup, type GroupOptions, type GroupResult, runInGroup } from "./process_group.ts";
import { type Argv, runProgram } from "./program.ts";

const LISTING_LIMIT_MS = 5 * SECOND_MS;

/**
 * As `runInGroup`, but `stop` also ends the groups that the program's descendants have made for themselves. OpenCode 1
 * gives each shell command one, and leaves it running when it is told to quit.
 */
export async function runWithDescendants(
  host: Host,
  argv: Argv,
  { stop, ...options }: Omit<GroupOptions, "onStart"> & { stop: AbortSignal },
): Promise<GroupResult> {
  const listed = new AbortController();
  let leader: number | undefined;
  let ending: Promise<unknown> | undefined;
  const endAll = async (): Promise<unknown> => {
    // First, since a process whose parent has gone can no longer be traced to it.
    const groups = leader === undefined ? [] : await groupsBelow(host, leader);
    listed.abort();
    return Promise.all(groups.map((group) => endGroup(host, group, options.graceMs)));
  };
  const onStop = (): void => void (ending = endAll());
  if (stop.aborted) onStop();
  stop.addEventListener("abort", onStop);
  try {
    const signal = AbortSignal.any([listed.signal, options.signal].filter((one) => one !== undefined));
    return await runInGroup(host, argv, { ...options, signal, onStart: (pid) => leader = pid });
  } finally {
    stop.removeEventListener("abort", onStop);
    await ending;
  }
}

/** Empty on a system without `ps`, where the program's own group must still be ended. */
async function groupsBelow(host: Host, leader: number): Promise<number[]> {
  const listing = await runProgram(
    createHost({ ...host, signal: undefined }),
    ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="],
    { cwd: "/", timeoutMs: LISTING_LIMIT_MS },
  ).catch(() => null);
  const processes = [...(listing?.stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) *$/gm)]
    .map(([, pid, parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
  const below = (ancestor: number): number[] =>
    processes.filter(({ parent }) => parent === ancestor).flatMap(({ pid, group }) => [group, ...below(pid)]);
  return [...new Set(below(leader))].filter((group) => group !== leader);
}
