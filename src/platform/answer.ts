import type * as z from "zod";
import { messageOf, PabloError, RateLimitError } from "./errors.ts";

/** Parses what a service sent, naming the first field that is not as expected. */
export function parseAnswer<T>(service: string, shape: z.ZodType<T>, value: unknown): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const place = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new PabloError(`${service} sent an unexpected answer${place}: ${issue?.message}`);
}

/** The error for a service's complaint that says to slow down; null for any other complaint. */
export function rateLimitIn(complaint: string): RateLimitError | null {
  return /rate limit|abuse detection|HTTP 429/i.test(complaint) ? new RateLimitError(complaint) : null;
}

/** Runs `work`, and words its failure as `Cannot <action>: <cause>`. It keeps the hint, and a rate limit stays one. */
export async function attempting<T>(action: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PabloError)) throw error;
    const Failure = error instanceof RateLimitError ? RateLimitError : PabloError;
    throw new Failure(`Cannot ${action}: ${messageOf(error)}`, { hint: error.hint, cause: error });
  }
}
