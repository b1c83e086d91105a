import pMap from "p-map";
import * as z from "zod";
import type { Host } from "../../platform/host.ts";
import type { SessionCounts } from "../backend.ts";
import { callSession, isBusy, Status } from "./call_session.ts";

const Listing = z.object({ sessions: z.array(z.object({ title: z.string().catch(""), status: Status })) });

/** OpenChamber lists by folder, so this is one call for each worktree. */
export async function countSessions(host: Host, worktrees: readonly string[]): Promise<Map<string, SessionCounts>> {
  const count = async (worktree: string): Promise<[string, SessionCounts]> => {
    const { sessions } = await callSession(
      host,
      ["list", "--dir", worktree, "--limit", "100", "--with-status"],
      Listing,
    );
    const busy = sessions.filter(({ status }) => isBusy(status)).length;
    // A session of PABLO's own that has ended waits for nobody: its run says how it went.
    const waiting =
      sessions.filter(({ title, status }) => status === "waiting" || (status === "idle" && !title.startsWith("pablo:")))
        .length;
    return [worktree, { busy, waiting }];
  };
  return new Map(await pMap(worktrees, count, { concurrency: 4 }));
}
