import type { StateName } from "../domain/state_name.ts";
import { secondsBetween } from "../platform/clock.ts";
import { isFinal, type RunStatus } from "../runs/run.ts";
import type { ReviewVerdict } from "../tasks/review_verdict.ts";
import type { Task } from "../tasks/task.ts";
import type { CiVerdict } from "./ci_verdict.ts";
import { type QaFacts, qaFailure } from "./qa_signal.ts";

export interface Facts extends QaFacts {
  ci: CiVerdict;
  reviews: ReviewVerdict;
  /** Whether the pull request was already ready for review when it was last seen. */
  wasReady: boolean;
  /** The status of the latest pr-feedback run. */
  feedbackRun: RunStatus | undefined;
}

export interface Decision {
  /** The task's own state here means: run its entry action again. */
  to: StateName;
  /** Saved together with the move. */
  marks?: Partial<Task>;
  keepsReviews?: boolean;
}

type ExitRule = (facts: Facts) => Decision | null;

const redCi: ExitRule = ({ task, ci }) => ci === "red" && !task.ci_ignored ? { to: "ci-red" } : null;

const redOnNewCommit: ExitRule = (facts) => facts.task.ci_analysed_sha === facts.pr.headSha ? null : redCi(facts);

const approval: ExitRule = ({ reviews }) => reviews.verdict === "approved" ? { to: "approved" } : null;

const newChanges: ExitRule = ({ task, reviews }) =>
  reviews.standing.some((id) => !task.handled_reviews?.includes(id)) ? { to: "request-changes" } : null;

/** A new request for changes comes first: marking the pull request ready would only be undone after its plan. */
const greenCi: ExitRule = (facts) => facts.ci === "green" ? newChanges(facts) ?? { to: "ready-to-review" } : null;

const failedQa: ExitRule = (facts) => {
  const marks = qaFailure(facts);
  return marks && { to: "testing-failed", marks };
};

const openPullRequest: ExitRule = ({ pr }) => pr.state === "open" ? { to: "draft" } : null;

/** The user opened the pull request as ready, or marked it ready, instead of running the ship command. */
const shippedByHand: ExitRule = ({ task, pr, wasReady }) => {
  const readyAfter = secondsBetween(task.state_entered_at, pr.readyAt ?? pr.createdAt);
  // Times are whole seconds. In a tie, a pull request that was already seen ready was ready before the state began.
  return !pr.isDraft && (readyAfter > 0 || (readyAfter === 0 && !wasReady)) ? { to: "draft" } : null;
};

const reviewsChanged: ExitRule = (facts) => {
  const { task, pr, ci, reviews, feedbackRun } = facts;
  if (feedbackRun && !isFinal(feedbackRun)) return null;
  if (reviews.verdict === "changes") return newChanges(facts);
  if (reviews.verdict === "none" && feedbackRun !== "succeeded") return null;
  // The moves below mark a draft ready, and CI may have changed since it last was.
  if (!task.ci_ignored && (pr.isDraft ? ci !== "green" : ci === "red")) return { to: "draft", keepsReviews: true };
  return reviews.verdict === "approved" ? { to: "approved", keepsReviews: true } : { to: "ready-to-review" };
};

/** The one table of what moves a task out of each state. The first rule that applies decides. */
const EXIT_RULES: Record<StateName, readonly ExitRule[]> = {
  "in-progress": [shippedByHand],
  "waiting": [],
  "draft": [redCi, greenCi],
  "ci-red": [greenCi, redOnNewCommit],
  "ready-to-review": [redCi, approval, newChanges],
  "waiting-review": [redCi, approval, newChanges],
  "approved": [redCi, newChanges],
  "needs-testing": [failedQa, newChanges],
  "request-changes": [shippedByHand, reviewsChanged],
  "testing-failed": [shippedByHand],
  "closed": [openPullRequest],
};

/** Where an unmerged task goes next, or null if it stays. */
export function decide(facts: Facts): Decision | null {
  if (facts.pr.state === "closed") return facts.task.state === "closed" ? null : { to: "closed" };
  return EXIT_RULES[facts.task.state].map((rule) => rule(facts)).find((decision) => decision !== null) ?? null;
}
