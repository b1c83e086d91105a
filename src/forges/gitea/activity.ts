import * as z from "zod";
import type { Review } from "../pull_request.ts";
import type { Discussion } from "./discussion.ts";
import { DRAFT_PREFIX } from "./draft.ts";

const Speaker = z.object({ author: z.string().nullable(), isBot: z.boolean() });
const Remark = Speaker.extend({ at: z.string(), reviewId: z.string().optional() });

/** The fields of a pull request that come from its discussion. They hold none of its text. */
export const PullActivity = z.object({
  readyAt: z.string().nullable(),
  earlierReadyAt: z.array(z.string()),
  reviews: z.array(Speaker.extend({
    id: z.string(),
    state: z.enum(["approved", "changes-requested", "commented", "dismissed"]),
    submittedAt: z.string(),
    commitSha: z.string().nullable(),
    hasBody: z.boolean(),
    hasOpenThread: z.boolean(),
  })),
  requestedReviewers: z.array(z.string()),
  openThreads: z.array(z.array(Remark)),
  conversation: z.array(Remark),
  labelEvents: z.array(z.object({ label: z.string(), at: z.string() })),
});
export type PullActivity = z.infer<typeof PullActivity>;

export const REVIEW_REQUEST = "REQUEST_REVIEW";
const VERDICTS: Readonly<Record<string, Review["state"]>> = {
  APPROVED: "approved",
  REQUEST_CHANGES: "changes-requested",
};

export function activityOf({ timeline, reviews, threads }: Discussion): PullActivity {
  const eventsOf = (wanted: string): Discussion["timeline"] => timeline.filter(({ type }) => type === wanted);
  const readyTimes = eventsOf("change_title")
    .filter((event) => DRAFT_PREFIX.test(event.old_title) && !DRAFT_PREFIX.test(event.new_title))
    .map((event) => event.created_at);
  const open = threads.filter(({ first }) => !first.resolver);
  const openers = new Set(open.map(({ first }) => first.pull_request_review_id));
  // The pull request's own `requested_reviewers` keeps those who have answered.
  const lastStates = new Map(reviews.map(({ user, state }) => [user.author, state]));
  return {
    readyAt: readyTimes.at(-1) ?? null,
    earlierReadyAt: readyTimes.slice(0, -1),
    reviews: reviews.filter(({ state }) => state !== REVIEW_REQUEST).map((review) => {
      const verdict = VERDICTS[review.state];
      return {
        ...review.user,
        id: String(review.id),
        state: verdict && review.dismissed ? "dismissed" : verdict ?? "commented",
        submittedAt: review.submitted_at,
        commitSha: review.commit_id || null,
        hasBody: review.body.trim() !== "",
        hasOpenThread: openers.has(review.id),
      };
    }),
    requestedReviewers: [...lastStates].flatMap(([login, state]) => login && state === REVIEW_REQUEST ? [login] : []),
    openThreads: open.map(({ comments }) =>
      comments.map((one) => ({ ...one.user, at: one.created_at, reviewId: String(one.pull_request_review_id) }))
    ),
    conversation: eventsOf("comment").map(({ user, created_at }) => ({ ...user, at: created_at })),
    // The body is empty when the label was taken off.
    labelEvents: eventsOf("label").flatMap(({ label, body, created_at }) =>
      label && body === "1" ? [{ label: label.name, at: created_at }] : []
    ),
  };
}
