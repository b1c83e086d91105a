import { PabloError } from "../platform/errors.ts";

/**
 * The failures that PABLO treats differently from the rest. `temporary`: a quota, a rate limit, an overloaded provider
 * or the network, so the run is tried again later. `terminated`: its supervisor got SIGTERM, as at a shutdown.
 */
export const FAILURE_CAUSES = ["temporary", "terminated"] as const;

export type FailureCause = typeof FAILURE_CAUSES[number];

const TEMPORARY =
  /rate.?limit|quota|usage limit|hit your [\w ]*limit|too many requests|overloaded|\b(429|50[0234]|529)\b|network|connection (error|refused|reset|closed)|(unable to|cannot) connect|fetch failed|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT/i;

/** Thrown where an outside program's words tell of a failure that will pass. */
export class TemporaryError extends PabloError {}

/** Whether what a runtime, its provider or a backend said tells of a failure that will pass. */
export function soundsTemporary(said: string): boolean {
  return TEMPORARY.test(said);
}

export function causeFromText(said: string | null | undefined, worktree: string): FailureCause | null {
  // The text may name the worktree, and a branch may be called "shop-429" or "fix-network".
  return said && soundsTemporary(said.replaceAll(worktree, "")) ? "temporary" : null;
}
