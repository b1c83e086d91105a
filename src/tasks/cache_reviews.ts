import type { Project } from "../config/project.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
import { updateCache } from "./cache.ts";
import {
  countedReviews,
  isAskedAgain,
  isInRound,
  lastDecisions,
  reviewAnchor,
  reviewVerdict,
} from "./review_verdict.ts";
import type { Task } from "./task.ts";
import { unansweredRemarks } from "./unanswered_remarks.ts";

/** Notes for the inbox what people still ask of the author, and what stands between the pull request and its merge. */
export function cacheReviews(task: Task, pr: PullRequest, settings: Project["review"]): void {
  const planned = task.handled_reviews ?? [];
  const anchor = reviewAnchor(task, pr);
  const { verdict, standing } = reviewVerdict(pr, anchor, settings);
  const reviews = countedReviews(pr, settings);
  const decisions = lastDecisions(reviews);
  const requests = decisions.filter(({ state }) => state === "changes-requested");
  // A request for changes that got a plan counts as answered once the fix is shipped. It is shown again if others'
  // approvals move the task on.
  const isPastReview = task.state === "approved" || task.state === "needs-testing";
  const earlier = requests.filter((request) =>
    !standing.includes(request.id) && !isAskedAgain(request, pr) && (isPastReview || !planned.includes(request.id))
  );
  // A forge that does not require approvals would merge over a request for changes.
  const blockers = requests.length > 0 && !pr.mergeBlockers?.length
    ? ["a request for changes stands"]
    : pr.mergeBlockers;
  const isNewRound = pr.undoneMerge && pr.readyAt && isLater(pr.readyAt, pr.undoneMerge.at);
  const shown = reviews.filter((review) => decisions.includes(review) || standing.includes(review.id))
    .map((review) => ({
      author: review.author,
      state: review.state,
      at: review.submittedAt,
      is_earlier: !isInRound(review, pr, anchor),
    }));
  updateCache(task, {
    review: verdict,
    standing_reviews: shown.length > 0 ? shown : undefined,
    commented: unansweredRemarks(pr, planned, settings).length > 0,
    asked_again: verdict === "changes" &&
        reviews.every((review) =>
          !standing.includes(review.id) || (planned.includes(review.id) && isAskedAgain(review, pr))
        ) ||
      undefined,
    earlier_requests: earlier.length > 0 ? earlier.map(({ author }) => author ?? "a deleted account") : undefined,
    merge_blockers: blockers,
    in_merge_queue: pr.inMergeQueue || undefined,
    undone_merge: isNewRound ? undefined : pr.undoneMerge?.reason,
  });
}
