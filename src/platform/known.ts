import { RateLimitError, summaryOf } from "./errors.ts";

/** A fact from outside, or why it could not be had. It keeps "unknown" apart from "none". */
export type Known<T> = { known: true; value: T } | { known: false; error: string; rateLimited?: true };

export function known<T>(value: T): Known<T> {
  return { known: true, value };
}

export function unknownBecause(error: unknown): Known<never> {
  return { known: false, error: summaryOf(error), ...error instanceof RateLimitError && { rateLimited: true } };
}

/** What `find` gives, or the reason that it threw. */
export async function settle<T>(find: () => T | Promise<T>): Promise<Known<T>> {
  try {
    return known(await find());
  } catch (error) {
    return unknownBecause(error);
  }
}
