// The watcher's work runs in processes of its own. So the watcher stays small, a restart of it interrupts no rebase,
// and after an update the new executable makes the decisions.
import * as z from "zod";
import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { complaintOf, runAttached, runProgram } from "../../platform/program.ts";
import { callbackExecutable, ownExecutable } from "../../platform/self.ts";

const POLL_LIMIT_MS = 10 * MINUTE_MS;

const changedPollSchema = z.object({
  lines: z.array(z.string()),
  /** A task that is missing here was not polled. */
  tasks: z.array(z.object({ branch: z.string(), isDone: z.boolean(), error: z.string().nullable() })),
  rateLimited: z.boolean(),
});

export type ChangedPoll = z.infer<typeof changedPollSchema>;

export async function pollInChild(host: Host, project: string, branches: readonly string[]): Promise<ChangedPoll> {
  const argv = [executable(host), "internal:poll", "--", project, ...branches] as const;
  const result = await runProgram(host, argv, { timeoutMs: POLL_LIMIT_MS });
  const poll = changedPollSchema.safeParse(parseJson(result.stdout)).data;
  if (!poll) throw new PabloError(complaintOf(result).replace(/^pablo: /, ""));
  return { ...poll, lines: [...result.stderr.split("\n").filter(Boolean), ...poll.lines] };
}

export async function dispatchInChild(host: Host): Promise<void> {
  await runAttached(host, [executable(host), "system:dispatch"]);
}

function executable(host: Host): string {
  return ownExecutable(host) ?? callbackExecutable(host);
}
