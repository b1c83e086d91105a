// A submodule's repository is removed with the worktree, and with it any branch, tag or stash that exists only there.
import { join } from "node:path";
import { git, gitLines, runGit } from "../../git/git.ts";
import { tipsBeyond } from "../../git/history.ts";
import { gitDirOf, innerRepositories } from "../../git/worktree_status.ts";
import { listFolder, pathExists, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Task } from "../task.ts";
import { CloseRefusedError } from "./close_refused_error.ts";

export async function submoduleBlockers(host: Host, worktree: string): Promise<string[]> {
  const blockers: string[] = [];
  for (const path of await checkedOut(host, worktree)) {
    const gitDir = await gitDirOf(host, join(worktree, path));
    if (await hasUnpushed(host, gitDir)) blockers.push(`${path} holds commits that are not pushed`);
  }
  return blockers;
}

/** Git keeps the repository of a submodule that was removed or deinitialised. The trash cannot take that one. */
export async function refuseDormantSubmoduleWork(
  host: Host,
  task: Task,
  { worktree, record }: { worktree: string | null; record: string },
): Promise<void> {
  const kept = repositoriesIn(join(record, "modules"));
  if (kept.length === 0) return;
  const inUse = worktree
    ? await Promise.all((await checkedOut(host, worktree)).map((path) => gitDirOf(host, join(worktree, path))))
    : [];
  for (const gitDir of kept) {
    if (inUse.includes(realPath(gitDir)) || !await hasUnpushed(host, gitDir)) continue;
    throw new CloseRefusedError(
      task,
      "a submodule that is not checked out holds unpushed commits",
      `Check it out again and push them, or move its repository away: ${gitDir}`,
    );
  }
}

async function checkedOut(host: Host, worktree: string, below = ""): Promise<string[]> {
  const paths: string[] = [];
  for (const name of await innerRepositories(host, join(worktree, below))) {
    paths.push(join(below, name), ...await checkedOut(host, worktree, join(below, name)));
  }
  return paths;
}

/** A submodule's name may hold slashes, so they lie at any depth. */
function repositoriesIn(folder: string): string[] {
  return listFolder(folder).filter((entry) => entry.isDirectory).flatMap(({ name }) => {
    const path = join(folder, name);
    return pathExists(join(path, "HEAD")) ? [path, ...repositoriesIn(join(path, "modules"))] : repositoriesIn(path);
  });
}

async function hasUnpushed(host: Host, gitDir: string): Promise<boolean> {
  const ownTips = ["--ignore-missing", "HEAD", "refs/stash", "--branches", "--glob=refs/worktree/*"];
  // Its settings may name a worktree that is gone.
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir };
  if (await git(host, gitDir, ["rev-list", "-1", ...ownTips, "--not", "--remotes", "--"], { env })) return true;
  let tagged = await tipsBeyond(host, gitDir, ["refs/tags"], ["--remotes"], { env });
  // A release's tag may be on no branch, and git keeps no record of which tags it fetched.
  for (const remote of tagged.length > 0 ? await gitLines(host, gitDir, ["remote"], { env }) : []) {
    const { stdout: published } = await runGit(host, gitDir, ["ls-remote", "--tags", "--", remote], { env });
    tagged = tagged.filter((sha) => !published.includes(sha));
  }
  return tagged.length > 0;
}
