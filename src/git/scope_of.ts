import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { listFolder, pathExists, readText, realPath, unlessAbsent, unlessUnreadable } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { FileView, Scope } from "../policy/tool_call.ts";

export interface ScopeOptions {
  /** By default the checkout that holds `cwd`, or `cwd` itself outside any. */
  worktree?: string;
  /** By default the checked-out branch on `origin`, unless it is the primary one. */
  push?: Scope["push"];
  /** Further readable folders, such as the runtime's saved tool output. */
  readable?: readonly string[];
  /** Lets `cd` and `git -C` carry a command into another linked worktree, for a session that began outside it. */
  roams?: boolean;
  isRepositoryAgent?: boolean;
}

interface GitFolders {
  root: string;
  own: string;
  common: string;
}

const DISK: FileView = {
  realPath: followLinks,
  list: (folder) => unlessUnreadable(() => listFolder(folder))?.map((entry) => entry.name) ?? [],
};

/** Where a tool call made in `cwd` happens. It reads git's files and starts no program, since a hook waits on it. */
export function scopeOf(host: Host, cwd: string, options: ScopeOptions = {}): Scope {
  const real = (path: string): string => realPath(resolve(host.cwd, path));
  const folders = findGitFolders(real(options.worktree ?? cwd));
  return {
    cwd: real(cwd),
    worktree: real(options.worktree ?? folders?.root ?? cwd),
    ...(folders ? { gitFolder: folders.own } : {}),
    readable: [...(folders ? [folders.common] : []), ...(options.readable ?? []).map(real)],
    home: host.env.HOME || null,
    push: options.push === undefined ? folders && pushTarget(folders) : options.push,
    files: DISK,
    ...(Deno.build.os === "darwin" ? { hasBsdTools: true } : {}),
    ...(options.isRepositoryAgent ? { isRepositoryAgent: true } : {}),
    ...(options.roams ? { scopeAt: (folder: string) => linkedScope(host, folder, options) } : {}),
  };
}

/** Also follows a link whose target is missing, since a write through it would create that target. */
function followLinks(path: string): string {
  const existing = unlessAbsent(() => Deno.realPathSync(path));
  if (existing !== null) return existing;
  const folder = followLinks(dirname(path));
  const target = unlessUnreadable(() => Deno.readLinkSync(path));
  if (target === null) return join(folder, basename(path));
  return followLinks(isAbsolute(target) ? target : `${folder}/${target}`);
}

function linkedScope(host: Host, folder: string, { readable }: ScopeOptions): Scope | null {
  const folders = findGitFolders(folder);
  return folders && folders.own !== folders.common ? scopeOf(host, folder, { readable, roams: true }) : null;
}

function findGitFolders(folder: string): GitFolders | null {
  const entry = join(folder, ".git");
  const link = firstLine(entry)?.match(/^gitdir: (.+)/)?.[1];
  const own = link ? resolve(folder, link) : entry;
  if (unlessUnreadable(() => pathExists(join(own, "HEAD")))) {
    const common = resolve(own, firstLine(join(own, "commondir")) ?? ".");
    return { root: folder, own: realPath(own), common: realPath(common) };
  }
  return dirname(folder) === folder ? null : findGitFolders(dirname(folder));
}

function pushTarget({ own, common }: GitFolders): Scope["push"] {
  // During a rebase HEAD is detached, and the branch's name waits in the rebase's own folder.
  const branch = ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]
    .map((file) => firstLine(join(own, file))?.match(/^(?:ref: )?refs\/heads\/(.+)/)?.[1]).find(Boolean);
  const primary = firstLine(join(common, "refs/remotes/origin/HEAD"))?.replace("ref: refs/remotes/origin/", "");
  // A repository that keeps its refs in a reftable writes `.invalid` in HEAD.
  return branch && !["main", "master", ".invalid", primary].includes(branch) ? { remote: "origin", branch } : null;
}

/** A folder where a file was expected, or a file that may not be read, tells nothing. */
function firstLine(path: string): string | undefined {
  return unlessUnreadable(() => readText(path))?.split(/\r?\n/, 1)[0];
}
