import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import { allNodes } from "../../platform/graphql_pages.ts";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import type { PullRequest } from "../pull_request.ts";
import { askByNumber, type NumberedAnswer } from "./batches.ts";
import type { GitLabClient } from "./graphql.ts";
import {
  discussionsField,
  MERGE_REQUEST_FIELDS,
  MergeRequestNode,
  MergeRequestOutline,
} from "./merge_request_fields.ts";
import { mergeStateOf } from "./merge_state.ts";
import { checksOf } from "./pipeline_checks.ts";
import { completePipeline, pipelineFields, PipelineNode } from "./read_pipeline.ts";
import { historyOf, systemNotesOf } from "./review_history.ts";

const BATCH_SIZE = 20;
const BATCHES_AT_ONCE = 4;
const DRAFT_PREFIX = /^(?:(?:Draft:|\[Draft\]|\(Draft\))\s*)+/i;

export const CI_ACCESS_FIELD = "userPermissions { readCommitStatus }";
export const CiAccess = z.object({ userPermissions: z.object({ readCommitStatus: z.boolean() }) });

/** An entry for each number, without its label events. `deep` adds the failed jobs of downstream pipelines. */
export async function readMergeRequests(
  client: GitLabClient,
  path: string,
  numbers: readonly number[],
  { deep = false } = {},
): Promise<Map<number, Known<PullRequest>>> {
  const fields = `${MERGE_REQUEST_FIELDS} headPipeline { ${pipelineFields(deep)} }`;
  const answers = await askByNumber(
    client,
    { path, list: "mergeRequests", fields, beside: CI_ACCESS_FIELD, size: BATCH_SIZE, concurrency: BATCHES_AT_ONCE },
    numbers,
  );
  const read = new Map<number, Known<PullRequest>>();
  for (const [number, answer] of answers) {
    read.set(
      number,
      answer.known ? await pullRequestOf(client, path, answer.value).then(known, unknownBecause) : answer,
    );
  }
  return read;
}

async function pullRequestOf(client: GitLabClient, path: string, answer: NumberedAnswer): Promise<PullRequest> {
  const outline = outlineOf(parseAnswer("GitLab", MergeRequestOutline, answer.node));
  try {
    const [, spoiled] = [...answer.spoiled].find(([field]) => field !== "headPipeline") ?? [];
    if (spoiled) throw new PabloError(spoiled);
    const node = parseAnswer("GitLab", MergeRequestNode, answer.node);
    const discussions = await allNodes(node.discussions, async (after) => {
      const shape = MergeRequestNode.pick({ discussions: true });
      return (await client.askMergeRequest(path, outline.number, discussionsField("after: $after"), shape, after))
        .discussions;
    });
    const { headSince = null, ...ci } = await readCi(client, answer, node)
      .catch((error): Ci => ({ checks: null, checksError: `Cannot read the pipeline: ${summaryOf(error)}` }));
    return {
      ...outline,
      ...mergeStateOf(node, systemNotesOf(discussions)),
      ...historyOf(node, discussions, headSince),
      ...ci,
      labels: node.labels.map(({ title }) => title),
    };
  } catch (error) {
    // A merge must be noticed even if the reviews, say, can never be read.
    if (outline.state === "merged") return outline;
    throw error;
  }
}

type Ci = Pick<PullRequest, "checks" | "checksError"> & { headSince?: string };

async function readCi(client: GitLabClient, answer: NumberedAnswer, node: MergeRequestNode): Promise<Ci> {
  const spoiled = answer.spoiled.get("headPipeline");
  if (spoiled) throw new PabloError(spoiled);
  const pipeline = parseAnswer("GitLab", PipelineNode.nullable(), answer.node.headPipeline);
  if (pipeline) return { checks: checksOf(await completePipeline(client, pipeline)), headSince: pipeline.createdAt };
  // Null stands for a hidden pipeline, one that is yet to come, and none at all.
  const mayRead = parseAnswer("GitLab", CiAccess, answer.project).userPermissions.readCommitStatus;
  const isForkHidden = node.sourceProjectId !== null && node.sourceProject === null;
  if (!mayRead || isForkHidden) throw new PabloError("it is hidden from this login");
  return {
    checks: ["PREPARING", "CI_STILL_RUNNING", "CI_MUST_PASS"].includes(node.detailedMergeStatus ?? "") ? null : [],
  };
}

function outlineOf(node: MergeRequestOutline): PullRequest {
  const forkOwner = node.sourceProject?.fullPath.replace(/\/[^/]+$/, "") ?? node.author?.username ?? "ghost";
  return {
    number: Number(node.iid),
    url: node.webUrl,
    title: node.draft && node.title.replace(DRAFT_PREFIX, "") || node.title,
    state: node.state,
    isDraft: node.draft,
    author: node.author?.username ?? null,
    createdAt: node.createdAt,
    readyAt: null,
    baseBranch: node.targetBranch,
    headBranch: node.sourceBranch,
    headSha: node.diffHeadSha,
    forkOwner: node.sourceProjectId === node.targetProjectId ? null : forkOwner,
    mergeable: "unknown",
    inMergeQueue: false,
    checks: null,
    reviews: [],
    labelEvents: [],
  };
}
