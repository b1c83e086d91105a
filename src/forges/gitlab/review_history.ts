import { isLater, secondsBetween } from "../../platform/clock.ts";
import type { PullRequest, Remark, Review, Speaker } from "../pull_request.ts";
import type { DiscussionNode, DiscussionNote, MergeRequestNode } from "./merge_request_fields.ts";

/** GitLab's system notes, which are in English whatever the user's language. */
const DECISIONS: [RegExp, Review["state"]][] = [
  [/^approved this merge request/, "approved"],
  [/^requested changes/, "changes-requested"],
];
const MARKED_READY = /^marked this merge request as \*\*ready\*\*/;
const SUBMITTED = /^left review comments/;
/** A review's summary is stored as a plain comment, within this long of the note that announces the review. */
const SUMMARY_SECONDS = 5;
const NOT_YET_REVIEWED = ["UNREVIEWED", "REVIEW_STARTED"];

type Standing = Pick<MergeRequestNode, "approvedBy" | "reviewers" | "createdAt" | "diffHeadSha">;
type History = Pick<
  PullRequest,
  "readyAt" | "earlierReadyAt" | "reviews" | "requestedReviewers" | "openThreads" | "conversation"
>;

export function decisionIn(systemNote: string): Review["state"] | undefined {
  return DECISIONS.find(([pattern]) => pattern.test(systemNote))?.[1];
}

export function systemNotesOf(discussions: DiscussionNode[]): DiscussionNote[] {
  return discussions.flatMap(({ notes }) => notes).filter(({ system }) => system)
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

/**
 * GitLab keeps no list of reviews. It says who approves or objects now; the system notes say since when, and each
 * thread stands for a review that commented. `headSince` is a time at which the head was already the present one.
 */
export function historyOf(node: Standing, discussions: DiscussionNode[], headSince: string | null): History {
  const events = systemNotesOf(discussions);
  const readyTimes = events.filter(({ body }) => MARKED_READY.test(body)).map(({ createdAt }) => createdAt);
  const readyAt = readyTimes.pop() ?? null;
  const comments: Review[] = [];
  const openThreads: Remark[][] = [];
  const conversation: Remark[] = [];
  for (const { resolvable, resolved, notes } of discussions) {
    const spoken = notes.filter(({ system }) => !system);
    const [first, ...replies] = spoken;
    if (!first) continue;
    if (resolvable) {
      comments.push({ ...reviewOf(first, "commented"), hasOpenThread: !resolved });
      if (!resolved) openThreads.push([{ ...remarkOf(first), reviewId: first.id }, ...replies.map(remarkOf)]);
    } else if (isSummary(first, events)) comments.push({ ...reviewOf(first, "commented"), hasBody: true });
    else conversation.push(...spoken.map(remarkOf));
  }
  const reviews = [...comments, ...decisionsOf(node, events, readyAt)]
    .sort((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt))
    .map((review) =>
      headSince && isLater(review.submittedAt, headSince) ? { ...review, commitSha: node.diffHeadSha } : review
    );
  const requestedReviewers = node.reviewers
    .filter(({ mergeRequestInteraction }) => NOT_YET_REVIEWED.includes(mergeRequestInteraction?.reviewState ?? ""))
    .map(({ username }) => username).filter((login) => !node.approvedBy.some(({ username }) => username === login));
  return { readyAt, earlierReadyAt: readyTimes, reviews, requestedReviewers, openThreads, conversation };
}

/** The decisions in the notes, with each person's last one corrected by what holds now. */
function decisionsOf(node: Standing, events: DiscussionNote[], readyAt: string | null): Review[] {
  const decisions = events.flatMap((note) => {
    const state = decisionIn(note.body);
    return state ? [reviewOf(note, state)] : [];
  });
  const lastOf = new Map(decisions.map((review) => [review.author, review]));
  const stateOf = (login: string | null): string =>
    node.reviewers.find(({ username }) => username === login)?.mergeRequestInteraction?.reviewState ?? "";
  const standingOf = (login: string | null): Review["state"] | null => {
    if (stateOf(login) === "REQUESTED_CHANGES") return "changes-requested";
    if (node.approvedBy.some(({ username }) => username === login)) return "approved";
    // Asking again for a review resets the reviewer's state, but does not answer their request.
    const isAskedAgain = NOT_YET_REVIEWED.includes(stateOf(login));
    return isAskedAgain && lastOf.get(login)?.state === "changes-requested" ? "changes-requested" : null;
  };
  for (const [login, last] of lastOf) if (!standingOf(login)) last.state = "dismissed";

  const people = new Map([...node.approvedBy, ...node.reviewers].map((user) => [user.username, user]));
  for (const [login, author] of people) {
    const state = standingOf(login);
    const last = lastOf.get(login);
    if (!state || state === last?.state) continue;
    // The note is late or missing. In doubt, an approval is old and a request for changes is of this round.
    const known = [node.createdAt, last?.submittedAt, state === "changes-requested" ? readyAt : null];
    const createdAt = known.reduce((latest: string, at) => at && isLater(at, latest) ? at : latest, node.createdAt);
    decisions.push(reviewOf({ id: `${state}:${login}:${last?.id ?? ""}`, author, createdAt }, state));
  }
  return decisions;
}

function isSummary(note: DiscussionNote, events: DiscussionNote[]): boolean {
  return events.some(({ body, author, createdAt }) =>
    SUBMITTED.test(body) && author?.username === note.author?.username &&
    Math.abs(secondsBetween(createdAt, new Date(note.createdAt))) <= SUMMARY_SECONDS
  );
}

function reviewOf(note: Pick<DiscussionNote, "id" | "author" | "createdAt">, state: Review["state"]): Review {
  return { ...speakerOf(note), id: note.id, state, submittedAt: note.createdAt, hasBody: false, hasOpenThread: false };
}

function remarkOf(note: DiscussionNote): Remark {
  return { ...speakerOf(note), at: note.createdAt };
}

function speakerOf({ author }: Pick<DiscussionNote, "author">): Speaker {
  return { author: author?.username ?? null, isBot: author?.bot ?? false };
}
