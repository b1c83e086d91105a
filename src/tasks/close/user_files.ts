// The disk is walked, since git lists neither a `.git` in a tracked folder nor what lies in an empty submodule's place.
import { dirname, join } from "node:path";
import { gitEntries, tryGit } from "../../git/git.ts";
import { filesSavedInexactly } from "../../git/trash_ref.ts";
import { PabloError } from "../../platform/errors.ts";
import { foldersAbove, listFolder, pathExists, unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { ProjectContext } from "../project_context.ts";
import { fingerprintOf } from "../start/included_files.ts";
import type { Task } from "../task.ts";
import { type RebuildableTest, rebuildableTest } from "./rebuildable.ts";

/** What git can give back, as paths from the top of the worktree. A folder's ends in a slash. */
interface Tracked {
  paths: Set<string>;
  /** The form in which two spellings of one name are equal. */
  keyOf(path: string): string;
}

/**
 * All in the worktree that neither git nor a build can bring back. A folder is one entry, ending in a slash, unless part
 * of it can be rebuilt. With `isDiscarding`, the uncommitted files that the trash ref holds exactly are left out.
 */
export async function findUserFiles(
  { host, project }: ProjectContext,
  task: Task,
  isDiscarding: boolean,
): Promise<string[]> {
  const root = task.worktree_path;
  const ignoresCase = await tryGit(host, root, ["config", "--type=bool", "core.ignoreCase"]) === "true";
  const tracked: Tracked = { paths: new Set(), keyOf: (path) => (ignoresCase ? path.toLowerCase() : path).normalize() };
  await addTracked(host, { root, below: "", isDiscarding }, tracked);
  const isRebuildable = await rebuildableTest(project.close.rebuildable);
  const walk = (folder: string): string[] =>
    entriesOf(root, folder).flatMap((path) => {
      if (tracked.paths.has(tracked.keyOf(path))) {
        return path.endsWith("/") && !path.endsWith("/.git/") ? walk(path) : [];
      }
      const isEmptyFolder = path.endsWith("/") && pathExists(join(root, path)) && entriesOf(root, path).length === 0;
      return isEmptyFolder ? [] : notRebuildable(root, path, isRebuildable, true);
    });
  const found = [...walk(""), ...isDiscarding ? await filesSavedInexactly(host, root) : []];

  const listed = new Set(found);
  for (const [path, fingerprint] of Object.entries(task.included_files ?? {})) {
    if (tracked.paths.has(tracked.keyOf(path)) || [path, ...foldersAbove(path)].some((name) => listed.has(name))) {
      continue;
    }
    const info = unlessAbsent(() => Deno.lstatSync(join(root, path)));
    // Behind a link, the file is not the worktree's own.
    const isOwn = info && !info.isDirectory && foldersAbove(path).every((name) => isRealFolder(join(root, name)));
    if (isOwn && await fingerprintOf(join(root, path)) !== fingerprint) found.push(path);
  }
  return found;
}

async function addTracked(
  host: Host,
  place: { root: string; below: string; isDiscarding: boolean },
  tracked: Tracked,
): Promise<void> {
  const { root, below, isDiscarding } = place;
  const list = (...flags: string[]): Promise<string[]> =>
    gitEntries(host, join(root, below), ["ls-files", "-z", ...flags]);
  const add = (path: string): void =>
    [path, ...foldersAbove(path)].forEach((name) => tracked.paths.add(tracked.keyOf(name)));
  add(`${below}.git`);
  if (below) add(`${below}.git/`);
  const entries = await list("--stage");
  for (const entry of entries) {
    const path = below + entry.slice(entry.indexOf("\t") + 1);
    const isSubmodule = entry.startsWith("160000 ");
    add(isSubmodule ? `${path}/` : path);
    if (!isSubmodule || !pathExists(join(root, path, ".git"))) continue;
    await addTracked(host, { ...place, below: `${path}/` }, tracked);
  }
  const untracked = isDiscarding ? await list("--others", "--exclude-standard") : [];
  for (const path of untracked.filter((name) => !name.endsWith("/"))) add(below + path);

  // Deno cannot open a folder whose name is not UTF-8, so only git can say whether it holds anything else.
  const isMisnamed = (path: string): boolean => dirname(path).includes("\uFFFD");
  const unseen = entries.some(isMisnamed) && (await list("--others", "--directory")).find(isMisnamed);
  if (unseen) throw new PabloError(`"${below}${unseen}" cannot be moved to the trash: its name is not UTF-8`);
}

function notRebuildable(root: string, path: string, isRebuildable: RebuildableTest, isBesideSource = false): string[] {
  if (isRebuildable(path, isBesideSource)) return keptInAnyCase(root, path);
  if (!path.endsWith("/") || path.endsWith("/.git/") || pathExists(join(root, path, ".git"))) return [path];
  const entries = entriesOf(root, path);
  const kept = entries.flatMap((entry) => notRebuildable(root, entry, isRebuildable));
  return entries.every((entry, index) => kept[index] === entry) ? [path] : kept;
}

/** Secrets and clones, such as a dependency that is being worked on, may lie among what can be rebuilt. */
function keptInAnyCase(root: string, path: string): string[] {
  if (!path.endsWith("/")) return /(^|\/)\.env[^/]*$/.test(path) ? [path] : [];
  const entries = entriesOf(root, path);
  if (entries.includes(`${path}.git/`) || entries.includes(`${path}.git`)) return [path];
  return entries.flatMap((entry) => keptInAnyCase(root, entry));
}

function entriesOf(root: string, folder: string): string[] {
  return listFolder(join(root, folder)).map(({ name, isDirectory }) => folder + name + (isDirectory ? "/" : ""));
}

function isRealFolder(path: string): boolean {
  return Deno.lstatSync(path.replace(/\/$/, "")).isDirectory;
}
