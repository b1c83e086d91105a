import { basename, dirname, join, relative } from "node:path";
import { GitError, runGit } from "../../git/git.ts";
import { isDirectory, isInside, listFolder, pathExists, realPath, unlessUnreadable } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { withoutDax } from "../../platform/without_dax.ts";
import { abridged } from "../../platform/wording.ts";
import type { Compilation } from "./compile_sources.ts";
import { MANIFEST_FILE } from "./manifest.ts";
import { isInRepository, SETTINGS_FILE } from "./top.ts";

const MOST_NAMED = 3;

/**
 * The real paths of what git ignores in these folders of skills. Such a file may be a secret, and no fresh clone has it,
 * so it is not copied. Outside a git checkout there are none.
 */
export async function ignoredInSkills(host: Host, top: string, folders: readonly string[]): Promise<Set<string>> {
  const places = folders.map((folder) => join(top, folder)).filter(isFolder).flatMap((folder) => [
    folder,
    ...listFolder(folder).filter(({ isSymlink }) => isSymlink).map(({ name }) => join(folder, name)).filter(isFolder),
  ]).map((place) => realPath(place)).filter((place) => isInRepository(place, top));
  if (places.length === 0 || !isInCheckout(top)) return new Set();
  const paths = places.map((place) => `:(literal)./${relative(top, place)}`);
  const listed = await runGit(host, top, ["ls-files", "-z", "-o", "--ignored", "--exclude-standard", "--", ...paths]);
  // Git does not know a worktree that was copied into a container, so nothing there counts as ignored.
  if (listed.stderr.includes("not a git repository")) return new Set();
  if (listed.code !== 0) throw new GitError("ls-files", listed);
  return new Set(listed.stdout.split("\0").filter(Boolean).map((path) => join(top, path.replace(/\/$/, ""))));
}

/**
 * The ignored paths, without those of a skill that is ignored whole. That one is personal, and compiles like any other
 * source.
 */
export function ofSharedSkills(ignored: ReadonlySet<string>): Set<string> {
  const personal = [...ignored].filter((path) => /^SKILL\.md(\.hbs|\.template)?$/.test(basename(path)))
    .map((path) => dirname(path)).filter((folder) => basename(dirname(folder)) === "skills");
  const outermost = personal.filter((folder) => !isBelowSharedSkill(folder, ignored));
  return new Set([...ignored].filter((path) => !outermost.some((folder) => isInside(path, folder))));
}

export function ignoredNote(paths: readonly string[]): string {
  return `Not copied, since git ignores it: ${abridged(paths, MOST_NAMED)}`;
}

/**
 * A warning if git ignores what was compiled, as with a line ".claude" in .gitignore. Files whose source is ignored too
 * are personal, and meant to be.
 */
export async function ignoredOutputWarning(
  host: Host,
  top: string,
  { files, sharedLists }: Compilation,
): Promise<{ message: string; hint: string } | null> {
  if (!isInCheckout(top)) return null;
  const serveAll = [MANIFEST_FILE, ...sharedLists.filter(({ entries }) => entries.length > 0).map(({ path }) => path)];
  const outputs = [...files, ...serveAll.map((path) => ({ path, source: SETTINGS_FILE }))];
  const stdin = [...new Set(outputs.flatMap(({ path, source }) => [path, source]))].join("\0");
  // Only advice, so a git that is missing or cannot tell fails nothing.
  const answer = await runGit(withoutDax(host), top, ["check-ignore", "-z", "--stdin"], { stdin }).catch(() => null);
  const ignored = new Set(answer?.stdout.split("\0"));
  const lost = outputs.filter(({ path, source }) => ignored.has(path) && !ignored.has(source)).map(({ path }) => path);
  if (lost.length === 0) return null;
  const named = abridged([...new Set(lost)].sort(), MOST_NAMED);
  return {
    message: `git ignores these compiled files, so teammates and CI will not get them: ${named}`,
    hint: "Add them with git add --force, or remove the rule that git check-ignore --verbose shows.",
  };
}

/** A package in a skill's node_modules may bring skills of its own. */
function isBelowSharedSkill(folder: string, ignored: ReadonlySet<string>): boolean {
  const above = dirname(folder);
  if (above === folder) return false;
  const main = join(above, "SKILL.md");
  return (pathExists(main) && !ignored.has(main)) || isBelowSharedSkill(above, ignored);
}

function isInCheckout(folder: string): boolean {
  return pathExists(join(folder, ".git")) || (folder !== dirname(folder) && isInCheckout(dirname(folder)));
}

function isFolder(path: string): boolean {
  // A path that cannot be read is reported when the sources are read.
  return unlessUnreadable(() => isDirectory(path)) ?? false;
}
