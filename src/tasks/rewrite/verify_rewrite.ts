import { filesWithAddedMarkers } from "../../git/added_markers.ts";
import { runFetch } from "../../git/fetch_remote.ts";
import { isAncestor } from "../../git/history.ts";
import { type Commit, nameCommits } from "../../git/left_out.ts";
import { commitOf } from "../../git/refs.ts";
import { operationInProgress } from "../../git/worktree_status.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";
import type { Rewrite, Task } from "../task.ts";
import { droppedWork } from "./dropped_work.ts";

/** Short, since stopping a run waits for this check. */
const LOOK_AGAIN_MS = 30 * SECOND_MS;

/** The first check that a rewrite fails or, for one that is whole, the commits that it rightly left out. */
export type Verification = { problem: string } | { leftOut: Commit[] };

/** Called once git's own checks have passed, to push `head`. Returns why it did not. */
export type Publish = (head: string) => Promise<string | null>;

/** Checks the worktree at `head` with git, whatever the conflict resolver reported. */
export async function verifyRewrite(
  host: Host,
  task: Task,
  rewrite: Rewrite,
  head: string,
  publish: Publish,
): Promise<Verification> {
  const worktree = task.worktree_path;
  const operation = await operationInProgress(host, worktree);
  if (operation) return { problem: `a ${operation} was left in progress` };
  if (head === rewrite.old_sha) return { problem: "the branch was left as it was" };
  const sides = [rewrite.old_sha, rewrite.target_sha, rewrite.remote_sha].filter((sha) => sha !== null);
  const marked = await filesWithAddedMarkers(host, worktree, head, sides);
  if (marked.length > 0) return { problem: `conflict markers were left in ${marked.join(", ")}` };
  if (!await isAncestor(host, worktree, rewrite.target_sha, head)) {
    return { problem: `the branch lacks ${rewrite.target}` };
  }
  const { commits, lost } = await droppedWork(host, worktree, rewrite, head);
  if (lost.length > 0) return { problem: `the work of ${nameCommits(lost)} was dropped` };
  const problem = await publish(head);
  if (problem) return { problem };
  const isWhole = rewrite.remote_sha === null || await isPushed(host, task, rewrite, head);
  return isWhole ? { leftOut: commits } : { problem: "the branch was not pushed" };
}

/** Whether the remote copy holds `head`. A push can land although git never hears so, hence the second look. */
export async function isPushed(host: Host, task: Task, { remote }: Rewrite, head: string): Promise<boolean> {
  const { worktree_path: worktree, branch } = task;
  const holdsHead = async (): Promise<boolean> => {
    const copy = await commitOf(host, worktree, `refs/remotes/${remote}/${branch}`);
    return copy !== null && await isAncestor(host, worktree, head, copy);
  };
  if (await holdsHead()) return true;
  const refspec = `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`;
  const fetch = ["--no-tags", "--", remote, refspec];
  // Out of reach counts as not pushed. The roll-back that follows is local, and loses nothing either way.
  await runFetch(host, worktree, fetch, { timeoutMs: LOOK_AGAIN_MS }).catch(() => {});
  return await holdsHead();
}
