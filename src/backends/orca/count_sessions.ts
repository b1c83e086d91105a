import * as z from "zod";
import { realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { SessionCounts } from "../backend.ts";
import { callOrca, OrcaError } from "./call_orca.ts";

const Listing = z.object({
  // Older releases list no agents.
  worktrees: z.array(z.object({ path: z.string(), agents: z.array(z.object({ state: z.string() })).default([]) })),
  truncated: z.boolean().default(false),
});

/** One call, however many worktrees. If Orca cuts its list short, the worktrees not in it get no count. */
export async function countSessions(host: Host, worktrees: readonly string[]): Promise<Map<string, SessionCounts>> {
  const listing = Listing.parse(await callOrca(host, ["worktree", "ps", "--limit", "200"]).catch(noneIfClosed));
  const byPath = new Map(listing.worktrees.map(({ path, agents }) => [path, agents]));
  const counts = new Map<string, SessionCounts>();
  for (const worktree of worktrees) {
    const agents = byPath.get(realPath(worktree)) ?? byPath.get(worktree) ?? (listing.truncated ? null : []);
    if (!agents) continue;
    const busy = agents.filter(({ state }) => state === "working").length;
    counts.set(worktree, { busy, waiting: agents.length - busy });
  }
  return counts;
}

function noneIfClosed(error: unknown): unknown {
  if (error instanceof OrcaError && error.code === "runtime_unavailable") return { worktrees: [] };
  throw error;
}
