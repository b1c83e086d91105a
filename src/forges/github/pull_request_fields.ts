import * as z from "zod";
import { PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";

/** The last time that a merge was queued, set to happen by itself, or given up. */
export const MERGING_FIELD = `merging: timelineItems(last: 1, itemTypes: [
    ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT,
    AUTO_MERGE_ENABLED_EVENT, AUTO_SQUASH_ENABLED_EVENT, AUTO_REBASE_ENABLED_EVENT, AUTO_MERGE_DISABLED_EVENT
  ]) { nodes {
    __typename
    ... on RemovedFromMergeQueueEvent { createdAt reason actor { login } }
    ... on AutoMergeDisabledEvent { createdAt reason actor { login } }
  } }`;

const AUTHOR = "author { __typename login }";
const RECEPTION = "isMinimized reactionGroups { viewerHasReacted }";
const REMARK = `${AUTHOR} createdAt ${RECEPTION}`;
const RUN = "databaseId event workflow { id name }";
const ofLastCommit = (fields: string): string => `commits(last: 1) { nodes { commit { oid ${fields} } } }`;

/** The lists of a commit. `paging` is empty, or `after: $after`. */
const COMMIT_LISTS = {
  checks: (paging: string): string =>
    `statusCheckRollup { contexts(first: 100 ${paging}) { ${PAGE_INFO} nodes {
      __typename
      ... on CheckRun { databaseId name status conclusion detailsUrl checkSuite { app { slug } workflowRun { ${RUN} } } }
      ... on StatusContext { context state createdAt targetUrl }
    } } }`,
  // A run without jobs shows only here.
  suites: (paging: string): string =>
    `checkSuites(first: 100 ${paging}) { ${PAGE_INFO} nodes { status conclusion workflowRun { ${RUN} url } } }`,
};

export function commitList(list: keyof typeof COMMIT_LISTS): string {
  return ofLastCommit(COMMIT_LISTS[list]("after: $after"));
}

export function threadComments(paging: string): string {
  return `comments(first: 50 ${paging}) { ${PAGE_INFO} nodes { ${REMARK} state pullRequestReview { id } } }`;
}

/** The lists of a pull request that can run to several pages. */
export const LISTS = {
  reviews: (paging: string): string =>
    `reviews(first: 100 ${paging}) {
      ${PAGE_INFO} nodes { id state submittedAt body ${AUTHOR} ${RECEPTION} commit { oid } }
    }`,
  // Each thread asked for costs quota, whether or not it exists.
  reviewThreads: (paging: string): string =>
    `reviewThreads(first: 50 ${paging}) { ${PAGE_INFO} nodes { id isResolved ${threadComments("")} } }`,
  comments: (paging: string): string => `comments(first: 100 ${paging}) { ${PAGE_INFO} nodes { ${REMARK} } }`,
  labelled: (paging: string): string =>
    `labelled: timelineItems(first: 100, itemTypes: [LABELED_EVENT] ${paging}) {
      ${PAGE_INFO} nodes { ... on LabeledEvent { createdAt label { name } } }
    }`,
};

export const OUTLINE_FIELDS = `number url title state isDraft createdAt ${AUTHOR}
  baseRefName headRefName headRefOid isCrossRepository headRepositoryOwner { login }`;

export const POLL_FRAGMENT = `fragment Poll on PullRequest {
  ${OUTLINE_FIELDS} headRef { target { oid } } labels(first: 100) { nodes { name } }
  ready: timelineItems(last: 20, itemTypes: [READY_FOR_REVIEW_EVENT]) { nodes { ... on ReadyForReviewEvent { createdAt } } }
  mergeable isInMergeQueue mergeStateStatus reviewDecision
  baseRef { refUpdateRule { requiredStatusCheckContexts requiresConversationResolution } }
  reviewRequests(first: 100) { nodes { asCodeOwner requestedReviewer { ... on User { login } } } }
  ${MERGING_FIELD}
  ${ofLastCommit(Object.values(COMMIT_LISTS).map((list) => list("")).join("\n"))}
  ${Object.values(LISTS).map((list) => list("")).join("\n")}
}`;

/** The fields that a token may be refused, and without which the rest of a pull request is still worth having. */
export const SPARE_FIELDS = ["commits", "baseRef", "reviewRequests", "merging"];

/** Null for a deleted account. */
export const Account = z.object({ __typename: z.string().optional(), login: z.string() }).nullable();

export const PullRequestState = z.enum(["OPEN", "MERGED", "CLOSED"]);

const RunNode = z.object({
  databaseId: z.number(),
  event: z.string().default(""),
  workflow: z.object({ id: z.string(), name: z.string() }),
});
export type RunNode = z.infer<typeof RunNode>;

const SuiteNode = z.object({
  status: z.string(),
  conclusion: z.string().nullable(),
  workflowRun: RunNode.extend({ url: z.string() }).nullable(),
});
export type SuiteNode = z.infer<typeof SuiteNode>;

const CheckNode = z.discriminatedUnion("__typename", [
  z.object({
    __typename: z.literal("CheckRun"),
    databaseId: z.number(),
    name: z.string(),
    status: z.string(),
    conclusion: z.string().nullable(),
    detailsUrl: z.string().nullable(),
    checkSuite: z.object({
      app: z.object({ slug: z.string() }).nullable(),
      workflowRun: RunNode.nullable(),
    }),
  }),
  z.object({
    __typename: z.literal("StatusContext"),
    context: z.string(),
    state: z.string(),
    createdAt: z.string(),
    targetUrl: z.string().nullable(),
  }),
]);
export type CheckNode = z.infer<typeof CheckNode>;

const Reception = z.object({
  isMinimized: z.boolean(),
  reactionGroups: z.array(z.object({ viewerHasReacted: z.boolean() })).nullable(),
});

const ReviewNode = Reception.extend({
  id: z.string(),
  state: z.string(),
  submittedAt: z.string().nullable(),
  body: z.string(),
  author: Account,
  commit: z.object({ oid: z.string() }).nullable(),
});
export type ReviewNode = z.infer<typeof ReviewNode>;

const RemarkNode = Reception.extend({
  author: Account,
  createdAt: z.string(),
  state: z.string().optional(),
  pullRequestReview: z.object({ id: z.string() }).nullish(),
});
export type RemarkNode = z.infer<typeof RemarkNode>;

export const ThreadNode = z.object({ id: z.string(), isResolved: z.boolean(), comments: pageOf(RemarkNode) });
export type ThreadNode = z.infer<typeof ThreadNode>;

export const CommitNode = z.object({
  oid: z.string(),
  statusCheckRollup: z.object({ contexts: pageOf(CheckNode) }).nullish(),
  checkSuites: pageOf(SuiteNode).nullish(),
});
export type CommitNode = z.infer<typeof CommitNode>;

export const LastCommit = nodesOf(z.object({ commit: CommitNode }));

function nodesOf<T>(node: z.ZodType<T>): z.ZodType<{ nodes: T[] }> {
  return z.object({ nodes: z.array(node) });
}

/** The answer to {@link OUTLINE_FIELDS}. */
export const OutlineNode = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: PullRequestState,
  isDraft: z.boolean(),
  createdAt: z.string(),
  author: Account,
  baseRefName: z.string(),
  headRefName: z.string(),
  headRefOid: z.string(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: Account,
});
export type OutlineNode = z.infer<typeof OutlineNode>;

