import { join } from "node:path";
import { isScript } from "../domain/agent_name.ts";
import { SECOND_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { tryLock } from "../platform/lock.ts";
import { oldestFirst, type Run } from "../runs/run.ts";
import { listSupervisedRuns, readSupervisedRun } from "../runs/run_store.ts";

const RECHECK_MS = 400;

interface SlotRequest {
  slots: number;
  signal: AbortSignal;
  /** Must record the run as running. It is called under the queue's lock, so that no slot is given out twice. */
  take(): void;
  show(text: string): void;
}

/** Waits until the run's turn comes, or the signal is aborted. */
export async function waitForSlot(host: Host, run: Run, { slots, signal, take, show }: SlotRequest): Promise<void> {
  let ahead: Run[] = [];
  let hasExplained = false;
  for (; !signal.aborted; await host.sleep(RECHECK_MS, signal)) {
    // While those seen last time still fill the slots, there is no need to look through every old run's folder.
    ahead = ahead.filter((other) => readSupervisedRun(host, other.run_id));
    if (ahead.length >= slots) continue;
    using lock = await tryLock(host, join(host.paths.agents, "queue.lock"), SECOND_MS);
    if (!lock) continue;
    ahead = listSupervisedRuns(host).filter((other) => isAhead(other, run));
    if (ahead.length < slots) return take();
    if (!hasExplained) show(`Queued behind ${ahead.length}: agents.max_concurrent is ${slots}.`);
    hasExplained = true;
  }
}

function isAhead(other: Run, run: Run): boolean {
  if (isScript(other.agent) || other.run_id === run.run_id) return false;
  return other.status === "running" || oldestFirst(other, run) < 0;
}
