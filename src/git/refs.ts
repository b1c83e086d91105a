import { resolve } from "node:path";
import { realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { gitEntries, gitLines, tryGit } from "./git.ts";
import { isOwnPush, reflogOf } from "./history.ts";

/** The commit that a ref names, or null when there is none. */
export function commitOf(host: Host, cwd: string, ref: string): Promise<string | null> {
  return tryGit(host, cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

/** Null on a detached HEAD. */
export async function currentBranch(host: Host, cwd: string): Promise<string | null> {
  return (await tryGit(host, cwd, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "") ?? null;
}

export async function listRemotes(host: Host, cwd: string): Promise<string[]> {
  return await gitLines(host, cwd, ["remote"]);
}

/** The names of the local branches, and of those last seen on the given remotes. */
export async function listBranchNames(host: Host, cwd: string, remotes: readonly string[]): Promise<string[]> {
  const prefixes = ["refs/heads/", ...remotes.map((remote) => `refs/remotes/${remote}/`)];
  const refs = await gitLines(host, cwd, ["for-each-ref", "--format=%(refname)", ...prefixes]);
  return prefixes.flatMap((prefix) => refs.filter((ref) => ref.startsWith(prefix)).map((r) => r.slice(prefix.length)));
}

/** The remote that a branch is pushed to. An upstream counts only if it has the branch's own name. */
export async function pushRemoteOf(host: Host, cwd: string, branch: string): Promise<string> {
  const entries = await gitEntries(host, cwd, ["config", "--null", "--list"]);
  const setting = (key: string): string | undefined =>
    entries.findLast((entry) => entry.startsWith(`${key}\n`))?.slice(key.length + 1);
  const tracksItself = setting(`branch.${branch}.merge`) === `refs/heads/${branch}`;
  const candidates = [
    setting(`branch.${branch}.pushremote`),
    setting("remote.pushdefault"),
    tracksItself ? setting(`branch.${branch}.remote`) : undefined,
  ];
  const chosen = candidates.find((remote) => remote && setting(`remote.${remote}.url`));
  if (chosen) return chosen;
  const remotes = [...new Set(entries.flatMap((entry) => entry.match(/^remote\.(.+)\.url\n/)?.[1] ?? []))];
  const usual = remotes.includes("origin") ? "origin" : remotes[0] ?? "origin";
  if (remotes.length < 2) return usual;
  // `git push fork` without -u leaves no setting.
  for (const remote of new Set([usual, ...remotes])) {
    const ref = `refs/remotes/${remote}/${branch}`;
    if (await commitOf(host, cwd, ref) && (await reflogOf(host, cwd, ref)).some(isOwnPush)) return remote;
  }
  return usual;
}

export interface Checkout {
  /** The real path of the worktree's top level. */
  root: string;
  /** The real path of the git folder that all of the repository's worktrees share. */
  commonDir: string;
}

/** The checkout that holds a folder, or null outside any. */
export async function findCheckout(host: Host, folder: string): Promise<Checkout | null> {
  const output = await tryGit(host, "/", [
    ...["-C", resolve(host.cwd, folder), "rev-parse"],
    ...["--path-format=absolute", "--show-toplevel", "--git-common-dir"],
  ]);
  const [root, commonDir] = output?.split("\n") ?? [];
  return root && commonDir ? { root: realPath(root), commonDir: realPath(commonDir) } : null;
}
