import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { SECOND_MS, secondsBetween } from "../../platform/clock.ts";
import { RateLimitError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import type { Glance, GlanceAnswer, GlanceRequest, WatchedPullRequest } from "../glance.ts";
import { GraphqlReply } from "../graphql_reply.ts";
import { errorFrom, ghApi, ghFailure } from "./gh.ts";

/** As many as cost about one point. */
const PER_CALL = 50;

// The rollup's state counts superseded runs too, so only the counts show a re-run that passes.
// A workflow run without jobs is not in the rollup at all, but has a check suite.
const SLIM = `fragment Slim on PullRequest {
  state isDraft updatedAt headRefOid mergeable
  statusCheckRollup { state contexts {
    checkRunCountsByState { state count } statusContextCountsByState { state count }
  } }
  headRef { target { ... on Commit { checkSuites(last: 50) { nodes { status conclusion workflowRun { databaseId } } } } } }
  reviewThreads(last: 50) { totalCount nodes { isResolved } }
}`;

const UNFINISHED = ["QUEUED", "IN_PROGRESS", "PENDING", "WAITING", "REQUESTED", "EXPECTED"];

const Counts = z.array(z.object({ state: z.string(), count: z.number() })).nullable().transform((counts) =>
  (counts ?? []).filter(({ count }) => count > 0).sort((a, b) => a.state < b.state ? -1 : 1)
);
const Suite = z.looseObject({ status: z.string(), workflowRun: z.looseObject({}).nullable() });
const Slim = z.looseObject({
  updatedAt: z.string(),
  headRef: z.object({ target: z.object({ checkSuites: z.object({ nodes: z.array(Suite) }).nullish() }).nullable() })
    .nullable(),
  statusCheckRollup: z.object({
    state: z.string(),
    contexts: z.object({ checkRunCountsByState: Counts, statusContextCountsByState: Counts }),
  }).nullable(),
});
/** Null on an Enterprise server that has no limit. */
const RateLimit = z.object({ cost: z.number(), limit: z.number(), remaining: z.number(), resetAt: z.string() });

export async function glance(host: Host, { pullRequests }: GlanceRequest): Promise<GlanceAnswer> {
  let whole: GlanceAnswer = { glances: [], cost: 0 };
  for (let start = 0; start < pullRequests.length; start += PER_CALL) {
    const { failure, ...part } = await askAbout(host, pullRequests.slice(start, start + PER_CALL))
      .catch((error): Part => ({ glances: [], cost: 1, failure: error }));
    whole = { ...whole, ...part, glances: [...whole.glances, ...part.glances], cost: whole.cost + part.cost };
    if (failure) return { ...whole, glances: pullRequests.map((_, n) => whole.glances[n] ?? unknownBecause(failure)) };
  }
  return whole;
}

/** After a `failure` nothing more is sent. */
type Part = GlanceAnswer & { failure?: unknown };

async function askAbout(host: Host, batch: readonly WatchedPullRequest[]): Promise<Part> {
  const [first] = batch;
  if (!first) return { glances: [], cost: 0 };
  // Each has a top-level field of its own, since an error nulls everything up to the nearest nullable field.
  const fields = batch.map(({ repository: { owner, name }, number }, index) =>
    `pull${index}: repository(owner: ${JSON.stringify(owner)}, name: ${JSON.stringify(name)}) {
      pullRequest(number: ${number}) { ...Slim }
    }`
  );
  const query = `query Glance {\nrateLimit { cost limit remaining resetAt }\n${fields.join("\n")}\n}\n${SLIM}`;
  const args = ["graphql", "--include", "--input", "-"];
  const result = await ghApi(host, first.repository, args, JSON.stringify({ query }));

  const [, head = "", body = ""] = result.stdout.match(/^(HTTP.*?)\r?\n\r?\n(.*)$/s) ?? [];
  const header = (name: string): string => head.match(new RegExp(`^${name}: *(.*)$`, "im"))?.[1] ?? "";
  // The server's own time, so that a wrong clock here neither shortens nor stretches a wait.
  const now = new Date(Date.parse(header("Date")) || host.now());
  const { data, errors = [] } = GraphqlReply.safeParse(parseJson(body)).data ?? {};
  if (!data || errors.some(({ path }) => !path?.length)) {
    const failure = errors[0] ? errorFrom(errors[0].message) : ghFailure(first.repository, { ...result, stdout: "" });
    const isSpent = failure instanceof RateLimitError && header("X-RateLimit-Remaining") === "0";
    const reset = isSpent ? Number(header("X-RateLimit-Reset")) - now.getTime() / SECOND_MS : undefined;
    const retryAfter = Number(header("Retry-After")) || secondsBetween(now, header("Retry-After"));
    return { glances: [], cost: 1, failure, retryAfterSeconds: retryAfter || reset || undefined };
  }

  const glances = batch.map((_, index): Known<Glance> => {
    const error = errors.find(({ path }) => path?.[0] === `pull${index}`);
    if (error) return unknownBecause(errorFrom(error.message));
    return known(
      toGlance(parseAnswer("GitHub", z.object({ pullRequest: Slim }), data[`pull${index}`]).pullRequest, now),
    );
  });
  const rate = RateLimit.safeParse(data.rateLimit).data;
  if (!rate) return { glances, cost: 1 };
  const { cost, limit, remaining, resetAt } = rate;
  return { glances, cost, quota: { limit, remaining, resetsInSeconds: secondsBetween(now, resetAt) } };
}

function toGlance(node: z.infer<typeof Slim>, now: Date): Glance {
  const counts = Object.values(node.statusCheckRollup?.contexts ?? {}).flat();
  // Installed apps leave suites without a run queued for ever.
  const runs = node.headRef?.target?.checkSuites?.nodes.filter(({ workflowRun }) => workflowRun) ?? [];
  // updatedAt is in whole seconds. While its second lasts, a further review or label would leave it as it is.
  const mayHideMore = Math.abs(secondsBetween(node.updatedAt, now)) <= 1;
  return {
    fingerprint: JSON.stringify([node, mayHideMore]),
    isCiRunning: counts.some(({ state }) => UNFINISHED.includes(state)) ||
      runs.some(({ status }) => UNFINISHED.includes(status)),
  };
}
