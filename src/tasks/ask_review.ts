import type { Project } from "../config/project.ts";
import { reachForge } from "../forges/forge.ts";
import type { PullRequest, Review } from "../forges/pull_request.ts";
import { wordsOf } from "../forges/words.ts";
import { isLater } from "../platform/clock.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { cacheReviews } from "./cache_reviews.ts";
import type { ProjectContext } from "./project_context.ts";
import {
  countedReviews,
  isAskedAgain,
  isInRound,
  lastDecisions,
  reviewAnchor,
  reviewVerdict,
} from "./review_verdict.ts";
import type { Task } from "./task.ts";
import { findPullRequest } from "./task_pull_request.ts";
import { saveTask, type TaskId, withTask } from "./task_store.ts";

/** Logins, by what came of asking them. */
export interface ReviewRequests {
  asked: string[];
  alreadyAsked: string[];
  refused: string[];
}

/** Asks the last round's reviewers to look again. */
export function askReview(context: ProjectContext, id: TaskId): Promise<ReviewRequests> {
  return withTask(context.host, id, async (task) => {
    const pr = await findPullRequest(context, task);
    const words = wordsOf(context.project);
    if (pr?.state !== "open") {
      throw new PabloError(`Cannot ask for a review: "${task.branch}" has no open ${words.request}`, {
        hint: "Open one with /pablo-commit-and-pr.",
      });
    }
    const reviewers = reviewersToAsk(task, pr, context.project.review, "command");
    if (reviewers.length === 0) {
      throw new PabloError(
        `Cannot ask for a review: nobody has reviewed ${words.reference(pr.number)}, or all have approved`,
        {
          hint: `Choose reviewers at ${pr.url}`,
        },
      );
    }
    const requests = await requestReviews(context, pr, reviewers);
    cacheReviews(task, pr, context.project.review);
    saveTask(context.host, task);
    return requests;
  });
}

/**
 * A review by each person to ask: those of the last round, and those whose request for changes stands. Nobody is asked
 * who has approved this round, and only a command asks someone who has reviewed it.
 */
export function reviewersToAsk(
  task: Task,
  pr: PullRequest,
  settings: Project["review"],
  by: "command" | "poller",
): Review[] {
  const anchor = reviewAnchor(task, pr);
  const reviews = countedReviews(pr, settings).filter(({ author, isBot }) => author !== null && !isBot);
  const { current = [], earlier = [] } = Object.groupBy(
    reviews,
    (review) => isInRound(review, pr, anchor) ? "current" : "earlier",
  );
  const newest = earlier.at(-1)?.submittedAt ?? pr.createdAt;
  const began = [...pr.earlierReadyAt ?? [], pr.readyAt].findLast((at) => at && !isLater(at, newest));
  const lastRound = earlier.filter(({ submittedAt }) => !began || !isLater(began, submittedAt));
  const wantsChanges = by === "command" && reviewVerdict(pr, anchor, settings).verdict === "changes";
  const candidates = [
    ...wantsChanges ? [] : lastRound,
    ...by === "command" ? current : [],
    ...lastDecisions(reviews).filter(({ state }) => state === "changes-requested"),
  ];
  const done = lastDecisions(current).filter(({ state }) => by === "poller" || state === "approved");
  const wanted = candidates.filter(({ author }) => !done.some((review) => review.author === author));
  return [...new Map(wanted.map((review) => [review.author, review])).values()];
}

/** Asks those who are not asked yet, so it is safe to repeat. It updates `pr`. */
export async function requestReviews(
  context: ProjectContext,
  pr: PullRequest,
  reviewers: readonly Review[],
): Promise<ReviewRequests> {
  const { forge, at } = await reachForge(context);
  const requests: ReviewRequests = { asked: [], alreadyAsked: [], refused: [] };
  for (const reviewer of reviewers) {
    const login = reviewer.author ?? "";
    if (!forge.requestReview) {
      throw new PabloError("Cannot ask for a review: PABLO cannot do that on this forge", { hint: `Ask at ${pr.url}` });
    }
    const outcome = isAskedAgain(reviewer, pr)
      ? "alreadyAsked"
      : await forge.requestReview(at, pr.number, login).catch((error) => {
        if (requests.asked.length === 0) throw error;
        throw new PabloError(`${messageOf(error)} (already asked: ${requests.asked.join(", ")})`, { cause: error });
      });
    requests[outcome].push(login);
    if (outcome === "asked") pr.requestedReviewers = [...pr.requestedReviewers ?? [], login];
  }
  return requests;
}
