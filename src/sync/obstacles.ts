import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOfLink } from "../forges/words.ts";
import { ignoredInTheWay, type WorktreeMove } from "../git/ignored_in_the_way.ts";
import { changedFiles, isWorktreeOf, whyNotOnBranch } from "../git/worktree_status.ts";
import type { Host } from "../platform/host.ts";
import { abridged } from "../platform/wording.ts";
import { hasBusySession } from "../tasks/agents/backend_sessions.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { reviewAnchor, reviewVerdict } from "../tasks/review_verdict.ts";
import type { Task } from "../tasks/task.ts";
import { liveRunsOf } from "../tasks/task_runs.ts";

const NAMED_FILES = 10;

export function endedReason(task: Task): string | null {
  if (task.merged) return "it is merged";
  return task.state === "closed" ? `its ${wordsOfLink(task.cached?.pr?.url).request} is closed` : null;
}

export function agentObstacle(host: Host, task: Task): string | null {
  const [live] = liveRunsOf(host, task);
  return live ? `${live.agent} is ${live.status}` : null;
}

/** It costs a call to the backend, and is soon out of date, so it is asked just before the worktree is touched. */
export async function sessionObstacle(context: ProjectContext, task: Task): Promise<string | null> {
  return await hasBusySession(context, task) ? "a session is at work in its worktree" : null;
}

export async function worktreeObstacle({ host, repoPath }: ProjectContext, task: Task): Promise<string | null> {
  const worktree = task.worktree_path;
  if (!await isWorktreeOf(host, worktree, repoPath)) return "its worktree is missing";
  return await whyNotOnBranch(host, worktree, task.branch);
}

/** Why a push would do harm. */
export function pullRequestObstacle({ project }: ProjectContext, task: Task, pr: PullRequest | null): string | null {
  if (!pr) return null;
  const request = wordsOfLink(pr.url).numbered(pr.number);
  if (pr.state !== "open") return `${request} is ${pr.state}`;
  if (pr.inMergeQueue) return `${request} is in the merge queue`;
  const { verdict } = reviewVerdict(pr, reviewAnchor(task, pr), project.review);
  if (verdict !== "approved" || pr.mergeable === "conflicting") return null;
  return `${request} is approved, and a push could dismiss that`;
}

/** Names the uncommitted files, or else the ignored ones that the moves would overwrite. */
export async function filesAtRisk(
  host: Host,
  worktree: string,
  moves: readonly WorktreeMove[],
): Promise<string | null> {
  const changed = (await changedFiles(host, worktree)).map(({ path }) => path);
  if (changed.length > 0) return `uncommitted: ${abridged(changed, NAMED_FILES)}`;
  const ignored = moves.length > 0 ? await ignoredInTheWay(host, worktree, moves) : [];
  return ignored.length > 0 ? `ignored, and would be overwritten: ${abridged(ignored, NAMED_FILES)}` : null;
}
