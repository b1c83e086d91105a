import { join } from "node:path";
import { unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { MINUTE_MS } from "../platform/clock.ts";
import { gitEntries, tryGit } from "./git.ts";
import { changedFiles, hashFiles, operationInProgress } from "./worktree_status.ts";

/** The uncommitted files after a checkout that may have stopped half way, told apart by their content. */
export interface Leftovers {
  /** What git left: a file that it had to write is missing, cut short, or as one of the commits has it. */
  debris: { path: string; isTracked: boolean }[];
  /** Somebody's work. */
  others: string[];
  /** Git had written the whole index, and had yet to move HEAD. */
  isIndexAhead: boolean;
}

interface Versions {
  isInHead: boolean;
  blobs: string[];
}

/** A write that runs out of room ends at a multiple of this. */
const BLOCK_SIZE = 512;
const NEWLINE = 10;

/** `trees` are the commits or trees that git was taking the worktree from and to. It changes nothing. */
export async function findLeftovers(host: Host, worktree: string, trees: readonly string[]): Promise<Leftovers> {
  const changed = new Map((await changedFiles(host, worktree)).map(({ path, kind }) => [path, kind]));
  const touched = await versionsIn(host, worktree, trees);
  const staged = new Set(
    await gitEntries(host, worktree, ["diff-index", "--cached", "-z", "--name-only", "HEAD", "--"]),
  );
  const stagedAlone = staged.size > 0 && !await operationInProgress(host, worktree);
  const isIndexAhead = stagedAlone && await isIndexOneOf(host, worktree, trees);
  const suspects = [...touched].filter(([path, { isInHead }]) => {
    if (stagedAlone && !isIndexAhead && staged.has(path)) return false;
    // A file that is new in the commit may still be ignored here.
    return changed.has(path) || (!isInHead && infoOf(worktree, path) !== null);
  });

  const hashes = await hashFiles(host, worktree, suspects.map(([path]) => path));
  const debris: Leftovers["debris"] = [];
  for (const [path, { blobs }] of suspects) {
    if (!blobs.includes(hashes.get(path) ?? "") && !await isUnfinished(host, worktree, path, blobs)) continue;
    debris.push({ path, isTracked: changed.get(path) === "modified" });
    changed.delete(path);
  }
  // A submodule lags behind its new commit until it is updated, which is no edit.
  const others = [...changed].filter(([path, kind]) => kind === "untracked" || !infoOf(worktree, path)?.isDirectory);
  return { debris, others: others.map(([path]) => path), isIndexAhead };
}

/** For each file that differs between HEAD and one of the trees, the contents that it has on any side. */
async function versionsIn(host: Host, worktree: string, trees: readonly string[]): Promise<Map<string, Versions>> {
  const versions = new Map<string, Versions>();
  for (const tree of new Set(trees)) {
    const entries = await gitEntries(host, worktree, ["diff-tree", "-r", "-z", "--no-renames", "HEAD", tree, "--"]);
    for (let index = 0; index < entries.length; index += 2) {
      const [change = "", path = ""] = entries.slice(index, index + 2);
      const [oldMode, newMode, oldBlob = "", newBlob = "", status] = change.slice(1).split(" ");
      if (oldMode === "160000" || newMode === "160000") continue;
      const blobs = new Set([...versions.get(path)?.blobs ?? [], newBlob, oldBlob].filter((sha) => /[^0]/.test(sha)));
      versions.set(path, { isInHead: status !== "A", blobs: [...blobs] });
    }
  }
  return versions;
}

async function isIndexOneOf(host: Host, worktree: string, trees: readonly string[]): Promise<boolean> {
  for (const tree of trees) {
    if (await tryGit(host, worktree, ["diff-index", "--cached", "--quiet", tree, "--"]) !== null) return true;
  }
  return false;
}

/** Whether the path is missing, is a link as one of the blobs has it, or holds only the beginning of one. */
async function isUnfinished(host: Host, worktree: string, path: string, blobs: readonly string[]): Promise<boolean> {
  const info = infoOf(worktree, path);
  if (!info || (info.isFile && info.size === 0)) return true;
  const file = join(worktree, path);
  // An edit that removes the last lines leaves a beginning too.
  if (info.isDirectory || (info.isFile && info.size % BLOCK_SIZE !== 0 && lastByteOf(file) === NEWLINE)) return false;
  for (const blob of blobs) {
    const matches = info.isSymlink
      ? await tryGit(host, worktree, ["cat-file", "blob", blob]) === await Deno.readLink(file)
      : await isBeginningOf(host, worktree, path, blob);
    if (matches) return true;
  }
  return false;
}

async function isBeginningOf(host: Host, worktree: string, path: string, blob: string): Promise<boolean> {
  // Through a pipe, since the file may be large, and through its filters, since it may be kept in LFS.
  const compare = 'git cat-file --filters --path="$1" "$2" | LC_ALL=C cmp - /dev/fd/3 3<"./$1"';
  const options = { cwd: worktree, timeoutMs: 2 * MINUTE_MS, env: { GIT_TERMINAL_PROMPT: "0" } };
  const { stderr } = await runInGroup(host, ["sh", "-c", compare, "sh", path, blob], options);
  return /EOF on \W?\/dev\/fd/.test(stderr);
}

function lastByteOf(path: string): number | undefined {
  using file = Deno.openSync(path);
  const byte = new Uint8Array(1);
  file.seekSync(-1, Deno.SeekMode.End);
  file.readSync(byte);
  return byte[0];
}

/** Null too for what lies behind a link, which is no part of the worktree. */
export function infoOf(worktree: string, path: string): Deno.FileInfo | null {
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  if (folder && !infoOf(worktree, folder)?.isDirectory) return null;
  return unlessAbsent(() => Deno.lstatSync(join(worktree, path)));
}
