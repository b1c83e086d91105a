import * as z from "zod";
import { pathExists, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { BackendUse, SetUpProblem } from "../backend.ts";
import { callOrca } from "./call_orca.ts";
import { countSessions } from "./count_sessions.ts";

const Repositories = z.object({
  repos: z.array(z.object({ path: z.string(), externalWorktreeVisibility: z.string().optional() })),
});

/** Orca hides the worktrees that it did not create, and with them the terminals and sessions of PABLO's tasks. */
export async function findHiddenWorktrees(
  host: Host,
  { checkout, worktrees }: BackendUse,
): Promise<SetUpProblem | null> {
  // A closed or failing Orca is the probe's to report.
  const answer = await callOrca(host, ["repo", "list"]).catch(() => null);
  const shown = await countSessions(host, worktrees).catch(() => null);
  const repository = Repositories.safeParse(answer).data?.repos.find(({ path }) => path === realPath(checkout));
  const isUnlisted = (worktree: string): boolean => pathExists(worktree) && shown?.has(worktree) === false;
  if (repository?.externalWorktreeVisibility !== "hide" && !worktrees.some(isUnlisted)) return null;
  return {
    stopsRuns: false,
    message: "Orca hides its tasks' worktrees, so their terminals cannot be seen and their sessions are unknown",
    hint: 'In Orca\'s sidebar, choose "Show hidden worktrees" for this repository.',
  };
}
