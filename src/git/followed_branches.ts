import type { Host } from "../platform/host.ts";
import { git, runGit, tryGit } from "./git.ts";
import { listRemotes } from "./refs.ts";

export async function refspecsOf(host: Host, cwd: string, remote: string): Promise<string[]> {
  return (await tryGit(host, cwd, ["config", "--get-all", `remote.${remote}.fetch`]))?.split("\n") ?? [];
}

/** Whether the refspec, or the exclusion that starts with `^`, is about the branch. */
export function matchesBranch(refspec: string, branch: string): boolean {
  return destinationOf(refspec, branch) !== null;
}

/** Whether a fetch keeps `<remote>/<branch>` current. In a single-branch, shallow or bare clone it mostly does not. */
export function isFollowed(refspecs: readonly string[], remote: string, branch: string): boolean {
  return refspecs.some((refspec) => destinationOf(refspec, branch) === `refs/remotes/${remote}/${branch}`);
}

/** A pattern, since a plain name would fail every fetch while the remote lacks that branch. */
export function refspecFor(remote: string, branch: string): string {
  return `+refs/heads/${branch}*:refs/remotes/${remote}/${branch}*`;
}

/**
 * Makes a narrow clone follow the branch. It has to be a lasting setting: without it git keeps no record of the user's
 * own pushes, and refuses every push with a lease.
 */
export async function followBranch(host: Host, cwd: string, remote: string, branch: string): Promise<void> {
  if (isFollowed(await refspecsOf(host, cwd, remote), remote, branch)) return;
  if (!(await listRemotes(host, cwd)).includes(remote)) return;
  await git(host, cwd, ["config", "--add", `remote.${remote}.fetch`, refspecFor(remote, branch)]);
}

/** Takes back {@link followBranch}, with the ref that no fetch would keep current any more. */
export async function unfollowBranch(host: Host, cwd: string, branch: string): Promise<void> {
  for (const remote of await listRemotes(host, cwd)) {
    const unset = ["config", "--fixed-value", "--unset-all", `remote.${remote}.fetch`, refspecFor(remote, branch)];
    if (await tryGit(host, cwd, unset) === null) continue;
    await runGit(host, cwd, ["update-ref", "-d", `refs/remotes/${remote}/${branch}`]);
  }
}

function destinationOf(refspec: string, branch: string): string | null {
  const [source = "", destination = ""] = refspec.replace(/^[+^]/, "").split(":");
  const [start = "", end] = source.split("*");
  const ref = `refs/heads/${branch}`;
  if (end === undefined) return source === ref || source === branch ? destination : null;
  if (!ref.startsWith(start) || !ref.slice(start.length).endsWith(end)) return null;
  return destination.replace("*", () => ref.slice(start.length, ref.length - end.length));
}
