import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { type Argv, complaintOf, findProgram, runProgram } from "../../platform/program.ts";

const LIMIT = { timeoutMs: 120 * SECOND_MS };

/** Asks a service manager a yes/no question. A missing program means no. */
export async function succeeds(host: Host, argv: Argv): Promise<boolean> {
  return findProgram(host, argv[0]) !== null && (await runProgram(host, argv, LIMIT)).code === 0;
}

export async function demand(host: Host, argv: Argv): Promise<void> {
  const result = await runProgram(host, argv, LIMIT);
  if (result.code === 0) return;
  throw new PabloError(`Cannot run "${argv.join(" ")}": ${summaryOf(complaintOf(result))}`, {
    hint: "Mend that and repeat the command, or do without services: pablo system:install --without-scheduler",
  });
}
