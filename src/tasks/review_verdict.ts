import type { Project } from "../config/project.ts";
import type { PullRequest, Review } from "../forges/pull_request.ts";
import { isLater } from "../platform/clock.ts";
import type { Task } from "./task.ts";

export interface ReviewVerdict {
  verdict: "changes" | "approved" | "none";
  /** The ids of the reviews that ask for changes. */
  standing: string[];
  /** Whether someone left a remark that asks for nothing. */
  commented: boolean;
}

/** The time from which reviews count, so that an old approval never covers new code. */
export function reviewAnchor(task: Pick<Task, "review_anchor_at">, pr: PullRequest): string {
  return task.review_anchor_at ?? pr.readyAt ?? pr.createdAt;
}

export function reviewVerdict(pr: PullRequest, anchor: string, settings: Project["review"]): ReviewVerdict {
  // GitHub's times are whole seconds. A review in the anchor's own second counts, or it would be lost for good.
  const reviews = pr.reviews.filter((review) => !isLater(anchor, review.submittedAt) && counts(review, pr, settings));
  const isFollowedBy = (review: Review, states: Review["state"][]): boolean =>
    reviews.slice(reviews.indexOf(review) + 1)
      .some((later) => later.author === review.author && states.includes(later.state));

  const decisions = reviews.filter((review) =>
    review.state !== "commented" && !isFollowedBy(review, ["approved", "changes-requested"])
  );
  const comments = reviews.filter((review) => review.state === "commented" && !isFollowedBy(review, ["approved"]));
  const asksForChanges = (comment: Review): boolean =>
    comment.hasOpenThread || (settings.comments_request_changes && comment.hasBody && !comment.isBot);

  const standing = [
    ...decisions.filter(({ state }) => state === "changes-requested"),
    ...comments.filter(asksForChanges),
  ];
  return {
    verdict: standing.length > 0 ? "changes" : decisions.length > 0 ? "approved" : "none",
    standing: standing.map(({ id }) => id),
    commented: comments.some((comment) => comment.hasBody && !asksForChanges(comment)),
  };
}

function counts({ author, isBot }: Review, pr: PullRequest, settings: Project["review"]): boolean {
  if (author === null) return true;
  if (pr.author !== null && plainLogin(author) === plainLogin(pr.author)) return false;
  return !isBot || settings.bot_whitelist.some((login) => plainLogin(login) === plainLogin(author));
}

function plainLogin(login: string): string {
  return login.toLowerCase().replace(/^app\/|\[bot\]$/g, "");
}
