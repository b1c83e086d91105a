import * as z from "zod";
import { realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { SessionCounts } from "../backend.ts";
import { callOrca, OrcaError } from "./call_orca.ts";

const Listing = z.object({
  // Older releases list no agents.
  worktrees: z.array(z.object({ path: z.string(), agents: z.array(z.object({ state: z.string() })).default([]) })),
});

/** One call for all. A worktree that Orca does not list gets no count: it may be hidden, or the list cut short. */
export async function countSessions(host: Host, worktrees: readonly string[]): Promise<Map<string, SessionCounts>> {
  const answer = await callOrca(host, ["worktree", "ps", "--limit", "200"]).catch((error) => {
    const isClosed = error instanceof OrcaError && error.code === "runtime_unavailable";
    if (isClosed) return { worktrees: worktrees.map((path) => ({ path })) };
    throw error;
  });
  const listing = Listing.parse(answer);
  const byPath = new Map(listing.worktrees.map(({ path, agents }) => [path, agents]));
  const counts = new Map<string, SessionCounts>();
  for (const worktree of worktrees) {
    const agents = byPath.get(realPath(worktree)) ?? byPath.get(worktree);
    if (!agents) continue;
    const busy = agents.filter(({ state }) => state === "working").length;
    counts.set(worktree, { busy, waiting: agents.length - busy });
  }
  return counts;
}
