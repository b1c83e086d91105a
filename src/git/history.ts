import type { Host } from "../platform/host.ts";
import { GitError, gitLines, type GitOptions, runGit, tryGit } from "./git.ts";

export interface ReflogEntry {
  sha: string;
  /** Its time, commit and message: enough to find the entry again. */
  text: string;
}

/** A commit counts as its own ancestor. One that the repository lacks is an error. */
export async function isAncestor(host: Host, cwd: string, ancestor: string, descendant: string): Promise<boolean> {
  const result = await runGit(host, cwd, ["merge-base", "--is-ancestor", ancestor, descendant]);
  if (result.code > 1) throw new GitError("merge-base", result);
  return result.code === 0;
}

/** The commits that `tip` has and none of the `others` has, newest first. */
export async function commitsBeyond(
  host: Host,
  cwd: string,
  tip: string,
  others: readonly (string | null)[],
): Promise<string[]> {
  const stdin = [tip, ...others.flatMap((other) => other ? `^${other}` : [])].join("\n");
  return await gitLines(host, cwd, ["rev-list", "--stdin"], { stdin: `${stdin}\n` });
}

/** The commits that the refs below those prefixes name, and that the refs chosen by `holders` do not have. */
export async function tipsBeyond(
  host: Host,
  cwd: string,
  prefixes: readonly string[],
  holders: readonly string[],
  options: GitOptions = {},
): Promise<string[]> {
  const refs = prefixes.map((prefix) => `--glob=${prefix}/*`);
  const beyond = new Set(await gitLines(host, cwd, ["rev-list", ...refs, "--not", ...holders, "--"], options));
  if (beyond.size === 0) return [];
  return (await gitLines(host, cwd, ["rev-list", "--no-walk", ...refs, "--"], options)).filter((sha) =>
    beyond.has(sha)
  );
}

/** The commits that only this worktree's own refs hold. Git removes those refs with it. */
export function worktreeOnlyTips(host: Host, cwd: string): Promise<string[]> {
  return tipsBeyond(host, cwd, ["refs/worktree"], ["--branches", "--tags", "--remotes"]);
}

/** Newest first. */
export async function reflogOf(host: Host, cwd: string, ref: string): Promise<ReflogEntry[]> {
  const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  const lines = await gitLines(host, cwd, ["log", "--walk-reflogs", ...format, ref, "--"]);
  return lines.map((text) => ({ sha: text.slice(0, text.indexOf(" ")), text }));
}

/** Where the ref has been, newest first. The last may predate the reflog: a clone logs nothing for the refs it makes. */
export async function formerTipsOf(host: Host, cwd: string, ref: string): Promise<ReflogEntry[]> {
  const entries = await reflogOf(host, cwd, ref);
  const first = await tryGit(host, cwd, ["rev-parse", "--verify", "--quiet", `${ref}@{${entries.length}}^{commit}`]);
  return first ? [...entries, { sha: first, text: "" }] : entries;
}

/** Whether this clone's own push made that entry in the reflog of a remote branch. */
export function isOwnPush({ text }: ReflogEntry): boolean {
  return text.endsWith(" update by push");
}

/** When the entry was made, in seconds since 1970. */
export function timeOf({ text }: ReflogEntry): number {
  return Number(text.match(/@\{(\d+)\}/)?.[1]);
}

export function shortSha(sha: string): string {
  return sha.slice(0, 10);
}
