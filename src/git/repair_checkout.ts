import { dirname, join } from "node:path";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { listFolder, readText, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { abridged } from "../platform/wording.ts";
import { git, gitEntries, runGit } from "./git.ts";
import { findLeftovers, infoOf } from "./leftovers.ts";
import { commitOf } from "./refs.ts";
import { gitDirOf, operationInProgress } from "./worktree_status.ts";

const NAMED_FILES = 3;
/** Where a folder had replaced a file, the file is seen to be missing only once the folder is gone. */
const PASSES = 2;

/**
 * Puts back as HEAD has them the files that a checkout between the `trees` left half done, or throws. Anybody's own
 * edits stay, and are returned.
 */
export async function repairCheckout(host: Host, worktree: string, trees: readonly string[]): Promise<string[]> {
  for (let pass = 0;; pass++) {
    const { debris, others, isIndexAhead } = await findLeftovers(host, worktree, trees);
    if (debris.length === 0) return others;
    const paths = debris.map(({ path }) => path);
    if (pass === PASSES) throw new PabloError(`Cannot restore ${abridged(paths, NAMED_FILES)}`);
    // All at once and first, since these may be what fills the disk.
    removeFiles(worktree, paths);
    if (isIndexAhead) await git(host, worktree, ["read-tree", "--reset", "HEAD"]);
    const tracked = new Set(await gitEntries(host, worktree, ["ls-files", "-z"]));
    const stdin = paths.filter((path) => tracked.has(path)).map((path) => `${path}\0`).join("");
    // Unlike `git checkout`, this runs no hook and needs no lock on the index.
    await git(host, worktree, ["checkout-index", "-z", "--stdin"], { stdin });
    await runGit(host, worktree, ["update-index", "-q", "--refresh"]);
  }
}

/** Removes the files, and the folders that they leave empty. */
export function removeFiles(worktree: string, paths: readonly string[]): void {
  const folders = new Set<string>();
  for (const path of paths) {
    if (infoOf(worktree, path)) Deno.removeSync(join(worktree, path));
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) folders.add(folder);
  }
  for (const folder of [...folders].sort().reverse()) {
    const isEmpty = infoOf(worktree, folder)?.isDirectory && listFolder(join(worktree, folder)).length === 0;
    if (isEmpty) Deno.removeSync(join(worktree, folder));
  }
}

/**
 * Runs `move`, which takes a clean worktree through the commits. If it fails or PABLO is killed, what it left half done
 * is put back: at once, or else by {@link finishRepair}.
 */
export async function moveWorktree(
  host: Host,
  worktree: string,
  commits: readonly string[],
  move: () => Promise<unknown>,
): Promise<void> {
  const note = await notePath(host, worktree);
  await Deno.writeTextFile(note, [await commitOf(host, worktree, "HEAD"), ...commits].join(" "));
  try {
    await move();
  } catch (cause) {
    const outcome = await finishRepair(host, worktree).then(
      () => "No file is left half written",
      () => "Some files are left half written, and the next try puts them back",
    );
    throw new PabloError(`${outcome}: ${summaryOf(cause)}`, { cause, hint: "Mend the cause and try again." });
  }
  removePath(note);
}

/** Repairs what {@link moveWorktree} could not, unless the user has taken the worktree elsewhere since. */
export async function finishRepair(host: Host, worktree: string): Promise<void> {
  const note = await notePath(host, worktree);
  const commits = readText(note)?.split(" ");
  if (!commits) return;
  const isStillThere = commits.includes(await commitOf(host, worktree, "HEAD") ?? "none");
  if (isStillThere && !await operationInProgress(host, worktree)) await repairCheckout(host, worktree, commits);
  removePath(note);
}

async function notePath(host: Host, worktree: string): Promise<string> {
  return join(await gitDirOf(host, worktree), "pablo-checkout");
}
