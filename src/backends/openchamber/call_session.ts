import * as z from "zod";
import { soundsTemporary, TemporaryError } from "../../domain/failure_cause.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf } from "../../platform/program.ts";
import { PROGRAM } from "./program.ts";

export const PATIENCE_MS = 15 * SECOND_MS;

const EXIT_BAD_USAGE = 2;

const Failure = z.object({ error: z.object({ message: z.string() }) });

/** It turned the request down before acting on it: an unknown agent or model, say. */
export class RejectedError extends PabloError {}

/** Runs `openchamber session <args>`. `waitMs` is how long the command itself was told to wait. */
export async function callSession<Reply>(
  host: Host,
  args: readonly string[],
  shape: z.ZodType<Reply>,
  waitMs = 0,
): Promise<Reply> {
  const options = { cwd: "/", timeoutMs: waitMs + PATIENCE_MS, graceMs: SECOND_MS };
  const output = await runInGroup(host, [PROGRAM, "session", ...args, "--json"], options);
  const printed = parseJson(output.stdout);
  const reply = shape.safeParse(printed);
  if (output.code === 0 && reply.success) return reply.data;
  const cause = Failure.safeParse(printed).data?.error.message ??
    (output.code === 0 ? `its answer is not that of the OpenChamber CLI: ${output.stdout}` : complaintOf(output));
  const message = `${PROGRAM} session ${args[0]} failed: ${cause}`;
  if (output.code === EXIT_BAD_USAGE) throw new RejectedError(message);
  throw soundsTemporary(cause) ? new TemporaryError(message) : new PabloError(message);
}

export const Status = z.object({ type: z.string() }).catch({ type: "unknown" }).transform(({ type }) => type);

export function isBusy(status: string): boolean {
  return status === "busy" || status === "retry";
}
