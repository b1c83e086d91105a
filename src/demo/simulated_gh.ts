import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { selectFields } from "./select_fields.ts";
import { readPullRequest, type SimulatedPullRequest, updatePullRequest } from "./simulated_pull_request.ts";
import { ISSUE, PULL_NUMBER, REPOSITORY } from "./story.ts";

const URL_OF_REPOSITORY = `https://github.com/${REPOSITORY}`;
const AUTHOR = { __typename: "User", login: "author" };

/** What the demo's `gh` prints for the calls that PABLO makes. Any other call is an error. */
export async function answerGh(
  host: Host,
  stateFile: string,
  args: string[],
  input: () => Promise<string>,
): Promise<string> {
  const pull = readPullRequest(stateFile);
  if (pull && args.some((arg) => arg.endsWith("/logs"))) return pull.ci.log;
  if (!args.includes("graphql")) throw new PabloError(`The demo does not simulate: gh ${args.join(" ")}`);
  const inline = args.find((arg) => arg.startsWith("query="))?.slice("query=".length);
  const { query, variables = {} } = inline ? { query: inline } : JSON.parse(await input());
  const root = {
    viewer: AUTHOR,
    repository: {
      issue: {
        ...ISSUE,
        url: `${URL_OF_REPOSITORY}/issues/${ISSUE.number}`,
        state: pull?.mergedAt ? "CLOSED" : "OPEN",
        labels: page([]),
        comments: page([]),
      },
      pullRequest: pull && pullRequestNode(pull),
      pullRequests: page(pull ? [pullRequestNode(pull)] : []),
    },
    markPullRequestReadyForReview(): unknown {
      updatePullRequest(stateFile, { readyAt: host.now().toISOString() });
      return { pullRequest: { isDraft: false } };
    },
  };
  return JSON.stringify({ data: selectFields(root, query, variables) });
}

function page(nodes: unknown[]): unknown {
  return { nodes, pageInfo: { hasNextPage: false, endCursor: null } };
}

function pullRequestNode({ branch, sha, createdAt, readyAt, approvedAt, mergedAt, ci }: SimulatedPullRequest): unknown {
  const check = {
    __typename: "CheckRun",
    databaseId: 1,
    name: "test",
    status: "COMPLETED",
    conclusion: ci.passed ? "SUCCESS" : "FAILURE",
    detailsUrl: `${URL_OF_REPOSITORY}/actions/runs/1/job/1`,
    checkSuite: {
      app: { slug: "github-actions" },
      workflowRun: { databaseId: 1, event: "pull_request", workflow: { id: "ci", name: "CI" } },
    },
  };
  const review = { id: "review", state: "APPROVED", submittedAt: approvedAt, body: "", commit: { oid: sha } };
  const readyEvents = readyAt ? [{ __typename: "ReadyForReviewEvent", createdAt: readyAt }] : [];
  return {
    id: "pull",
    number: PULL_NUMBER,
    url: `${URL_OF_REPOSITORY}/pull/${PULL_NUMBER}`,
    title: ISSUE.title,
    state: mergedAt ? "MERGED" : "OPEN",
    isDraft: readyAt === null,
    createdAt,
    closedAt: mergedAt,
    mergeable: "MERGEABLE",
    isInMergeQueue: false,
    mergeStateStatus: "CLEAN",
    reviewDecision: null,
    baseRef: null,
    reviewRequests: page([]),
    labels: page([]),
    comments: page([]),
    author: AUTHOR,
    baseRefName: "main",
    headRefName: branch,
    headRefOid: sha,
    headRef: { target: { oid: sha } },
    isCrossRepository: false,
    headRepositoryOwner: AUTHOR,
    timelineItems: ({ itemTypes }: { itemTypes: string[] }) =>
      page(itemTypes.includes("READY_FOR_REVIEW_EVENT") ? readyEvents : []),
    commits: page([{ commit: { oid: sha, statusCheckRollup: { contexts: page([check]) }, checkSuites: page([]) } }]),
    reviews: page(
      approvedAt
        ? [{ ...review, isMinimized: false, reactionGroups: [], author: { __typename: "User", login: "reviewer" } }]
        : [],
    ),
    reviewThreads: page([]),
  };
}
