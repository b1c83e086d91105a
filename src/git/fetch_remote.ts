import type { Host } from "../platform/host.ts";
import { git, tryGit } from "./git.ts";

/** Fetches and forgets the branches that are gone. The user's own tags and refs stay, whatever git's settings say. */
export async function fetchRemote(host: Host, cwd: string, remote: string): Promise<void> {
  const refspecs = (await tryGit(host, cwd, ["config", "--get-all", `remote.${remote}.fetch`]))?.split("\n") ?? [];
  // A prune empties every destination of what the remote lacks: with `+refs/tags/*:refs/tags/*`, of unpushed tags.
  const tracking = refspecs.filter((refspec) => !/:(?!refs\/remotes\/)./.test(refspec));
  const source = tracking.length > 0
    ? ["--prune", "--refmap=", "--", remote, ...tracking]
    : ["--no-prune", "--", remote];
  // A `git pull` of the user's may be about to read FETCH_HEAD.
  await git(host, cwd, ["fetch", "--quiet", "--no-prune-tags", "--no-write-fetch-head", ...source]);
}
