import type { Host } from "../platform/host.ts";
import type { ProgramResult } from "../platform/program.ts";
import { followBranch, isFollowed, matchesBranch, refspecFor, refspecsOf } from "./followed_branches.ts";
import { git, GitError, gitLines, type GitOptions, runGit, tryGit } from "./git.ts";
import { isOwnPush, reflogOf } from "./history.ts";
import { commitOf } from "./refs.ts";

export interface FetchOptions {
  /** Fetched, and followed from now on, even if the clone was made to leave them out. */
  branches?: readonly string[];
  /** Git's option for how much more history a shallow clone gets. */
  depth?: string;
}

const DEEPER = ["--deepen=100", "--deepen=2000", "--unshallow"];

/** Fetches and forgets the branches that are gone. The user's own tags and refs stay, whatever git's settings say. */
export async function fetchRemote(
  host: Host,
  cwd: string,
  remote: string,
  { branches = [], depth }: FetchOptions = {},
): Promise<void> {
  // A prune empties every destination of what the remote lacks: with `+refs/tags/*:refs/tags/*`, of unpushed tags.
  const tracking = (await refspecsOf(host, cwd, remote)).filter((refspec) =>
    refspec.startsWith("^")
      ? !branches.some((branch) => matchesBranch(refspec, branch))
      : refspec.includes(":refs/remotes/")
  );
  const unfollowed = [...new Set(branches)].filter((branch) => !isFollowed(tracking, remote, branch));
  const before = await listRefs(host, cwd, remote);
  await fetchRefspecs(host, cwd, remote, [...tracking, ...unfollowed.map((name) => refspecFor(remote, name))], depth);
  const after = await listRefs(host, cwd, remote);

  for (const branch of unfollowed) {
    const exists = after.has(`refs/heads/${branch}`) || after.has(`refs/remotes/${remote}/${branch}`);
    if (exists) await followBranch(host, cwd, remote, branch);
  }
  for (const [ref, { sha }] of before) {
    const branch = ref.replace(`refs/remotes/${remote}/`, "");
    if (after.has(ref) || !after.get(`refs/heads/${branch}`)?.isCheckedOut) continue;
    await git(host, cwd, ["config", lastPushedKey(branch), sha]);
  }
}

/**
 * With a `pushurl`, fetches come from a repository that may lag behind the one that gets the pushes. Where a fetch has
 * undone the record of a push, this takes the branch from where it was pushed.
 */
export async function fetchFromPushUrl(host: Host, cwd: string, remote: string, branch: string): Promise<void> {
  const pushUrls = (await tryGit(host, cwd, ["remote", "get-url", "--push", "--all", "--", remote]))?.split("\n") ?? [];
  const [url] = pushUrls;
  if (!url || pushUrls.includes(await git(host, cwd, ["remote", "get-url", "--", remote]))) return;
  const ref = `refs/remotes/${remote}/${branch}`;
  const copy = await commitOf(host, cwd, ref);
  const pushed = copy ? (await reflogOf(host, cwd, ref)).find(isOwnPush)?.sha : await vanishedCopyOf(host, cwd, branch);
  if (!pushed || pushed === copy) return;
  const result = await runFetch(host, cwd, ["--no-tags", "--no-prune", "--", url, `+refs/heads/${branch}:${ref}`]);
  if (result.code !== 0 && !result.stderr.includes("couldn't find remote ref")) throw new GitError("fetch", result);
}

/** Fetches the refspecs among `args` and no others, whatever git's exit code. */
export function runFetch(host: Host, cwd: string, args: string[], options: GitOptions = {}): Promise<ProgramResult> {
  // The reflogs show later what was force-pushed away.
  const settings = [host.env.GIT_CONFIG_PARAMETERS, "'core.logAllRefUpdates'='true'"];
  const env = { GIT_CONFIG_PARAMETERS: settings.filter(Boolean).join(" ") };
  // A `git pull` of the user's may be about to read FETCH_HEAD.
  return runGit(host, cwd, ["fetch", "--quiet", "--no-write-fetch-head", "--refmap=", ...args], { ...options, env });
}

/** Where a checked-out branch's remote copy was when a fetch found it gone. The prune leaves no other trace of it. */
export function vanishedCopyOf(host: Host, cwd: string, branch: string): Promise<string | null> {
  return tryGit(host, cwd, ["config", lastPushedKey(branch)]);
}

/** Deepens a shallow clone until the tips' history meets the target's. Short of that, a rebase replays all of it. */
export async function fetchCommonHistory(
  host: Host,
  cwd: string,
  remote: string,
  { target, tips }: { target: string; tips: readonly string[] },
): Promise<void> {
  for (const depth of DEEPER) {
    if (!await git(host, cwd, ["rev-list", "--max-parents=0", ...tips, "--not", target, "--"])) return;
    if (await git(host, cwd, ["rev-parse", "--is-shallow-repository"]) !== "true") return;
    await fetchRemote(host, cwd, remote, { depth });
  }
}

async function fetchRefspecs(
  host: Host,
  cwd: string,
  remote: string,
  refspecs: string[],
  depth?: string,
): Promise<void> {
  if (refspecs.length === 0) return;
  const options = ["--prune", "--no-prune-tags", ...(depth ? [depth] : [])];
  const result = await runFetch(host, cwd, [...options, "--", remote, ...refspecs]);
  if (result.code === 0) return;
  // Git prunes only by patterns. A refspec that names one branch fails the fetch once that branch is gone.
  const missing = result.stderr.match(/couldn't find remote ref (\S+)/)?.[1];
  const dead = refspecs.find((refspec) => refspec.replace(/^\+/, "").startsWith(`${missing}:`));
  if (!dead) throw new GitError("fetch", result);
  await git(host, cwd, ["update-ref", "-d", dead.slice(dead.indexOf(":") + 1)]);
  await fetchRefspecs(host, cwd, remote, refspecs.filter((refspec) => refspec !== dead), depth);
}

async function listRefs(
  host: Host,
  cwd: string,
  remote: string,
): Promise<Map<string, { sha: string; isCheckedOut: boolean }>> {
  const format = "--format=%(refname) %(objectname) %(if)%(worktreepath)%(then)held%(end)";
  const lines = await gitLines(host, cwd, ["for-each-ref", format, "refs/heads/", `refs/remotes/${remote}/`]);
  const fields = lines.map((line) => line.split(" "));
  return new Map(fields.map(([ref = "", sha = "", held]) => [ref, { sha, isCheckedOut: held === "held" }]));
}

/** A setting in the branch's own section, so that git removes it with the branch. */
function lastPushedKey(branch: string): string {
  return `branch.${branch}.pabloLastPushed`;
}
