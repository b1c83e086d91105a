import { backendNamed } from "../backends/registry.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS, timestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { tryLock } from "../platform/lock.ts";
import { type FinalStatus, isFinal } from "./run.ts";
import { claimRun, readRun, readStoredRun, runFile, saveRun } from "./run_store.ts";

/** The ten seconds between SIGTERM and SIGKILL, and room for the supervisor to clean up. */
const STOP_LIMIT_MS = 60 * SECOND_MS;

/** Ends a run and waits until it has ended. It asks through a file, so no signal can reach a reused pid. */
export async function stopRun(host: Host, runId: string): Promise<void> {
  const run = readRun(host, runId);
  const { label, loadServer } = backendNamed(run?.backend);
  if (run?.status === "running" && run.handle && loadServer) {
    throw new PabloError(`Cannot stop ${run.agent}: its session runs in ${label}'s own server`, {
      hint: `Stop session ${run.handle} in ${label}. The run then ends by itself.`,
    });
  }
  writeFileAtomically(runFile(host, runId, "stop"), "");
  const deadline = host.monotonicMs() + STOP_LIMIT_MS;
  while (!isFinal(readRun(host, runId)?.status ?? "stopped")) {
    if (await endUnstartedRun(host, runId, "stopped", null)) return;
    if (host.monotonicMs() > deadline) {
      throw new PabloError(`Cannot stop run ${runId}: its supervisor does not answer`, {
        hint: "See what it is doing with: pablo agent:logs",
      });
    }
    await host.sleep(100);
  }
}

/** Ends a run that no supervisor has claimed, so that none ever will. False if one has. */
export async function endUnstartedRun(
  host: Host,
  runId: string,
  status: FinalStatus,
  error: string | null,
): Promise<boolean> {
  using lock = await tryLock(host, runFile(host, runId, "lock"));
  if (!lock || !claimRun(host, runId)) return false;
  const run = readStoredRun(host, runId);
  if (run) saveRun(host, { ...run, status, error, backend: "unknown", finished_at: timestamp(host.now()) });
  return true;
}
