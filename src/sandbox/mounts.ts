import { join, relative } from "node:path";
import { isInside, realPath, targetExists } from "../platform/files.ts";
import type { SandboxSpec } from "./spec.ts";

/** One thing that a command can see. Whatever no mount names does not exist for it. */
export type Mount =
  | { access: "read" | "write"; path: string; source: string }
  /** The later of the `sources` lie on top, and every write goes to the `layer`. */
  | { access: "overlay"; path: string; sources: string[]; layer: string }
  /** An empty folder that is forgotten with the command. */
  | { access: "empty"; path: string }
  /** A file that is shown in place of the real one, where the system can do that. */
  | { access: "mask"; path: string; source: string };

export function readOnly(path: string): Mount {
  return { access: "read", path, source: realPath(path) };
}

/** Where the stand-in for a masked file is kept. Only PABLO writes there. */
export function maskOf({ folder }: SandboxSpec, path: string): string {
  return join(folder, "masks", path);
}

/** The folders that an analyst gets a throw-away view of. A primary checkout holds its git folder itself. */
export function viewedFolders({ worktree, git }: SandboxSpec): string[] {
  return isInside(git.common, worktree) ? [worktree] : [worktree, git.common];
}

export function copyOfFolder(spec: SandboxSpec, folder: string): string {
  return join(spec.folder, folder === spec.worktree ? "worktree" : "git");
}

/** Where a command finds a path of the worktree or the git folder. On macOS a copy cannot take the original's place. */
export function pathInside(spec: SandboxSpec, path: string): string {
  const folder = viewedFolders(spec).find((viewed) => isInside(path, viewed));
  if (spec.kind !== "seatbelt" || spec.mode === "writer" || !folder) return path;
  return join(copyOfFolder(spec, folder), relative(folder, path));
}

/** A throw-away view of the worktree or the git folder. An overlay with another `layer` starts afresh. */
export function throwAwayView(spec: SandboxSpec, path: string, layer = copyOfFolder(spec, path)): Mount {
  return spec.kind === "overlay"
    ? { access: "overlay", path, sources: [path, maskOf(spec, path)].filter(targetExists), layer }
    : { access: "write", path, source: copyOfFolder(spec, path) };
}

/** What an agent's command sees, beside the system's folders. */
export function commandMounts(spec: SandboxSpec, masked: readonly string[]): Mount[] {
  const { folder, home, worktree, git } = spec;
  const work: Mount[] = spec.mode === "analyst" ? viewedFolders(spec).map((path) => throwAwayView(spec, path)) : [
    { access: "write", path: worktree, source: worktree },
    ...[git.common, ...spec.frozen.filter(isNoLink)].map(readOnly),
    ...masked.filter(isNoLink).map((path): Mount => ({ access: "mask", path, source: maskOf(spec, path) })),
  ];
  // Some toolchains write into their own folder whenever they start.
  const toolchains = spec.toolchains.map((path): Mount =>
    spec.kind === "overlay"
      ? { access: "overlay", path, sources: [realPath(path)], layer: join(folder, "tools", encodeURIComponent(path)) }
      : readOnly(path)
  );
  return [
    { access: "write", path: "/tmp", source: join(folder, "tmp") },
    { access: "empty", path: home },
    { access: "write", path: join(home, ".cache"), source: join(folder, "cache") },
    ...toolchains,
    ...spec.readOnly.map(readOnly),
    ...work,
  ];
}

/** A writer's earlier command may have put a link in the way, which a mount would follow. */
function isNoLink(path: string): boolean {
  return targetExists(path) && realPath(path) === path;
}

/** Parents first, so that no mount covers another. */
export function inMountOrder(mounts: readonly Mount[]): Mount[] {
  return mounts.toSorted((a, b) => a.path.length - b.path.length);
}
