import * as z from "zod";
import { allNodes, type Page } from "../../platform/graphql_pages.ts";
import type { PullRequest, Remark, Review, Speaker } from "../pull_request.ts";
import type { GraphqlClient } from "./graphql.ts";
import { mergeBlockersOf, undoneMergeOf } from "./merge_state.ts";
import {
  LISTS,
  type OutlineNode,
  PollNode,
  type RemarkNode,
  type ReviewNode,
  threadComments,
  ThreadNode,
} from "./pull_request_fields.ts";
import { readChecks } from "./read_checks.ts";

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;
const MERGEABLE: Record<string, PullRequest["mergeable"]> = { MERGEABLE: "clean", CONFLICTING: "conflicting" };
const REVIEW_STATES: Record<string, Review["state"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
};

/** Turns GitHub's answer into a pull request, first fetching the further pages of its lists. */
export async function completePullRequest(client: GraphqlClient, node: PollNode): Promise<PullRequest> {
  if (node.state === "MERGED") return outlineOf(node);
  const whole = <T>(list: keyof typeof LISTS, first: Page<T>, shape: z.ZodType<Page<T>>): Promise<T[]> =>
    allNodes(first, (after) => {
      const page = z.record(z.string(), z.unknown()).transform((answer) => answer[list]).pipe(shape);
      return client.askPullRequest(node.number, { fields: LISTS[list]("after: $after"), after }, page);
    });
  const { shape } = PollNode;
  const reviews = await whole("reviews", node.reviews, shape.reviews);
  const openThreads: Remark[][] = [];
  for (const thread of await whole("reviewThreads", node.reviewThreads, shape.reviewThreads)) {
    if (!thread.isResolved) openThreads.push(await readThread(client, thread));
  }
  const conversation = await whole("comments", node.comments, shape.comments);
  const labelEvents = await whole("labelled", node.labelled, shape.labelled);
  const checks = await readChecks(client, node);
  const readyTimes = node.ready.nodes.map(({ createdAt }) => createdAt);

  return {
    ...outlineOf(node),
    readyAt: readyTimes.at(-1) ?? null,
    earlierReadyAt: readyTimes.slice(0, -1),
    mergeable: MERGEABLE[node.mergeable] ?? "unknown",
    inMergeQueue: node.isInMergeQueue,
    mergeBlockers: mergeBlockersOf(node, checks, openThreads.length > 0),
    undoneMerge: undoneMergeOf(node),
    checks,
    checksError: node.unread.commits && `its checks cannot be read: ${node.unread.commits}`,
    reviews: toReviews(reviews, openThreads),
    requestedReviewers: node.reviewRequests?.nodes.flatMap(({ requestedReviewer }) => requestedReviewer?.login ?? []),
    openThreads,
    conversation: conversation.map(toRemark),
    labels: node.labels?.nodes.map(({ name }) => name),
    labelEvents: labelEvents.map(({ label, createdAt }) => ({ label: label.name, at: createdAt })),
  };
}

/** A pull request without its checks and reviews, which no longer matter once it is merged. */
export function outlineOf(node: OutlineNode): PullRequest {
  return {
    number: node.number,
    url: node.url,
    title: node.title,
    state: STATES[node.state],
    isDraft: node.isDraft,
    author: speakerOf(node).author,
    ...speakerOf(node).isBot && { isByBot: true },
    createdAt: node.createdAt,
    readyAt: null,
    baseBranch: node.baseRefName,
    headBranch: node.headRefName,
    headSha: node.headRefOid,
    // "ghost" is GitHub's own name for a deleted account.
    forkOwner: node.isCrossRepository ? node.headRepositoryOwner?.login ?? "ghost" : null,
    mergeable: "unknown",
    inMergeQueue: false,
    checks: null,
    reviews: [],
    labelEvents: [],
  };
}

async function readThread(client: GraphqlClient, { id, comments }: ThreadNode): Promise<Remark[]> {
  const query = `query Thread($id: ID!, $after: String) {
    node(id: $id) { ... on PullRequestReviewThread { ${threadComments("after: $after")} } }
  }`;
  const answer = z.object({ node: ThreadNode.pick({ comments: true }) });
  const nodes = await allNodes(
    comments,
    async (after) => (await client.ask({ query, variables: { id, after } }, answer)).node.comments,
  );
  // A pending comment is the user's own, in a review that they have not sent.
  return nodes.filter(({ state }) => state !== "PENDING").map(toRemark);
}

function toRemark(node: RemarkNode): Remark {
  return {
    ...speakerOf(node),
    at: node.createdAt,
    reviewId: node.pullRequestReview?.id,
    isAcknowledged: isAcknowledged(node),
  };
}

function isAcknowledged({ isMinimized, reactionGroups }: Pick<RemarkNode, "isMinimized" | "reactionGroups">): boolean {
  return isMinimized || (reactionGroups ?? []).some(({ viewerHasReacted }) => viewerHasReacted);
}

function toReviews(nodes: ReviewNode[], openThreads: Remark[][]): Review[] {
  const openers = new Set(openThreads.map(([first]) => first?.reviewId));
  return nodes.flatMap(({ id, submittedAt, body, commit, ...node }): Review[] => {
    const state = REVIEW_STATES[node.state];
    if (!state || !submittedAt) return [];
    const content = { commitSha: commit?.oid, hasBody: body.trim() !== "", hasOpenThread: openers.has(id) };
    return [{ id, ...speakerOf(node), state, submittedAt, ...content, isAcknowledged: isAcknowledged(node) }];
  }).sort((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt));
}

function speakerOf({ author }: Pick<ReviewNode, "author">): Speaker {
  const isBot = author?.__typename === "Bot" || author?.login.endsWith("[bot]") === true;
  return { author: author?.login.replace(/\[bot\]$/, "") ?? null, isBot };
}
