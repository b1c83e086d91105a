import { join, relative, resolve } from "node:path";
import { FORGE_NAMES } from "../domain/forge_name.ts";
import { git, gitEntries } from "../git/git.ts";
import { foldersAbove, isInside, realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { AGENT_FILES } from "../policy/paths.ts";
import type { YoloRound } from "../tasks/task.ts";
import { plainGit } from "./plain_git.ts";

/** Every forge's and service's, whichever the project uses: a mirror may run them. */
const CI_SERVICES = [...FORGE_NAMES, "forgejo", "circleci", "buildkite", "woodpecker", "travis", "drone", "ci"].join(
  "|",
);
const CI_FILES = new RegExp(
  `^\\.(${CI_SERVICES})(/|$)|\\.(${CI_SERVICES})(-ci)?\\.ya?ml$|-pipelines\\.ya?ml$|(^|/)Jenkinsfile$`,
  "i",
);
const HOOK_FILES =
  /(^|\/)(\.(husky|githooks|git-hooks|lefthook|gitmodules|gitattributes|envrc)|\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.\w+)(\/|$)/i;
const INSTRUCTIONS = /(^|\/)((AGENTS|CLAUDE|GEMINI)(\.\w+)?\.md|\.cursor(rules)?|\.vscode)(\/|$)/i;

/** Often ignored, so in no diff, and yet run by the next commit or session in the worktree. */
const OFTEN_IGNORED = [
  ".husky",
  ".claude/settings*.json",
  ".claude/hooks",
  ...FORGE_NAMES.map((forge) => `.${forge}/hooks`),
  ".mcp.json",
  "opencode.json*",
  ".opencode/opencode.json*",
  ".opencode/plugin*",
  "CLAUDE.local.md",
];

export function isProtected(path: string): boolean {
  return [CI_FILES, HOOK_FILES, INSTRUCTIONS, AGENT_FILES].some((pattern) => pattern.test(path));
}

/** The files of hooks and agent settings, tracked or not, each with a mark that any write changes. */
export async function markSettings(host: Host, worktree: string): Promise<Record<string, string>> {
  const top = realPath(worktree);
  const hooks = realPath(resolve(top, await git(host, worktree, ["rev-parse", "--git-path", "hooks"])));
  const ownHooks = isInside(hooks, top) ? [`:(literal)${relative(top, hooks) || "."}`] : [];
  const args = ["ls-files", "-z", "--cached", "--others", "--", ...OFTEN_IGNORED, ...ownHooks];
  const paths = await gitEntries(await plainGit(host, worktree), worktree, args);
  const markOf = (path: string): Promise<string> =>
    Deno.lstat(join(worktree, path)).then(({ size, mode, mtime }) => `${size} ${mode} ${mtime?.getTime()}`, () => "");
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await markOf(path)])));
}

/** What the round has changed and may not ship: CI workflows, hooks, agent settings and nested repositories. */
export async function protectedChanges(
  host: Host,
  worktree: string,
  { base, settings }: YoloRound,
  tree: string,
): Promise<string[]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", base, tree];
  const fields = await gitEntries(await plainGit(host, worktree), worktree, args);
  const inDiff = fields.filter((path, index) =>
    index % 2 === 1 && (isProtected(path) || /^:(\d+ )?160000 /.test(fields[index - 1] ?? ""))
  );
  const now = await markSettings(host, worktree);
  const rewritten = Object.keys({ ...settings, ...now }).filter((path) => settings[path] !== now[path]);
  return [...new Set([...inDiff, ...rewritten])];
}

/** The ignored files, and the folders that are ignored whole, which end in a slash. */
export async function ignoredPaths(host: Host, worktree: string): Promise<Set<string>> {
  const flags = ["--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all"];
  const entries = await gitEntries(await plainGit(host, worktree), worktree, ["status", "--porcelain", "-z", ...flags]);
  return new Set(entries.filter((entry) => entry.startsWith("!! ")).map((entry) => entry.slice(3)));
}

/** Those of `ignored` that the tree holds: a rewritten .gitignore would otherwise ship the user's .env. */
export async function noLongerIgnored(
  host: Host,
  worktree: string,
  { base }: YoloRound,
  { tree, ignored }: { tree: string; ignored: ReadonlySet<string> },
): Promise<string[]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--name-only", "--diff-filter=A", base, tree];
  const added = await gitEntries(await plainGit(host, worktree), worktree, args);
  return [...new Set(added.flatMap((path) => [...foldersAbove(path), path]).filter((path) => ignored.has(path)))];
}
