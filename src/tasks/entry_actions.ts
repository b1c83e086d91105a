import { type LaunchName, STARTUP_SCRIPT } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOf } from "../forges/words.ts";
import { timestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { updateCache } from "./cache.ts";
import type { ProjectContext } from "./project_context.ts";
import { reviewAnchor, reviewVerdict } from "./review_verdict.ts";
import type { Task } from "./task.ts";
import { draftPullRequest, readyPullRequest } from "./task_pull_request.ts";
import { readTask, saveTask } from "./task_store.ts";

/** Why a task moves, and what the mover already knows. */
export interface Cause {
  /** The poller only follows what happened on the forge, and does not repeat work for an event it has handled. */
  by: "command" | "poller";
  pullRequest?: PullRequest;
  issueStatus?: string;
  /** When the approval that moves the task was given. */
  approvedAt?: string;
  /** The move brings no new code, so the reviews given so far still count. */
  keepsReviews?: boolean;
  skipsEntryAction?: boolean;
}

/** A task on its way into a state. `task` is a copy, saved only if every entry action succeeds. */
export interface Entry {
  context: ProjectContext;
  task: Task;
  from: StateName;
  cause: Cause;
  /** Whether this is the state that a pause had left. */
  resumesPause: boolean;
  pullRequest(): Promise<PullRequest | null>;
  launch(agent: LaunchName): void;
}

/** May return a state to pass on to. */
export type EntryAction = (entry: Entry) => StateName | void | Promise<StateName | void>;

export function startWork({ context, task, launch }: Entry): void {
  if (!task.task_analyst_ran) launch("task-analyst");
  task.task_analyst_ran = true;
  if (task.startup_script_ran || !context.project.startup_script) return;
  launch(STARTUP_SCRIPT);
  task.startup_script_ran = true;
}

export function pause({ task, from }: Entry): void {
  if (from !== "waiting") task.state_before_waiting = from;
}

export async function returnToDraft({ context, task, from, cause, pullRequest }: Entry): Promise<void> {
  task.ci_ignored = false;
  const pr = await pullRequest();
  const { request } = wordsOf(context.project);
  if (!pr) context.host.warn(`"${task.branch}" has no ${request}, so it stays in draft until you open one`);
  // `kept` is the time from which reviews count if this move keeps them. A pull request that is a draft already has no
  // such time, unless an earlier move saved one. The exception is `awaitsFix`: changes were requested, PABLO made it a
  // draft when the analyst's plan came, and nothing was pushed since. Those reviews are still about the current commit.
  const awaitsFix = (from === "request-changes" || from === "testing-failed") && pr?.headSha === task.state_entered_sha;
  const kept = pr && (!pr.isDraft || awaitsFix)
    ? reviewAnchor({ ...task, state: from }, pr).at ?? undefined
    : task.review_anchor_at;
  const refused = pr && cause.by === "command" && !await draftPullRequest(context, task, pr);
  // The last poll's verdict was on an earlier commit, or on checks that are now running again.
  if (pr && cause.by === "command") updateCache(task, { ci: "pending", conflicting: pr.mergeable === "conflicting" });
  // Without drafts there will be no ready-for-review event to count reviews from.
  task.review_anchor_at = cause.keepsReviews ? kept : refused ? timestamp(context.host.now()) : undefined;
}

export async function analyseCi(entry: Entry): Promise<void> {
  const { headSha } = await requiredPullRequest(entry);
  if (entry.cause.by === "poller" && entry.task.ci_analysed_sha === headSha) return;
  entry.task.ci_analysed_sha = headSha;
  entry.launch("ci-analyst");
}

export async function askForReview(entry: Entry): Promise<StateName> {
  const { context, task, from } = entry;
  const pr = await requiredPullRequest(entry);
  const saved = context.project.review.rerequest ? readTask(context.host, task) : null;
  // Where a repository has no drafts, shipping saved the time instead, and this move stands for marking it ready.
  const hasNoDrafts = (from === "draft" || from === "ci-red") && task.review_anchor_at !== undefined;
  if (saved && (pr.isDraft || hasNoDrafts || saved.owed_write === "review-request")) {
    task.owed_write = "review-request";
    // Saved first: if the forge's reply is lost, the next poll could not tell that PABLO marked it ready, not the user.
    saveTask(context.host, { ...saved, owed_write: task.owed_write });
  }
  await readyPullRequest(context, task, pr);
  return "waiting-review";
}

export async function passToQa(entry: Entry): Promise<StateName | void> {
  if (entry.cause.keepsReviews) {
    // Reviews count from the last time it was marked ready. Save that time first, or marking it ready again would
    // discard the approval that brought the task here.
    const pr = await requiredPullRequest(entry);
    entry.task.review_anchor_at = reviewAnchor(entry.task, pr).at ?? undefined;
    await readyPullRequest(entry.context, entry.task, pr);
  }
  if (entry.context.project.testing.enabled) return "needs-testing";
}

export async function setQaBaseline({ context, task, cause, resumesPause }: Entry): Promise<void> {
  if (resumesPause && task.needs_testing_entered_at) return;
  // Testers start at the approval, however much later a poll learns of it.
  task.needs_testing_entered_at = timestamp(cause.approvedAt ? new Date(cause.approvedAt) : context.host.now());
  if (context.tracker.qaSignal !== "status" || !task.issue || !context.project.testing.failure_signal) return;
  // For the same reason, the status of an earlier poll is a better baseline than today's.
  if (cause.by === "poller" && task.last_seen_issue_status !== null) return;
  task.last_seen_issue_status = cause.issueStatus ?? (await context.tracker.fetchIssue(context, task.issue.key)).status;
}

export async function analyseReviews(entry: Entry): Promise<void> {
  const { context, task, from } = entry;
  const pr = await requiredPullRequest(entry);
  const anchor = reviewAnchor({ ...task, state: from }, pr);
  const { standing } = reviewVerdict(pr, anchor, context.project.review);
  task.handled_reviews = [...new Set([...task.handled_reviews ?? [], ...standing])];
  if (anchor.at === null) {
    // The pull request was not marked ready in this round. Counting from its last ready event would bring back the
    // previous round's reviews.
    const times = pr.reviews.filter(({ id }) => standing.includes(id)).map(({ submittedAt }) => submittedAt);
    task.review_anchor_at = times[0] ?? timestamp(context.host.now());
  }
  entry.launch("pr-feedback");
}

export async function analyseQa(entry: Entry): Promise<void> {
  const { context, task, cause } = entry;
  await requiredPullRequest(entry);
  // The poller marks the signal that it acted on. A command marks all that QA has signalled so far as handled.
  if (cause.by === "command") {
    task.last_handled_signal_at = timestamp(context.host.now());
    if (context.tracker.qaSignal === "status") task.last_seen_issue_status = context.project.testing.failure_signal;
  }
  updateCache(task, { qa_failed: undefined });
  entry.launch("task-feedback");
}

async function requiredPullRequest({ context, task, pullRequest }: Entry): Promise<PullRequest> {
  const pr = await pullRequest();
  if (pr) return pr;
  throw new PabloError(`Cannot enter ${task.state}: "${task.branch}" has no ${wordsOf(context.project).request}`, {
    hint: "Open one with /pablo-commit-and-pr, or add --no-trigger to change the state alone.",
  });
}
