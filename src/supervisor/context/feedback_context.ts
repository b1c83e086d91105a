import type { Excerpt, Feedback } from "../../forges/pull_request.ts";
import { wordsOfLink } from "../../forges/words.ts";
import { formatComment, latestThatFit, paragraphs, section } from "./bounded_text.ts";

const BLOCK_LIMIT = 23_000;
const MOST_REVIEWS = 50;
const HEADING_ROOM = 200;
// Shares, so that a talkative bot cannot crowd out the threads, nor they the review that asked for changes.
const REVIEWS_LIMIT = 7000;
const COMMENTS_LIMIT = 4000;
const CONVERSATION_ALONE_LIMIT = 8000;

type Thread = Feedback["reviewThreads"]["nodes"][number];

export function describeFeedback(number: number, { url, reviewThreads, reviews, comments }: Feedback): string {
  const open = reviewThreads.nodes.filter(({ isResolved }) => !isResolved);
  const written = reviews.nodes.filter(({ state, body }) => state !== "PENDING" && body.trim() !== "");
  const hasMore = [reviewThreads, reviews, comments].some(leftOut) || written.length > MOST_REVIEWS;
  const head = paragraphs(
    `${wordsOfLink(url).Numbered(number)}: ${url}\n` +
      `Unresolved threads: ${open.length} of ${reviewThreads.nodes.length}\n` +
      `Reviews with a body: ${written.length}\nConversation comments: ${comments.totalCount}`,
    hasMore ? "There are more pages: older threads, reviews or comments are not shown here." : "",
  );
  const bodies = written.slice(-MOST_REVIEWS).map((review) => `${review.state} by ${formatComment(review)}`);
  const rest = paragraphs(
    section("Reviews", latestThatFit(bodies, REVIEWS_LIMIT)),
    section("Conversation", latestThatFit(comments.nodes.map(formatComment), COMMENTS_LIMIT)),
  );
  const room = BLOCK_LIMIT - head.length - rest.length - HEADING_ROOM;
  return paragraphs(head, section("Unresolved threads", latestThatFit(open.map(describeThread), room)), rest);
}

/** Where a tester writes who does not use the tracker. */
export function describeConversation(number: number, { url, comments }: Feedback): string {
  const latest = latestThatFit(comments.nodes.map(formatComment), CONVERSATION_ALONE_LIMIT);
  const request = wordsOfLink(url).numbered(number);
  return section(`Comments on ${request} (${url}), oldest first`, latest || "(none)");
}

function describeThread({ path, line, originalLine, isOutdated, comments }: Thread): string {
  const place = [path, line ?? originalLine].filter((part) => part !== null).join(":");
  return paragraphs(
    `### ${place}${isOutdated ? " (outdated)" : ""}`,
    ...comments.nodes.map(formatComment),
    leftOut(comments) ? `[truncated] ${leftOut(comments)} later replies` : "",
  );
}

function leftOut({ totalCount, nodes }: Excerpt<unknown>): number {
  return totalCount - nodes.length;
}
