import * as z from "zod";
import type { Host } from "../../platform/host.ts";
import type { Known } from "../../platform/known.ts";
import type { Glance, GlanceAnswer, GlanceRequest } from "../glance.ts";
import { askByNumber, type NumberedAnswer, PAGE_SIZE, wholeOf } from "./batches.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";
import { outcomeOf } from "./pipeline_checks.ts";

const FIELDS = `state draft updatedAt diffHeadSha mergeStatusEnum resolvedDiscussionsCount autoMergeStrategy
  approvedBy { nodes { username } }
  reviewers { nodes { mergeRequestInteraction { reviewState } } }
  headPipeline { id status jobs(statuses: [FAILED], retried: false, first: 1) { count } }`;

const Slim = z.looseObject({ updatedAt: z.string(), headPipeline: z.looseObject({ status: z.string() }).nullable() })
  .transform((node): Glance => ({
    fingerprint: JSON.stringify(node),
    isCiRunning: node.headPipeline !== null && outcomeOf(node.headPipeline.status) === "pending",
  }));

/** One request for each 100 merge requests of a project. */
export async function glance(host: Host, { hostname, pullRequests }: GlanceRequest): Promise<GlanceAnswer> {
  const client = new GitLabClient(host, hostname);
  const answers = new Map<string, Map<number, Known<NumberedAnswer>>>();
  for (const [path, watched] of Map.groupBy(pullRequests, ({ repository }) => fullPathOf(repository))) {
    const query = { path, list: "mergeRequests", fields: FIELDS, size: PAGE_SIZE } as const;
    answers.set(path, await askByNumber(client, query, watched.map(({ number }) => number)));
  }
  host.signal?.throwIfAborted();
  // GitLab's quota is counted by the minute, so its refusal is a better guide than its RateLimit headers.
  const retryAfterSeconds = Number(client.headers.get("retry-after"));
  return {
    glances: pullRequests.map(({ repository, number }) =>
      wholeOf(answers.get(fullPathOf(repository))?.get(number), Slim)
    ),
    cost: client.calls,
    ...retryAfterSeconds > 0 && { retryAfterSeconds },
  };
}
