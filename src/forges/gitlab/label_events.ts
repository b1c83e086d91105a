import pMap from "p-map";
import * as z from "zod";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import type { At } from "../forge.ts";
import type { PullRequest } from "../pull_request.ts";
import { askByNumber, PAGE_SIZE, wholeOf } from "./batches.ts";
import { fullPathOf, restList } from "./glab.ts";
import type { GitLabClient } from "./graphql.ts";
import { nodesOf } from "./merge_request_fields.ts";

const FIELDS = "resourceLabelEvents(last: 100) { nodes { action createdAt label { title } } }";
const LOOKUPS_AT_ONCE = 4;

// The label is null once it has been deleted.
const BatchedEvents = z.object({
  resourceLabelEvents: nodesOf(
    z.object({ action: z.string(), createdAt: z.string(), label: z.object({ title: z.string() }).nullable() })
      .transform(({ action, createdAt, label }) => ({ action, at: createdAt, label: label?.title })),
  ),
});
const RestEvent = z.object({
  action: z.string(),
  created_at: z.string(),
  label: z.object({ name: z.string() }).nullable(),
})
  .transform(({ action, created_at, label }) => ({ action, at: created_at, label: label?.name }));

/**
 * The merge requests with their label events, by number. Only a recent GitLab gives those in a batch. An older one
 * takes a request for each, so it is asked only about those that have a label now: `label`, if that is given.
 */
export async function withLabelEvents(
  client: GitLabClient,
  at: At,
  wanted: readonly { pullRequest: PullRequest; label?: string }[],
): Promise<Map<number, Known<PullRequest>>> {
  const query = { path: fullPathOf(at.repository), list: "mergeRequests", fields: FIELDS, size: PAGE_SIZE } as const;
  const batched = await askByNumber(client, query, wanted.map(({ pullRequest }) => pullRequest.number));
  let refusal: Known<never> | null = null;
  const complete = async (pullRequest: PullRequest, label?: string): Promise<Known<PullRequest>> => {
    const answer = wholeOf(batched.get(pullRequest.number), BatchedEvents);
    if (answer.known) return known(adding(pullRequest, answer.value.resourceLabelEvents));
    if (!pullRequest.labels?.some((name) => name === (label ?? name))) return known(pullRequest);
    if (answer.rateLimited) return answer;
    // After one failure, the rest would only add to GitLab's trouble.
    return refusal ?? await restList(at, `merge_requests/${pullRequest.number}/resource_label_events`, RestEvent)
      .then((events) => known(adding(pullRequest, events)), (error) => refusal = unknownBecause(error));
  };
  return new Map(
    await pMap(
      wanted,
      async ({ pullRequest, label }) => [pullRequest.number, await complete(pullRequest, label)] as const,
      {
        concurrency: LOOKUPS_AT_ONCE,
      },
    ),
  );
}

function adding(pullRequest: PullRequest, events: z.infer<typeof RestEvent>[]): PullRequest {
  const labelEvents = events.flatMap(({ action, label, at }) => label && /^add/i.test(action) ? [{ label, at }] : []);
  return { ...pullRequest, labelEvents };
}
