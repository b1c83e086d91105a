import { reachForge, type Snapshot, type Subject } from "../forges/forge.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOf } from "../forges/words.ts";
import { secondsBetween, timestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { updateCache } from "./cache.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Task } from "./task.ts";

/** A baseline may be the forge's time, and its clock may run a little ahead. */
const CLOCK_SKEW_SECONDS = 300;

/** What to ask the forge about a task. */
export function subjectOf(task: Task, issueNumber: number | null = null): Subject {
  // A task that was taken out of `closed` by hand is still pinned to its closed pull request.
  const adopt = task.pr_number === null || task.state === "closed" || task.pr_state === "closed";
  return { branch: task.branch, prNumber: task.pr_number, adopt, createdAt: task.created_at, issueNumber };
}

export async function fetchSnapshots(
  context: ProjectContext,
  subjects: readonly Subject[],
): Promise<Map<string, Snapshot>> {
  const { forge, at } = await reachForge(context);
  return await forge.fetchSnapshots(at, subjects);
}

/** The task's pull request as it stands now, or null if it has none. Not knowing is an error. */
export async function findPullRequest(context: ProjectContext, task: Task): Promise<PullRequest | null> {
  const snapshots = await fetchSnapshots(context, [subjectOf(task)]);
  const answer = snapshots.get(task.branch)?.pullRequest;
  if (answer?.known) return answer.value;
  throw new PabloError(`Cannot read the ${wordsOf(context.project).request} of "${task.branch}": ${answer?.error}`, {
    hint: "Check your connection and your login (pablo doctor), then try again.",
  });
}

/** Pins the pull request to the task, and notes its state and when its head was first seen. */
export function notePullRequest(task: Task, pr: PullRequest, now: Date): void {
  task.pr_number = pr.number;
  // A time in the future means that the clock was set back. Left as it is, it would hold green CI up until then.
  if (task.head_sha !== pr.headSha || !task.head_seen_at || secondsBetween(task.head_seen_at, now) < 0) {
    task.head_seen_at = timestamp(now);
  }
  // These would likewise hide a pull request that is marked ready, or a QA label.
  for (const field of ["state_entered_at", "needs_testing_entered_at"] as const) {
    const time = task[field];
    if (time && secondsBetween(time, now) < -CLOCK_SKEW_SECONDS) task[field] = timestamp(now);
  }
  task.head_sha = pr.headSha;
  const isStray = pr.state === "open" && task.base_branch && pr.baseBranch !== task.base_branch;
  updateCache(task, { other_base: isStray ? pr.baseBranch : undefined });
  notePullRequestState(task, pr);
}

function notePullRequestState(task: Task, pr: PullRequest): void {
  const state = pr.state === "open" && pr.isDraft ? "draft" : pr.state;
  task.pr_state = state;
  updateCache(task, { pr: { number: pr.number, url: pr.url, state, draft: state === "draft" } });
}

/**
 * Turns an open, ready pull request into a draft. Returns false, with a warning, where the repository has no drafts.
 * Like {@link readyPullRequest}, it updates `pr`.
 */
export async function draftPullRequest(context: ProjectContext, task: Task, pr: PullRequest): Promise<boolean> {
  if (pr.state !== "open" || pr.isDraft) return true;
  const { forge, at } = await reachForge(context);
  if (await forge.markDraft(at, pr.number) === "refused") {
    const request = wordsOf(context.project).Numbered(pr.number);
    context.host.warn(`${request} stays ready for review: its repository does not allow drafts`);
    return false;
  }
  notePullRequestState(task, Object.assign(pr, { isDraft: true }));
  return true;
}

export async function readyPullRequest(context: ProjectContext, task: Task, pr: PullRequest): Promise<void> {
  const request = wordsOf(context.project).numbered(pr.number);
  if (pr.state !== "open") throw new PabloError(`Cannot mark ${request} ready: it is ${pr.state}`);
  if (pr.isDraft) {
    const { forge, at } = await reachForge(context);
    await forge.markReady(at, pr.number);
    const earlierReadyAt = [...pr.earlierReadyAt ?? [], ...pr.readyAt ? [pr.readyAt] : []];
    Object.assign(pr, { isDraft: false, readyAt: timestamp(context.host.now()), earlierReadyAt });
    // What the forge said of merging was about the draft.
    pr.mergeBlockers = undefined;
  }
  notePullRequestState(task, pr);
}
