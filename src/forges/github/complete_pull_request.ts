import * as z from "zod";
import { PabloError } from "../../platform/errors.ts";
import { allNodes } from "../../platform/graphql_pages.ts";
import type { Check, CheckOutcome, PullRequest, Review } from "../pull_request.ts";
import type { GraphqlClient } from "./graphql.ts";
import { type CheckNode, LISTS, PollNode, type ReviewNode, type ThreadNode } from "./pull_request_fields.ts";

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;
const MERGEABLE: Record<string, PullRequest["mergeable"]> = { MERGEABLE: "clean", CONFLICTING: "conflicting" };
const REVIEW_STATES: Record<string, Review["state"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
};

const OUTCOMES: [CheckOutcome, string[]][] = [
  ["failed", ["FAILURE", "TIMED_OUT", "STARTUP_FAILURE", "ERROR"]],
  ["passed", ["SUCCESS", "NEUTRAL", "SKIPPED"]],
  ["pending", ["QUEUED", "IN_PROGRESS", "WAITING", "PENDING", "REQUESTED", "EXPECTED"]],
];

export function outcomeOf({ state }: Pick<Check, "state">): CheckOutcome {
  return OUTCOMES.find(([, states]) => states.includes(state))?.[0] ?? "blocked";
}

/** Turns GitHub's answer into a pull request, first fetching the further pages of its lists. */
export async function completePullRequest(client: GraphqlClient, node: PollNode): Promise<PullRequest> {
  const more = <T>(list: keyof typeof LISTS, after: string, shape: z.ZodType<T>): Promise<T> =>
    client.askPullRequest(node.number, { fields: LISTS[list]("after: $after"), after }, shape);
  const { commits, reviews, reviewThreads, labelled } = PollNode.shape;

  const reviewNodes = await allNodes(
    node.reviews,
    async (after) => (await more("reviews", after, z.object({ reviews }))).reviews,
  );
  const threads = await allNodes(
    node.reviewThreads,
    async (after) => (await more("threads", after, z.object({ reviewThreads }))).reviewThreads,
  );
  const labelEvents = await allNodes(
    node.labelled,
    async (after) => (await more("labels", after, z.object({ labelled }))).labelled,
  );
  const checks = await readChecks(node, async (after) => (await more("checks", after, z.object({ commits }))).commits);

  return {
    number: node.number,
    url: node.url,
    title: node.title,
    state: STATES[node.state],
    isDraft: node.isDraft,
    author: bareLogin(node.author),
    createdAt: node.createdAt,
    readyAt: node.ready.nodes[0]?.createdAt ?? null,
    baseBranch: node.baseRefName,
    headBranch: node.headRefName,
    headSha: node.headRefOid,
    // "ghost" is GitHub's own name for a deleted account.
    forkOwner: node.isCrossRepository ? node.headRepositoryOwner?.login ?? "ghost" : null,
    mergeable: MERGEABLE[node.mergeable] ?? "unknown",
    inMergeQueue: node.isInMergeQueue,
    checks,
    reviews: toReviews(reviewNodes, threads),
    labelEvents: labelEvents.map(({ label, createdAt }) => ({ label: label.name, at: createdAt })),
  };
}

async function readChecks(
  node: PollNode,
  nextPage: (after: string) => Promise<PollNode["commits"]>,
): Promise<Check[] | null> {
  const commit = node.commits.nodes[0]?.commit;
  // After a push, GitHub updates the branch, the pull request's head and its last commit one by one. Until all three
  // agree, the checks are those of the commit before. A deleted branch has no commit, so it is not compared.
  const branchSha = node.headRef ? node.headRef.target?.oid : node.headRefOid;
  if (commit?.oid !== node.headRefOid || branchSha !== node.headRefOid) return null;
  if (!commit.statusCheckRollup) return [];
  const nodes = await allNodes(commit.statusCheckRollup.contexts, async (after) => {
    const next = (await nextPage(after)).nodes[0]?.commit;
    if (next?.oid === commit.oid && next.statusCheckRollup) return next.statusCheckRollup.contexts;
    throw new PabloError("the branch moved while its checks were being read");
  });
  return nodes.map(toCheck).map((check) => ({ ...check, outcome: outcomeOf(check) }));
}

function toCheck(node: CheckNode): Omit<Check, "outcome"> {
  if (node.__typename === "StatusContext") {
    // A commit status has no numeric id, but its time grows in the same way.
    const { context: name, state, targetUrl: url, createdAt } = node;
    return { id: Date.parse(createdAt), app: "", workflow: "", event: "", name, state, url, workflowRunId: null };
  }
  const { app, workflowRun } = node.checkSuite;
  return {
    id: node.databaseId,
    app: app?.slug ?? "",
    workflow: workflowRun?.workflow.name ?? "",
    event: workflowRun?.event ?? "",
    name: node.name,
    state: node.status === "COMPLETED" ? node.conclusion ?? node.status : node.status,
    url: node.detailsUrl,
    workflowRunId: workflowRun?.databaseId ?? null,
  };
}

function toReviews(nodes: ReviewNode[], threads: ThreadNode[]): Review[] {
  const openThreads = threads.filter((thread) => !thread.isResolved);
  const openers = new Set(openThreads.map((thread) => thread.comments.nodes[0]?.pullRequestReview?.id));
  return nodes.flatMap(({ id, author, submittedAt, body, ...node }): Review[] => {
    const state = REVIEW_STATES[node.state];
    if (!state || !submittedAt) return [];
    const isBot = author?.__typename === "Bot" || author?.login.endsWith("[bot]") === true;
    const hasBody = body.trim() !== "";
    return [{ id, author: bareLogin(author), isBot, state, submittedAt, hasBody, hasOpenThread: openers.has(id) }];
  }).sort((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt));
}

function bareLogin(account: { login: string } | null): string | null {
  return account?.login.replace(/\[bot\]$/, "") ?? null;
}
