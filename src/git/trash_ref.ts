import { join } from "node:path";
import { compactTimestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { readText, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { git, gitEntries, gitLines, runGit, tryGit } from "./git.ts";
import { reflogOf, tipsBeyond, worktreeOnlyTips } from "./history.ts";
import { infoOf } from "./leftovers.ts";
import { commitOf } from "./refs.ts";
import { changedFiles, gitDirOf, hashFiles, innerRepositories } from "./worktree_status.ts";

export const TRASH_REFS = "refs/pablo/trash";

export interface TrashRef {
  /** `refs/pablo/trash/<branch>/<time>`, with `-2`, `-3`… if that is taken. */
  ref: string;
  /** The folder it holds, relative to the worktree: empty, or a submodule or nested repository. */
  path: string;
}

interface TrashRequest {
  repoPath: string;
  worktree: string | null;
  branch: string;
  /** A further commit to keep, as a parent. */
  alsoKeep?: string | null;
  /** With no worktree: git's record of one that cannot be seen, whose HEAD and staged files are saved. */
  record?: string | null;
  /** Leaves large untracked files out, for a caller that moves those of {@link filesSavedInexactly} to the trash. */
  skipsLarge?: boolean;
}

/** For these commits alone, so that saving works where git has no identity. Nothing is written to its settings. */
const TRASH_IDENTITY = {
  GIT_AUTHOR_NAME: "PABLO",
  GIT_AUTHOR_EMAIL: "pablo@localhost",
  GIT_COMMITTER_NAME: "PABLO",
  GIT_COMMITTER_EMAIL: "pablo@localhost",
};

const LARGE_BYTES = 1024 * 1024;
const STAGED = "Staged files";
const EVERYWHERE = ["-c", "core.sparseCheckout=false"];

/** The ref that keeps a branch's tip from before its last sync. */
export function backupRef(branch: string): string {
  return `refs/pablo/backup/${branch}`;
}

/**
 * Saves a branch and all that its worktree holds, ignored files aside, without touching either. The ref's commit has
 * the files as they are; its parents are HEAD, the branch, the staged files and what an unfinished operation holds.
 * With neither a worktree nor its record, the ref is the branch's tip.
 */
export async function saveToTrash(
  host: Host,
  { repoPath, worktree, branch, alsoKeep = null, record = null, skipsLarge = false }: TrashRequest,
): Promise<TrashRef[]> {
  const tip = await commitOf(host, repoPath, `refs/heads/${branch}`);
  const saved: TrashRef[] = [];
  const keep = async (path: string, sha: string): Promise<void> => {
    const stem = `${TRASH_REFS}/${branch}/${compactTimestamp(host.now())}`;
    let ref = stem;
    for (let number = 2; await commitOf(host, repoPath, ref); number++) ref = `${stem}-${number}`;
    await git(host, repoPath, ["update-ref", ref, sha, ""]);
    saved.push({ ref, path });
  };
  const keepInner = async (root: string, path: string): Promise<void> => {
    for (const inner of (await innerRepositories(host, join(root, path))).map((name) => join(path, name))) {
      // Its own refs and objects are removed with the worktree, so they are brought into the main repository.
      const folder = join(root, inner);
      const branches = await gitLines(host, folder, ["for-each-ref", "--format=%(objectname)", "refs/heads"]);
      const stashes = await commitOf(host, folder, "refs/stash") ? await reflogOf(host, folder, "refs/stash") : [];
      const tags = await tipsBeyond(host, folder, ["refs/tags"], ["--branches", "--remotes"]);
      const sha = await snapshot(host, folder, [...branches, ...tags, ...stashes.map((stash) => stash.sha)]);
      await git(host, repoPath, ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", folder, sha]);
      if (await tryGit(host, repoPath, ["rev-list", "--quiet", "--objects", sha, "--not", "--all"]) === null) {
        throw new PabloError(`Cannot save "${folder}": its history is incomplete`, { hint: "Move it away first." });
      }
      await keep(inner, sha);
      await keepInner(root, inner);
    }
  };

  const place = worktree ?? record;
  const skipped = worktree && skipsLarge ? await largeUntrackedFiles(host, worktree) : [];
  const sha = place ? await snapshot(host, place, [tip, alsoKeep], { hasFiles: worktree !== null, skipped }) : tip;
  if (sha) await keep("", sha);
  if (worktree) await keepInner(worktree, "");
  return saved;
}

/**
 * The uncommitted files that {@link saveToTrash} would not give back as they are: git converts their line ends or
 * filters them, would make them readable to others, or ignores them although they are in the index. Also the
 * large untracked ones, which are not worth copying.
 */
export async function filesSavedInexactly(host: Host, worktree: string): Promise<string[]> {
  const changed = (await changedFiles(host, worktree)).map(({ path }) => path);
  const large = new Set(await largeUntrackedFiles(host, worktree));
  const files = [...new Set(changed).difference(large)].filter((path) => infoOf(worktree, path)?.isFile);
  const ignored = new Set(
    await gitEntries(host, worktree, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]),
  );
  const [stored, raw] = [
    await hashFiles(host, worktree, files),
    await hashFiles(host, worktree, files, { isRaw: true }),
  ];
  const isPrivate = (path: string): boolean => ((infoOf(worktree, path)?.mode ?? 0) & 0o004) === 0;
  const inexact = files.filter((path) => ignored.has(path) || stored.get(path) !== raw.get(path) || isPrivate(path));
  return [...inexact, ...large];
}

async function largeUntrackedFiles(host: Host, worktree: string): Promise<string[]> {
  const untracked = await gitEntries(host, worktree, ["ls-files", "-z", "--others", "--exclude-standard"]);
  return untracked.filter((path) => {
    const info = infoOf(worktree, path);
    return info?.isFile && info.size > LARGE_BYTES;
  });
}

/**
 * Makes a fresh worktree what it was when {@link saveToTrash} made that commit: HEAD, the staged files and the others.
 * Returns whether HEAD had to be detached for it.
 */
export async function checkOutSaved(host: Host, worktree: string, sha: string): Promise<boolean> {
  const parents = await gitLines(host, worktree, [
    "log",
    "--no-walk=unsorted",
    "--no-show-signature",
    "--format=%H %ce %s",
    `${sha}^@`,
    "--",
  ]);
  const [head] = parents.map((line) => line.slice(0, line.indexOf(" ")));
  const staged = parents.find((line) => line.endsWith(` ${TRASH_IDENTITY.GIT_COMMITTER_EMAIL} ${STAGED}`))?.split(
    " ",
  )[0];
  const isElsewhere = head !== undefined && head !== await commitOf(host, worktree, "HEAD");
  if (isElsewhere) await git(host, worktree, ["update-ref", "--no-deref", "HEAD", head]);
  await git(host, worktree, [...EVERYWHERE, "read-tree", "--no-recurse-submodules", "--reset", "-u", sha]);
  await git(host, worktree, ["read-tree", "--no-recurse-submodules", "--reset", staged ?? "HEAD"]);
  return isElsewhere;
}

async function snapshot(
  host: Host,
  worktree: string,
  tips: readonly (string | null)[],
  { hasFiles = true, skipped = [] }: { hasFiles?: boolean; skipped?: readonly string[] } = {},
): Promise<string> {
  const gitDir = await gitDirOf(host, worktree);
  const commit = (tree: string, message: string, parents: readonly (string | null | undefined)[]): Promise<string> => {
    const flags = [...new Set(parents)].flatMap((parent) => parent ? ["-p", parent] : []);
    return git(host, worktree, ["commit-tree", "--no-gpg-sign", "-m", message, ...flags, tree], {
      env: TRASH_IDENTITY,
    });
  };
  const head = await commitOf(host, worktree, "HEAD");
  // There is none while the index holds conflicts.
  const stagedTree = await tryGit(host, worktree, ["write-tree"]);
  const staged = stagedTree && await commit(stagedTree, STAGED, [head]);
  const unfinished = ["MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"]
    .flatMap((name) => readText(join(gitDir, name))?.split("\n") ?? []);

  const env = { GIT_INDEX_FILE: join(gitDir, `pablo-index-${crypto.randomUUID()}`) };
  try {
    await git(host, worktree, [...EVERYWHERE, "read-tree", stagedTree ?? head ?? "--empty"], { env });
    if (hasFiles) {
      // What a sparse checkout leaves out was not deleted.
      const stdin = (await gitEntries(host, worktree, ["ls-files", "-z", "-t"]))
        .flatMap((entry) => entry.startsWith("S ") && !infoOf(worktree, entry.slice(2)) ? `${entry.slice(2)}\0` : [])
        .join("");
      if (stdin) {
        await runGit(host, worktree, [...EVERYWHERE, "update-index", "--skip-worktree", "-z", "--stdin"], {
          env,
          stdin,
        });
      }
      await git(host, worktree, [...EVERYWHERE, "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], {
        env: { ...env, GIT_LITERAL_PATHSPECS: "0" },
        stdin: [".", ...skipped.map((path) => `:(exclude,literal)${path}`)].join("\0"),
      });
    }
    const tree = await git(host, worktree, ["write-tree"], { env });
    const ownRefs = await worktreeOnlyTips(host, worktree);
    return await commit(tree, "Uncommitted files, saved by PABLO", [head, ...tips, staged, ...unfinished, ...ownRefs]);
  } finally {
    removePath(env.GIT_INDEX_FILE);
  }
}
