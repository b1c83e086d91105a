import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

/** Fetches and forgets the branches that are gone. Local tags stay, even with `fetch.pruneTags`. */
export async function fetchRemote(host: Host, cwd: string, remote: string): Promise<void> {
  await git(host, cwd, ["fetch", "--quiet", "--prune", "--no-prune-tags", "--", remote]);
}
