import * as z from "zod";
import { PabloError } from "../../platform/errors.ts";
import { allNodes, type Page } from "../../platform/graphql_pages.ts";
import type { Check, CheckOutcome } from "../pull_request.ts";
import type { GraphqlClient } from "./graphql.ts";
import {
  type CheckNode,
  commitList,
  type CommitNode,
  LastCommit,
  type PollNode,
  type RunNode,
  type SuiteNode,
} from "./pull_request_fields.ts";

const OUTCOMES: [CheckOutcome, string[]][] = [
  ["failed", ["FAILURE", "TIMED_OUT", "STARTUP_FAILURE", "ERROR"]],
  ["passed", ["SUCCESS", "NEUTRAL", "SKIPPED"]],
  ["pending", ["QUEUED", "IN_PROGRESS", "WAITING", "PENDING", "REQUESTED", "EXPECTED"]],
];

/** The events whose runs GitHub shows on a pull request. Empty is a server that does not tell the event. */
const PULL_REQUEST_EVENTS = /^(push|pull_request\w*|)$/;

type Result = Pick<Check, "state" | "outcome" | "awaits">;

export function outcomeOf({ state }: Pick<Check, "state">): CheckOutcome {
  return OUTCOMES.find(([, states]) => states.includes(state))?.[0] ?? "blocked";
}

/** The head's check runs, statuses and workflow runs, with their further pages. Null when they are not known. */
export async function readChecks(client: GraphqlClient, node: PollNode): Promise<Check[] | null> {
  const commit = node.commits?.nodes[0]?.commit;
  // After a push, GitHub updates the branch, the pull request's head and its last commit one by one. Until all three
  // agree, the checks are those of the commit before. A deleted branch has no commit, so it is not compared.
  const branchSha = node.headRef ? node.headRef.target?.oid : node.headRefOid;
  if (commit?.oid !== node.headRefOid || branchSha !== node.headRefOid) return null;

  const whole = async <T>(
    list: "checks" | "suites",
    pageIn: (commit: CommitNode) => Page<T> | null | undefined,
  ): Promise<T[]> => {
    const first = pageIn(commit);
    if (!first) return [];
    return await allNodes(first, async (after) => {
      const selection = { fields: commitList(list), after };
      const { commits } = await client.askPullRequest(node.number, selection, z.object({ commits: LastCommit }));
      const next = commits.nodes[0]?.commit;
      const page = next?.oid === commit.oid && pageIn(next);
      if (page) return page;
      throw new PabloError("the branch moved while its checks were being read");
    });
  };
  const checks = (await whole("checks", ({ statusCheckRollup }) => statusCheckRollup?.contexts)).map(toCheck);
  const shownRuns = new Set(checks.map(({ workflowRunId }) => workflowRunId));
  // A commit also carries runs that are no checks of the pull request, such as those started by hand or by a schedule.
  const runs = (await whole("suites", ({ checkSuites }) => checkSuites)).flatMap(toWholeRun)
    .filter(({ id, event }) => shownRuns.has(id) || PULL_REQUEST_EVENTS.test(event));
  return [...checks, ...runs];
}

function toCheck(node: CheckNode): Check {
  if (node.__typename === "StatusContext") {
    // A commit status has no numeric id, but its time grows in the same way.
    const { context: name, state, targetUrl: url, createdAt } = node;
    const source = { app: "", ...workflowOf(null), workflowRunId: null };
    return { id: Date.parse(createdAt), ...source, name, state, outcome: outcomeOf(node), url };
  }
  const { app, workflowRun } = node.checkSuite;
  const source = { app: app?.slug ?? "", ...workflowOf(workflowRun), workflowRunId: workflowRun?.databaseId ?? null };
  return { id: node.databaseId, ...source, name: node.name, ...resultOf(node, "your action"), url: node.detailsUrl };
}

/** A suite without a workflow run is an app's. Installed apps leave empty ones queued for ever. */
function toWholeRun(suite: SuiteNode): Check[] {
  const run = suite.workflowRun;
  if (!run) return [];
  const source = { app: "github-actions", ...workflowOf(run), workflowRunId: null, isWholeRun: true } as const;
  return [{ id: run.databaseId, ...source, name: run.workflow.name, ...resultOf(suite, "approval"), url: run.url }];
}

function workflowOf(run: RunNode | null): Pick<Check, "workflow" | "workflowId" | "event"> {
  return { workflow: run?.workflow.name ?? "", workflowId: run?.workflow.id, event: run?.event ?? "" };
}

function resultOf({ status, conclusion }: Pick<SuiteNode, "status" | "conclusion">, action: string): Result {
  const state = status === "COMPLETED" ? conclusion ?? status : status;
  // An environment holds a job as WAITING, and the check does not say by which of its rules.
  const awaited: Record<string, string> = { ACTION_REQUIRED: action, WAITING: "its environment's approval or timer" };
  return { state, outcome: outcomeOf({ state }), awaits: awaited[state] };
}
