import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import type { At } from "../forge.ts";
import type { Excerpt, Feedback } from "../pull_request.ts";
import { GraphqlClient } from "./graphql.ts";
import { Comment, COMMENT_FIELDS } from "./issues.ts";

const FIELDS = `url
  reviewThreads(last: 100) { totalCount nodes {
    isResolved isOutdated path line originalLine comments(first: 30) { totalCount nodes { ${COMMENT_FIELDS} url } }
  } }
  reviews(last: 100) { totalCount nodes { ${COMMENT_FIELDS} url state } }
  comments(last: 100) { totalCount nodes { ${COMMENT_FIELDS} url } }`;

function excerptOf<T>(node: z.ZodType<T>): z.ZodType<Excerpt<T>> {
  return z.object({ totalCount: z.number(), nodes: z.array(node) });
}

const LinkedComment = Comment.and(z.object({ url: z.string() }));

const FeedbackNode = z.object({
  url: z.string(),
  reviewThreads: excerptOf(z.object({
    isResolved: z.boolean(),
    isOutdated: z.boolean(),
    path: z.string(),
    line: z.number().nullable(),
    originalLine: z.number().nullable(),
    comments: excerptOf(LinkedComment),
  })),
  reviews: excerptOf(LinkedComment.and(z.object({ state: z.string() }))),
  comments: excerptOf(LinkedComment),
});

/** What people wrote on a pull request: the latest hundred threads, reviews and comments, oldest first. */
export function fetchFeedback({ host, repository }: At, number: number): Promise<Feedback> {
  return attempting(
    `read the reviews of pull request #${number}`,
    () => new GraphqlClient(host, repository).askPullRequest(number, { fields: FIELDS }, FeedbackNode),
  );
}
