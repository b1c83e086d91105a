import * as z from "zod";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf } from "../../platform/program.ts";
import { orcaProgram } from "./program.ts";

export const PATIENCE_MS = 15 * SECOND_MS;

const Reply = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), result: z.unknown() }),
  z.object({ ok: z.literal(false), error: z.object({ code: z.string(), message: z.string().catch("") }) }),
]);

export class OrcaError extends PabloError {
  constructor(message: string, readonly code: string) {
    super(message);
  }
}

/** Returns the reply's `result`. */
export async function callOrca(host: Host, args: readonly string[]): Promise<unknown> {
  const options = { cwd: "/", timeoutMs: PATIENCE_MS, graceMs: SECOND_MS, keepChildren: true };
  const output = await runInGroup(host, [orcaProgram(host.env), ...args, "--json"], options);
  const reply = Reply.safeParse(parseJson(output.stdout)).data;
  if (reply?.ok) return reply.result;
  const action = `Orca refused "${args.slice(0, 2).join(" ")}"`;
  if (!reply) throw new PabloError(`${action}: ${complaintOf(output)}`);
  throw new OrcaError(`${action}: ${reply.error.message} (${reply.error.code})`, reply.error.code);
}
