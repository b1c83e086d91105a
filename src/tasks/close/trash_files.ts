import { basename, dirname, join } from "node:path";
import { PabloError, systemMessageOf } from "../../platform/errors.ts";
import { isSymlink, listFolder, removePath, targetExists, unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { removeTree } from "../../platform/remove_tree.ts";
import type { TaskId } from "../task_store.ts";

const ON_OWN_DISK = ".pablo-trash-";

/** Where one close keeps its files. It may be a link: see {@link moveToTrash}. */
export function trashFolderOf(host: Host, { project, branch }: TaskId, closeId: string): string {
  return join(host.paths.trash, project, branch, closeId);
}

/** Nothing is copied: if the trash is on another disk, `folder` becomes a link to a hidden one beside the worktree. */
export function moveToTrash(worktree: string, paths: readonly string[], folder: string): void {
  if (paths.length === 0) return;
  Deno.mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  // Only its owner can enter it, and it may hold secrets. Only a trial shows what a rename can reach.
  const beside = Deno.makeTempDirSync({ dir: dirname(worktree), prefix: ON_OWN_DISK });
  try {
    Deno.renameSync(beside, folder);
  } catch (error) {
    if (!isAcrossDisks(error)) {
      removePath(beside);
      throw error;
    }
    // The worktrees may lie inside a checkout.
    Deno.writeTextFileSync(join(beside, ".gitignore"), "*\n");
    Deno.mkdirSync(join(beside, "files"));
    Deno.symlinkSync(join(beside, "files"), folder);
  }
  for (const path of paths) move(join(worktree, path), join(folder, path));
}

/** Moves the folder's files into the worktree, but none over another. Returns those that stay in the trash. */
export function moveOutOfTrash(folder: string, worktree: string): string[] {
  const moveInto = (below: string): string[] =>
    listFolder(join(folder, below)).flatMap(({ name, isDirectory }) => {
      const path = join(below, name);
      const present = unlessAbsent(() => Deno.lstatSync(join(worktree, path)));
      // Two repositories are never mixed.
      const merges = isDirectory && present?.isDirectory && name !== ".git";
      if (present) return merges ? moveInto(path) : [path];
      move(join(folder, path), join(worktree, path));
      return [];
    });
  const left = moveInto("");
  if (left.length === 0 && targetExists(folder)) removeTrashFolder(folder);
  return left;
}

/** Also what it links to on another disk. */
export function removeTrashFolder(folder: string): void {
  const beside = isSymlink(folder) ? dirname(Deno.readLinkSync(folder)) : null;
  if (beside && basename(beside).startsWith(ON_OWN_DISK)) removeTree(beside);
  removeTree(folder);
}

function move(from: string, to: string): void {
  try {
    Deno.mkdirSync(dirname(to), { recursive: true });
    Deno.renameSync(from, to);
  } catch (error) {
    const cause = from.includes("\uFFFD") ? "its name is not UTF-8" : systemMessageOf(error);
    throw new PabloError(`Cannot move "${from}" to "${to}": ${cause}`, { hint: "Move it by hand.", cause: error });
  }
}

function isAcrossDisks(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "EXDEV";
}
