import * as z from "zod";
import { PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";

/** The lists of a pull request that can run to several pages. `paging` is empty, or `after: $after`. */
export const LISTS = {
  checks: (paging: string): string =>
    `commits(last: 1) { nodes { commit { oid statusCheckRollup { contexts(first: 100 ${paging}) { ${PAGE_INFO} nodes {
      __typename
      ... on CheckRun {
        databaseId name status conclusion detailsUrl
        checkSuite { app { slug } workflowRun { databaseId event workflow { name } } }
      }
      ... on StatusContext { context state createdAt targetUrl }
    } } } } } }`,
  reviews: (paging: string): string =>
    `reviews(first: 100 ${paging}) { ${PAGE_INFO} nodes { id state submittedAt body author { __typename login } } }`,
  // Each thread asked for costs quota, whether or not it exists.
  threads: (paging: string): string =>
    `reviewThreads(first: 50 ${paging}) {
      ${PAGE_INFO} nodes { isResolved comments(first: 1) { nodes { pullRequestReview { id } } } }
    }`,
  labels: (paging: string): string =>
    `labelled: timelineItems(first: 100, itemTypes: [LABELED_EVENT] ${paging}) {
      ${PAGE_INFO} nodes { ... on LabeledEvent { createdAt label { name } } }
    }`,
};

export const POLL_FRAGMENT = `fragment Poll on PullRequest {
  number url title state isDraft createdAt mergeable isInMergeQueue author { __typename login }
  baseRefName headRefName headRefOid headRef { target { oid } } isCrossRepository headRepositoryOwner { login }
  ready: timelineItems(last: 1, itemTypes: [READY_FOR_REVIEW_EVENT]) { nodes { ... on ReadyForReviewEvent { createdAt } } }
  ${Object.values(LISTS).map((list) => list("")).join("\n")}
}`;

/** Null for a deleted account. */
export const Account = z.object({ __typename: z.string().optional(), login: z.string() }).nullable();

export const PullRequestState = z.enum(["OPEN", "MERGED", "CLOSED"]);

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
      workflowRun: z.object({
        databaseId: z.number(),
        event: z.string().default(""),
        workflow: z.object({ name: z.string() }),
      }).nullable(),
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

const ReviewNode = z.object({
  id: z.string(),
  state: z.string(),
  submittedAt: z.string().nullable(),
  body: z.string(),
  author: Account,
});
export type ReviewNode = z.infer<typeof ReviewNode>;

const ThreadNode = z.object({
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ pullRequestReview: z.object({ id: z.string() }).nullable() })) }),
});
export type ThreadNode = z.infer<typeof ThreadNode>;

const Commit = z.object({ oid: z.string(), statusCheckRollup: z.object({ contexts: pageOf(CheckNode) }).nullable() });

/** The answer to {@link POLL_FRAGMENT}. */
export const PollNode = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: PullRequestState,
  isDraft: z.boolean(),
  createdAt: z.string(),
  mergeable: z.string(),
  isInMergeQueue: z.boolean().default(false),
  author: Account,
  baseRefName: z.string(),
  headRefName: z.string(),
  headRefOid: z.string(),
  headRef: z.object({ target: z.object({ oid: z.string() }).nullable() }).nullable(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: Account,
  ready: z.object({ nodes: z.array(z.object({ createdAt: z.string() })) }),
  commits: z.object({ nodes: z.array(z.object({ commit: Commit })) }),
  reviews: pageOf(ReviewNode),
  reviewThreads: pageOf(ThreadNode),
  labelled: pageOf(z.object({ createdAt: z.string(), label: z.object({ name: z.string() }) })),
});
export type PollNode = z.infer<typeof PollNode>;
