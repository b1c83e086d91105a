import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import { GraphqlClient } from "./graphql.ts";
import { PullRequestState } from "./pull_request_fields.ts";

const Standing = z.object({ id: z.string(), state: PullRequestState, isDraft: z.boolean() });
const Plan = z.object({ repository: z.object({ planFeatures: z.object({ draftPullRequests: z.boolean() }) }) });
const PLAN_QUERY = `query Plan($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { planFeatures { draftPullRequests } }
}`;

/** Does nothing to a pull request that is ready already. */
export function markReady({ host, repository }: At, number: number): Promise<void> {
  const client = new GraphqlClient(host, repository);
  return attempting(`mark pull request #${number} ready`, () => setDraft(client, number, false));
}

export function markDraft({ host, repository }: At, number: number): Promise<"drafted" | "refused"> {
  return attempting(`turn pull request #${number} into a draft`, async () => {
    const client = new GraphqlClient(host, repository);
    try {
      await setDraft(client, number, true);
      return "drafted";
    } catch (error) {
      if (await lacksDrafts(client, messageOf(error))) return "refused";
      throw error;
    }
  });
}

async function lacksDrafts(client: GraphqlClient, complaint: string): Promise<boolean> {
  if (/draft pull requests are not supported/i.test(complaint)) return true;
  // GitHub words a plan without drafts just as it words a user without the right, so the plan has to be asked.
  if (!/does not have permission to convert/.test(complaint)) return false;
  const plan = await client.ask({ query: PLAN_QUERY }, Plan).catch(() => null);
  return plan?.repository.planFeatures.draftPullRequests === false;
}

async function setDraft(client: GraphqlClient, number: number, wanted: boolean): Promise<void> {
  const read = (): Promise<z.infer<typeof Standing>> =>
    client.askPullRequest(number, { fields: "id state isDraft" }, Standing);
  const { id, state, isDraft } = await read();
  if (state !== "OPEN") throw new PabloError(`it is ${state.toLowerCase()}`);
  if (isDraft === wanted) return;

  const mutation = wanted ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
  const query =
    `mutation Flip($id: ID!) { flip: ${mutation}(input: {pullRequestId: $id}) { pullRequest { isDraft } } }`;
  const flipped = z.object({ flip: z.object({ pullRequest: z.object({ isDraft: z.literal(wanted) }) }) });
  try {
    await client.ask({ query, variables: { id } }, flipped);
  } catch (error) {
    // The change may have been made although its reply was lost.
    const after = await read().catch(() => null);
    if (after?.isDraft !== wanted) throw error;
  }
}
