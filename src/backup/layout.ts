import { join } from "node:path";
import { listFolder, pathExists, realPath, unlessAbsent } from "../platform/files.ts";
import { absolutePath, createHost, type Host } from "../platform/host.ts";

/** The top-level names in an archive. A restore asks about each group separately. */
export const ARCHIVE_ROOTS = {
  configuration: ["config.yaml", "projects", "templates", "skills", "rules.md"],
  data: ["state", "stamps", "logs", "analytics"],
} as const;

type Root = typeof ARCHIVE_ROOTS[keyof typeof ARCHIVE_ROOTS][number];

/** Where a root of the archive lives on disk. */
export function locationOf({ paths }: Host, root: Root): string {
  if (root === "config.yaml") return paths.config;
  return root === "skills" || root === "rules.md" ? join(paths.root, root) : paths[root];
}

export const RUNS_ROOT = "agents/runs";

/** Locks and half-written files belong to running processes: they are neither saved nor replaced. */
export const TRANSIENT_NAME = /\.lock$|^\..*\.tmp$|^\.starting$/;

/** The host whose folder is backed up and restored. PABLO_ROOT names one, whatever the other variables say. */
export function archivedHost(host: Host): Host {
  const root = host.env.PABLO_ROOT;
  if (!root) return host;
  const kept = Object.entries(host.env).filter(([name]) => !/^PABLO_(CONFIG|(?!BACKUPS)\w+_DIR)$/.test(name));
  return createHost({ ...host, env: { ...Object.fromEntries(kept), PABLO_HOME: root } });
}

export function backupsFolder(host: Host): string {
  return absolutePath(host, host.env.PABLO_BACKUPS_DIR || "~/.pablo-backups");
}

/** The files at or below a path, as pairs of name in the archive and path on disk. Links are followed. */
export function filesUnder(name: string, path: string, ancestors: readonly string[] = []): [string, string][] {
  const info = unlessAbsent(() => Deno.statSync(path));
  if (info?.isFile) return [[name, path]];
  if (!info?.isDirectory || ancestors.includes(realPath(path))) return [];
  const lineage = [...ancestors, realPath(path)];
  return listFolder(path).filter((entry) => !TRANSIENT_NAME.test(entry.name))
    .flatMap((entry) => filesUnder(`${name}/${entry.name}`, join(path, entry.name), lineage));
}

/** With `-2`, `-3`… before the extension if the plain name is taken. */
export function freePath(stem: string, extension = ""): string {
  let path = stem + extension;
  for (let number = 2; pathExists(path); number++) path = `${stem}-${number}${extension}`;
  return path;
}
