import * as z from "zod";
import { parseAnswer, rateLimitIn } from "../../platform/answer.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import { complaintOf, runProgram } from "../../platform/program.ts";
import type { TrackerContext } from "../tracker.ts";

const Failure = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** Runs `linear` in the checkout, whose `.linear.toml` may choose the workspace. */
export async function askLinear<T>(context: TrackerContext, args: string[], shape: z.ZodType<T>): Promise<T> {
  const options = { cwd: context.repoPath, timeoutMs: 45 * SECOND_MS };
  const result = await runProgram(context.host, ["linear", ...args], options);
  const answer = parseJson(result.stdout);
  const refusal = Failure.safeParse(answer).data?.errors[0]?.message;
  if (result.code === 0 && !refusal) return parseAnswer("linear", shape, answer);
  const complaint = refusal ?? complaintOf(result).replace(/^✗ /, "");
  throw rateLimitIn(complaint) ?? new PabloError(complaint, {
    hint: "Check the key, and the login with: linear auth whoami",
  });
}
