/**
 * The failures that PABLO treats differently from the rest. `temporary`: a quota, a rate limit, an overloaded provider
 * or the network, so the run is tried again later. `terminated`: its supervisor got SIGTERM, as at a shutdown.
 */
export const FAILURE_CAUSES = ["temporary", "terminated"] as const;

export type FailureCause = typeof FAILURE_CAUSES[number];

const TEMPORARY =
  /rate.?limit|quota|usage limit|hit your [\w ]*limit|too many requests|overloaded|\b(429|50[0234]|529)\b|network|connection (error|refused|reset|closed)|(unable to|cannot) connect|fetch failed|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT/i;

/** Classifies what a runtime or its provider said of a failure. */
export function causeFromText(said: string | null | undefined, worktree: string): FailureCause | null {
  // The text may name the worktree, and a branch may be called "shop-429" or "fix-network".
  return said && TEMPORARY.test(said.replaceAll(worktree, "")) ? "temporary" : null;
}