/** The answer to {@link POLL_FRAGMENT}. */
export const PollNode = OutlineNode.extend({
  headRef: z.object({ target: z.object({ oid: z.string() }).nullable() }).nullable(),
  labels: nodesOf(z.object({ name: z.string() })).nullable(),
  ready: nodesOf(z.object({ createdAt: z.string() })),
  mergeable: z.string(),
  isInMergeQueue: z.boolean().default(false),
  mergeStateStatus: z.string().default("UNKNOWN"),
  reviewDecision: z.string().nullable(),
  baseRef: z.object({
    refUpdateRule: z.object({
      requiredStatusCheckContexts: z.array(z.string().nullable()).nullable(),
      requiresConversationResolution: z.boolean(),
    }).nullable(),
  }).nullish(),
  reviewRequests: nodesOf(
    z.object({ asCodeOwner: z.boolean(), requestedReviewer: z.object({ login: z.string().optional() }).nullable() }),
  ).nullish(),
  merging: nodesOf(
    z.object({
      __typename: z.string(),
      createdAt: z.string().optional(),
      reason: z.string().nullish(),
      actor: Account.optional(),
    }),
  ).optional(),
  commits: LastCommit.optional(),
  reviews: pageOf(ReviewNode),
  reviewThreads: pageOf(ThreadNode),
  comments: pageOf(RemarkNode),
  labelled: pageOf(z.object({ createdAt: z.string(), label: z.object({ name: z.string() }) })),
  /** Not GitHub's: why each of the {@link SPARE_FIELDS} that is missing could not be read. */
  unread: z.record(z.string(), z.string()).default({}),
});
export type PollNode = z.infer<typeof PollNode>;
