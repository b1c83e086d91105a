import type { Project } from "../config/project.ts";
import type { PullRequest, Review, Speaker } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
import type { Task } from "./task.ts";

/** Which reviews belong to this round, besides those of the current head. An old approval never covers new code. */
export interface ReviewAnchor {
  /** Those from this time on. Null while a shipped draft waits to be marked ready. */
  at: string | null;
  /** Those of this commit: a push that was not shipped, such as a sync's, starts no round. */
  sha?: string;
}

export interface ReviewVerdict {
  verdict: "changes" | "approved" | "none";
  /** The ids of the reviews that ask for changes. */
  standing: string[];
  /** The time of this round's first approval. */
  approvedAt?: string;
}

export function reviewAnchor(
  task: Pick<Task, "review_anchor_at" | "state" | "state_entered_sha">,
  pr: PullRequest,
): ReviewAnchor {
  const awaitsReady = pr.isDraft && (task.state === "draft" || task.state === "ci-red");
  return {
    at: task.review_anchor_at ?? (awaitsReady ? null : pr.readyAt ?? pr.createdAt),
    sha: task.state_entered_sha,
  };
}

export function isInRound({ commitSha, submittedAt }: Review, pr: PullRequest, { at, sha }: ReviewAnchor): boolean {
  if (commitSha && (commitSha === pr.headSha || commitSha === sha)) return true;
  if (at === null) return false;
  // Times are whole seconds. In the anchor's own, a review counts unless it is known to be of another commit.
  return commitSha ? isLater(submittedAt, at) : !isLater(at, submittedAt);
}

export function reviewVerdict(pr: PullRequest, anchor: ReviewAnchor, settings: Project["review"]): ReviewVerdict {
  const inRound = (review: Review): boolean => isInRound(review, pr, anchor);
  const reviews = countedReviews(pr, settings);
  const decisions = lastDecisions(reviews).filter(inRound);
  const asksForChanges = (review: Review): boolean =>
    review.state === "commented" && inRound(review) &&
    (review.hasOpenThread || (settings.comments_request_changes && review.hasBody && !review.isBot)) &&
    !isFollowedByApproval(review, reviews);

  const standing = [
    ...decisions.filter(({ state }) => state === "changes-requested"),
    ...reviews.filter(asksForChanges),
  ];
  return {
    verdict: standing.length > 0 ? "changes" : decisions.length > 0 ? "approved" : "none",
    standing: standing.map(({ id }) => id),
    approvedAt: reviews.find((review) => review.state === "approved" && inRound(review))?.submittedAt,
  };
}

/** The reviews of every round, without the author's own and those of bots that are not listed. */
export function countedReviews(pr: PullRequest, settings: Project["review"]): Review[] {
  return pr.reviews.filter((review) => counts(review, pr, settings));
}

/** Each reviewer's last approval or request for changes, unless it was dismissed. */
export function lastDecisions(reviews: readonly Review[]): Review[] {
  const last = new Map(reviews.filter(({ state }) => state !== "commented").map((review) => [review.author, review]));
  return [...last.values()].filter(({ state }) => state !== "dismissed");
}

export function isFollowedByApproval(review: Review, reviews: readonly Review[]): boolean {
  return reviews.slice(reviews.indexOf(review) + 1)
    .some(({ author, state }) => author === review.author && state === "approved");
}

export function counts(speaker: Speaker, pr: PullRequest, settings: Project["review"]): boolean {
  if (isSameLogin(speaker.author, pr.author)) return false;
  return !speaker.isBot || settings.bot_whitelist.some((login) => isSameLogin(login, speaker.author));
}

/** Whether the reviewer has been asked for a review since their last one. */
export function isAskedAgain({ author }: Speaker, pr: PullRequest): boolean {
  return pr.requestedReviewers?.some((login) => isSameLogin(login, author)) ?? false;
}

export function isSameLogin(a: string | null, b: string | null): boolean {
  const plain = (login: string): string => login.toLowerCase().replace(/^app\/|\[bot\]$/g, "");
  return a !== null && b !== null && plain(a) === plain(b);
}
