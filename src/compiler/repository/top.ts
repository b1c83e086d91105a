import { dirname, join, relative, sep } from "node:path";
import { PabloError } from "../../platform/errors.ts";
import { isInside, pathExists, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { hasHome } from "../../platform/paths.ts";

export const SOURCES_FOLDER = ".pablo";
export const SETTINGS_FILE = `${SOURCES_FOLDER}/compile.yaml`;

/**
 * The top of the repository or worktree that holds the working directory, with links resolved. Null outside any, and
 * where its `.pablo` is PABLO's own home. A folder with a `compile.yaml` counts too, since an export has no `.git`.
 */
export function findTop(host: Host): string | null {
  let withSettings: string | null = null;
  for (let folder = realPath(host.cwd);; folder = dirname(folder)) {
    const isHome = holdsPabloHome(host, folder);
    const hasSettings = !isHome && pathExists(join(folder, SETTINGS_FILE));
    if (pathExists(join(folder, ".git"))) return hasSettings ? folder : withSettings ?? (isHome ? null : folder);
    if (hasSettings) withSettings ??= folder;
    if (folder === dirname(folder)) return withSettings;
  }
}

export function requireTop(host: Host): string {
  const top = findTop(host);
  if (top !== null) return top;
  throw new PabloError(`Cannot find a repository at "${host.cwd}"`, {
    hint:
      "Go to the repository, or make one with git init. The home folder does not count: ~/.pablo is never a source.",
  });
}

/** Whether a path, with its links resolved, is one of the repository's own files. Git's own folder is not. */
export function isInRepository(real: string, top: string): boolean {
  return isInside(real, top) && !relative(top, real).split(sep).includes(".git");
}

function holdsPabloHome(host: Host, folder: string): boolean {
  const { env } = host;
  if (env.HOME && realPath(env.HOME) === folder) return true;
  return hasHome(env) && realPath(host.paths.root) === join(folder, SOURCES_FOLDER);
}
