import type { Project } from "../config/project.ts";
import type { PullRequest, Remark } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
import { counts, isFollowedByApproval, isSameLogin } from "./review_verdict.ts";

/**
 * What people said, in any round, after the author last spoke in that thread or in the conversation. A remark needs no
 * answer once its review has had a plan (`planned`), the user has reacted to it, or its writer has approved since.
 */
export function unansweredRemarks(pr: PullRequest, planned: readonly string[], settings: Project["review"]): Remark[] {
  const bodies = pr.reviews.filter(({ state, hasBody }) => state === "commented" && hasBody)
    .map((review): Remark => ({ ...review, at: review.submittedAt, reviewId: review.id }));
  // What bots put in the conversation is reports and summaries, even where their reviews count.
  const conversation = [...bodies, ...pr.conversation ?? []].filter((remark) => !remark.isBot || isAuthors(remark, pr))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return [conversation, ...pr.openThreads ?? []]
    .flatMap((remarks) => remarks.slice(remarks.findLastIndex((remark) => isAuthors(remark, pr)) + 1))
    .filter((remark) => counts(remark, pr, settings) && !remark.isAcknowledged)
    .filter((remark) => !planned.includes(remark.reviewId ?? "") && !isApprovedSince(remark, pr));
}

function isAuthors({ author }: Remark, pr: PullRequest): boolean {
  return isSameLogin(author, pr.author);
}

function isApprovedSince(remark: Remark, { reviews }: PullRequest): boolean {
  const review = reviews.find(({ id }) => id === remark.reviewId);
  if (review) return isFollowedByApproval(review, reviews);
  return reviews.some(({ author, state, submittedAt }) =>
    author === remark.author && state === "approved" && isLater(submittedAt, remark.at)
  );
}
