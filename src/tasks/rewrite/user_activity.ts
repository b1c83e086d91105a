import { join } from "node:path";
import { git } from "../../git/git.ts";
import { reflogOf } from "../../git/history.ts";
import { findLeftovers } from "../../git/leftovers.ts";
import { currentBranch } from "../../git/refs.ts";
import { changedFiles, gitDirOf, hashFiles, operationInProgress } from "../../git/worktree_status.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { pathExists, readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Rewrite, Task } from "../task.ts";
import { reflogTag } from "./rewrite_host.ts";
import { writtenTrees } from "./written_trees.ts";

const SHORTEST_PAUSE_MS = SECOND_MS / 2;
/** In a large repository a look takes long, and looking must not take more than a fraction of the time. */
const PAUSE_PER_LOOK = 5;

/** Whether anyone else has moved HEAD or begun an operation in the worktree since the rewrite began. */
export async function hasUserMoved(host: Host, task: Task, rewrite: Rewrite): Promise<boolean> {
  const worktree = task.worktree_path;
  const entries = await reflogOf(host, worktree, "HEAD");
  const newestForeign = entries.find(({ text }) => !text.includes(reflogTag(rewrite)));
  if ((newestForeign?.text ?? "") !== rewrite.began_after) return true;
  // A merge or a pick that stops on a conflict leaves no reflog entry.
  const operation = await operationInProgress(host, worktree);
  if (operation === null) return await currentBranch(host, worktree) !== task.branch;
  const read = async (name: string): Promise<string> =>
    readText(join(await gitDirOf(host, worktree), name))?.trim() ?? "";
  if (operation === "rebase") {
    // The branch's name is empty if git ran out of disk space, or was killed, as the rebase began.
    const isOurs = ["", `refs/heads/${task.branch}`].includes(await read("rebase-merge/head-name"));
    return !isOurs || pathExists(join(await gitDirOf(host, worktree), "rebase-apply"));
  }
  if (operation !== "merge") return true;
  // The resolver may have named the target by a ref that has moved on.
  return rewrite.run_id === null && ![rewrite.target_sha, rewrite.remote_sha].includes(await read("MERGE_HEAD"));
}

/** Who made the uncommitted changes, judged by their content. `git` also stands for there being none. */
export async function authorOfEdits(host: Host, task: Task, rewrite: Rewrite): Promise<"git" | "resolver" | "user"> {
  const worktree = task.worktree_path;
  const { others } = await findLeftovers(host, worktree, await writtenTrees(host, worktree, rewrite));
  // A conflict that was settled by taking one side looks like git's own writing.
  const hasResolved = await operationInProgress(host, worktree) &&
    await git(host, worktree, ["ls-files", "--resolve-undo"]);
  if (others.length === 0 && !hasResolved) return "git";
  const lastSeen = rewrite.run_id && readText(await lastSeenPath(host, worktree));
  return lastSeen && lastSeen === await describeEdits(host, worktree, rewrite) ? "resolver" : "user";
}

/** Keeps a record of the resolver's edits until it is stopped, by which they are later told from the user's. */
export function watchEdits(host: Host, worktree: string, rewrite: Rewrite): { stop(): Promise<void> } {
  const record = async (): Promise<void> => {
    const [path, edits] = [await lastSeenPath(host, worktree), await describeEdits(host, worktree, rewrite)];
    if (edits !== readText(path)) writeFileAtomically(path, edits);
  };
  // A file may vanish during a look. Without a record the edits count as the user's, which loses nothing.
  const look = (): Promise<void> => record().catch(() => {});
  let looking = Promise.resolve();
  const lookAfter = (pauseMs: number): ReturnType<typeof setTimeout> =>
    setTimeout(() => {
      const began = host.monotonicMs();
      looking = look().then(() => {
        timer = lookAfter(Math.max(SHORTEST_PAUSE_MS, (host.monotonicMs() - began) * PAUSE_PER_LOOK));
      });
    }, pauseMs);
  let timer = lookAfter(SHORTEST_PAUSE_MS);
  return {
    async stop(): Promise<void> {
      clearTimeout(timer);
      await looking;
      clearTimeout(timer);
      await look();
    },
  };
}

async function describeEdits(host: Host, worktree: string, { id }: Rewrite): Promise<string> {
  const paths = (await changedFiles(host, worktree)).map(({ path }) => path);
  const staged = await git(host, worktree, ["diff-index", "--cached", "HEAD", "--"]);
  return JSON.stringify([id, staged, paths, [...await hashFiles(host, worktree, paths)]]);
}

async function lastSeenPath(host: Host, worktree: string): Promise<string> {
  return join(await gitDirOf(host, worktree), "pablo-resolver-edits");
}
