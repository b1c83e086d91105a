import type { Terminals } from "../backends/backend.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { messageOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Run } from "../runs/run.ts";
import { isClaimed } from "../runs/run_store.ts";
import { terminalCommand } from "../runs/start_run.ts";

/** Room for a slow shell profile. */
const CLAIM_LIMIT_MS = 30 * SECOND_MS;

/**
 * Has the run supervised in a terminal of the backend. Returns null once it is claimed, or else why it is not. The
 * terminal may still start after that; the claim then decides which of the two supervisors has the run.
 */
export async function handOver(host: Host, run: Run, terminals: Terminals): Promise<string | null> {
  const terminal = { worktree: run.worktree, title: `pablo:${run.agent}`, command: terminalCommand(host, run) };
  try {
    await terminals.open(host, terminal);
  } catch (error) {
    return messageOf(error);
  }
  for (const deadline = host.monotonicMs() + CLAIM_LIMIT_MS; host.monotonicMs() < deadline; await host.sleep(100)) {
    if (isClaimed(host, run.run_id)) return null;
  }
  return `Its terminal did not start the run within ${CLAIM_LIMIT_MS / SECOND_MS} s`;
}
