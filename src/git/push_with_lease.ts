import type { Host } from "../platform/host.ts";
import { wakeWatcher } from "../platform/wake_watcher.ts";
import { GitError, runGit } from "./git.ts";

const HOOK_OUTPUT_LENGTH = 200;

/**
 * The arguments of every push, the conflict resolver's included. A lease that named a commit would switch
 * `--force-if-includes` off, and a bare branch name could be mapped to another branch by the user's settings.
 */
export function leasePushArguments(remote: string, branch: string): string[] {
  return ["push", "--force-with-lease", "--force-if-includes", remote, `refs/heads/${branch}:refs/heads/${branch}`];
}

/** The only code that pushes. `lease-failed`: the remote branch holds a commit that the local one has never had. */
export async function pushWithLease(
  host: Host,
  worktree: string,
  { remote, branch }: { remote: string; branch: string },
): Promise<"pushed" | "lease-failed"> {
  const result = await runGit(host, worktree, leasePushArguments(remote, branch));
  if (result.code === 0) {
    wakeWatcher(host);
    return "pushed";
  }
  // "cannot lock ref" is what the server says when another push came in while this one was under way.
  const isLease = /\((stale info|remote ref updated since checkout)\)|cannot lock ref .* but expected/;
  if (isLease.test(result.stderr)) return "lease-failed";
  // A pre-push hook explains itself on either stream. A test run ends with its verdict, so the end is kept.
  const explanation = result.stdout.trim().slice(-HOOK_OUTPUT_LENGTH);
  throw new GitError("push", { ...result, stderr: `${explanation}\n${result.stderr}` });
}
