import { join } from "node:path";
import { pathExists, realPath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { git, gitEntries, gitLines } from "./git.ts";
import { currentBranch, findCheckout } from "./refs.ts";

export interface ChangedFile {
  /** Ends in a slash for an untracked nested repository. */
  path: string;
  kind: "modified" | "untracked";
}

const OPERATION_MARKERS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
} as const;

export type Operation = typeof OPERATION_MARKERS[keyof typeof OPERATION_MARKERS];

/** Every uncommitted change, whatever the user's git settings would hide. A dirty submodule is one modified file. */
export async function changedFiles(host: Host, worktree: string): Promise<ChangedFile[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
  const entries = await gitEntries(host, worktree, ["status", ...flags]);
  const listed = entries.map((entry): ChangedFile => ({
    path: entry.slice(3),
    kind: entry.startsWith("??") ? "untracked" : "modified",
  }));
  return [...listed, ...(await hiddenEdits(host, worktree)).map((path): ChangedFile => ({ path, kind: "modified" }))];
}

/** The folder that holds this worktree's HEAD, index and unfinished operations. */
export function gitDirOf(host: Host, worktree: string): Promise<string> {
  return git(host, worktree, ["rev-parse", "--absolute-git-dir"]);
}

export async function operationInProgress(host: Host, worktree: string): Promise<Operation | null> {
  const gitDir = await gitDirOf(host, worktree);
  return Object.entries(OPERATION_MARKERS).find(([marker]) => pathExists(join(gitDir, marker)))?.[1] ?? null;
}

/** Why the worktree is not simply sitting on the branch; null when it is. */
export async function whyNotOnBranch(host: Host, worktree: string, branch: string): Promise<string | null> {
  const operation = await operationInProgress(host, worktree);
  if (operation) return `a ${operation} is in progress`;
  const checkedOut = await currentBranch(host, worktree);
  if (checkedOut === branch) return null;
  return checkedOut === null ? "HEAD is detached" : `the worktree is on branch "${checkedOut}"`;
}

/** Whether the folder is itself the top of one of that repository's worktrees. */
export async function isWorktreeOf(host: Host, folder: string, repoPath: string): Promise<boolean> {
  const [checkout, repository] = await Promise.all([findCheckout(host, folder), findCheckout(host, repoPath)]);
  return checkout?.root === realPath(folder) && checkout.commonDir === repository?.commonDir;
}

/** The submodules that are checked out, and the untracked repositories, directly inside a worktree. */
export async function innerRepositories(host: Host, worktree: string): Promise<string[]> {
  const entries = await gitEntries(host, worktree, ["ls-files", "-z", "--stage", "--others", "--exclude-standard"]);
  const paths = entries.flatMap((entry) =>
    entry.startsWith("160000 ") ? entry.slice(entry.indexOf("\t") + 1) : entry.endsWith("/") ? entry.slice(0, -1) : []
  );
  return [...new Set(paths)].filter((path) => pathExists(join(worktree, path, ".git")));
}

/** Edits to files marked assume-unchanged or skip-worktree, which `git status` never shows. */
async function hiddenEdits(host: Host, worktree: string): Promise<string[]> {
  const entries = await gitEntries(host, worktree, ["ls-files", "-z", "-v", "--stage"]);
  const staged = new Map<string, string>();
  for (const entry of entries) {
    const [, sha, path] = entry.match(/^[a-zS] 100\d+ (\w+) \d\t(.*)$/s) ?? [];
    if (sha && path) staged.set(path, sha);
  }
  const actual = await hashFiles(host, worktree, [...staged.keys()]);
  return [...actual].flatMap(([path, sha]) => sha === staged.get(path) ? [] : path);
}

/** The id that git would give each path's content, unfiltered with `isRaw`. What is no regular file is left out. */
export async function hashFiles(
  host: Host,
  worktree: string,
  paths: readonly string[],
  { isRaw = false } = {},
): Promise<Map<string, string>> {
  const files = paths.filter((path) => unlessAbsent(() => Deno.lstatSync(join(worktree, path)).isFile));
  if (files.length === 0) return new Map();
  const quoted = files.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const args = ["hash-object", "--stdin-paths", ...isRaw ? ["--no-filters"] : []];
  const shas = await gitLines(host, worktree, args, { stdin: quoted.join("") });
  return new Map(files.map((path, index) => [path, shas[index] ?? ""]));
}
