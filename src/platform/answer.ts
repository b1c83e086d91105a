import type * as z from "zod";
import { messageOf, PabloError } from "./errors.ts";

/** Parses what a service sent, naming the first field that is not as expected. */
export function parseAnswer<T>(service: string, shape: z.ZodType<T>, value: unknown): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const place = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new PabloError(`${service} sent an unexpected answer${place}: ${issue?.message}`);
}

/** Runs `work`, and words its failure as `Cannot <action>: <cause>`, keeping the hint. */
export async function attempting<T>(action: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PabloError)) throw error;
    throw new PabloError(`Cannot ${action}: ${messageOf(error)}`, { hint: error.hint, cause: error });
  }
}
