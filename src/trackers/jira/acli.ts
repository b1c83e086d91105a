import type * as z from "zod";
import { parseAnswer, rateLimitIn } from "../../platform/answer.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import { complaintOf, runProgram } from "../../platform/program.ts";
import type { TrackerContext } from "../tracker.ts";

/** With a real session bus, a locked keyring makes acli wait for a password that nobody is there to type. */
export const ACLI_ENVIRONMENT = { DBUS_SESSION_BUS_ADDRESS: "unix:path=/nonexistent" };

/** acli ran and reported a failure. */
export class AcliError extends PabloError {}

/** Runs `acli jira workitem <args> --json`. */
export async function askJira<T>(context: TrackerContext, args: string[], shape: z.ZodType<T>): Promise<T> {
  const options = { cwd: context.repoPath, env: ACLI_ENVIRONMENT, timeoutMs: 45 * SECOND_MS };
  const result = await runProgram(context.host, ["acli", "jira", "workitem", ...args, "--json"], options);
  if (result.code === 0) return parseAnswer("acli", shape, parseJson(result.stdout));
  const complaint = complaintOf(result).replace(/^✗ (Error: )?/, "");
  throw rateLimitIn(complaint) ?? new AcliError(complaint, {
    hint: "Check the key, and the login with: acli jira auth status",
  });
}
