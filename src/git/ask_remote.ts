import { SECOND_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

export interface RemoteBranches {
  names: string[];
  /** Null when the remote's HEAD names no branch that exists. */
  defaultBranch: string | null;
}

/** Short, since someone is waiting and every caller can do without the answer. */
const ANSWER_LIMIT_MS = 15 * SECOND_MS;

/** The branches that the remote has now, whatever this clone follows. It changes nothing. */
export async function askRemote(host: Host, cwd: string, remote: string): Promise<RemoteBranches> {
  const args = ["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"];
  const listing = await git(host, cwd, args, { timeoutMs: ANSWER_LIMIT_MS });
  return {
    names: listing.match(/(?<=^\w+\trefs\/heads\/).+/gm) ?? [],
    defaultBranch: listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1] ?? null,
  };
}
