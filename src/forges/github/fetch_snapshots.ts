import * as z from "zod";
import { allNodes, pageOf } from "../../platform/graphql_pages.ts";
import { known, settle } from "../../platform/known.ts";
import type { At, Snapshot, Subject } from "../forge.ts";
import { CandidateNode, candidatesField, choosePullRequest } from "./adoption.ts";
import { BatchClient, FieldError, type FieldReader } from "./batches.ts";
import { completePullRequest, outlineOf } from "./complete_pull_request.ts";
import type { Request } from "./graphql.ts";
import { IssueState } from "./issues.ts";
import { OUTLINE_FIELDS, OutlineNode, POLL_FRAGMENT, PollNode, SPARE_FIELDS } from "./pull_request_fields.ts";

const IN_REPOSITORY = "repository(owner: $owner, name: $name)";
const Candidates = z.object({ pullRequests: pageOf(CandidateNode) });

/** The subjects' pull requests and issue statuses, by branch. What GitHub fails to give is unknown, never thrown. */
export async function fetchSnapshots(
  { host, repository }: At,
  subjects: readonly Subject[],
): Promise<Map<string, Snapshot>> {
  const client = new BatchClient(host, repository);
  const snapshots = new Map<string, Snapshot>();
  const adopted: Subject[] = [];
  const unreadable: Subject[] = [];

  const take = async (subject: Subject, index: number, read: FieldReader): Promise<void> => {
    const pullRequest = await settle(async () => {
      const prNumber = subject.adopt ? await chooseNumber(client, subject, index, read) : subject.prNumber;
      if (prNumber !== subject.prNumber) adopted.push({ ...subject, prNumber, adopt: false, issueNumber: null });
      if (prNumber === null || prNumber !== subject.prNumber) return null;
      try {
        const { pullRequest: node } = read(`pull${index}`, z.object({ pullRequest: PollNode }), SPARE_FIELDS);
        return await completePullRequest(client, node);
      } catch (error) {
        if (error instanceof FieldError) unreadable.push(subject);
        throw error;
      }
    });
    const issueStatus = subject.issueNumber === null
      ? snapshots.get(subject.branch)?.issueStatus ?? null
      : await settle(() => read(`issue${index}`, z.object({ issue: z.object({ state: IssueState }) })).issue.state);
    snapshots.set(subject.branch, { pullRequest, issueStatus });
  };

  for (const { branch } of subjects) snapshots.set(branch, { pullRequest: known(null), issueStatus: null });
  const asked = subjects.filter(({ adopt, prNumber, issueNumber }) => adopt || (prNumber ?? issueNumber) !== null);
  await client.inBatches(asked, { request: batchRequest, take });
  // Only a pull request that is new to its task needs this second round.
  await client.inBatches(adopted, { request: batchRequest, take });
  // A merge must be noticed even if the reviews, say, can never be read.
  await client.inBatches(unreadable, {
    request: outlineRequest,
    async take({ branch }, index, read): Promise<void> {
      const node = await settle(() => read(`pull${index}`, z.object({ pullRequest: OutlineNode })).pullRequest);
      const snapshot = snapshots.get(branch);
      if (snapshot && node.known && node.value.state === "MERGED") snapshot.pullRequest = known(outlineOf(node.value));
    },
  });
  host.signal?.throwIfAborted();
  return snapshots;
}

/** Each fact has a top-level field of its own, since an error nulls everything up to the nearest nullable field. */
function batchRequest(batch: Subject[]): Request {
  const branches: Record<string, string> = {};
  const fields = batch.some(({ adopt }) => adopt) ? ["viewer { login }"] : [];
  const select = (alias: string, field: string): number => fields.push(`${alias}: ${IN_REPOSITORY} { ${field} }`);
  for (const [index, { branch, prNumber, adopt, issueNumber }] of batch.entries()) {
    if (prNumber !== null) select(`pull${index}`, `pullRequest(number: ${prNumber}) { ...Poll }`);
    if (issueNumber !== null) select(`issue${index}`, `issue(number: ${issueNumber}) { state }`);
    if (!adopt) continue;
    select(`candidates${index}`, candidatesField(`headRefName: $branch${index}`));
    branches[`branch${index}`] = branch;
  }
  const declared = ["owner", "name", ...Object.keys(branches)].map((name) => `$${name}: String!`).join(", ");
  // GitHub rejects a fragment that is not used.
  const fragment = batch.some(({ prNumber }) => prNumber !== null) ? POLL_FRAGMENT : "";
  return { query: `query Poll(${declared}) {\n${fields.join("\n")}\n}\n${fragment}`, variables: branches };
}

function outlineRequest(batch: Subject[]): Request {
  const fields = batch.map(({ prNumber }, index) =>
    `pull${index}: ${IN_REPOSITORY} { pullRequest(number: ${prNumber}) { ${OUTLINE_FIELDS} } }`
  );
  return { query: `query Outline($owner: String!, $name: String!) {\n${fields.join("\n")}\n}` };
}

async function chooseNumber(
  client: BatchClient,
  subject: Subject,
  index: number,
  read: FieldReader,
): Promise<number | null> {
  const query = `query Candidates($owner: String!, $name: String!, $branch: String!, $after: String) {
    ${IN_REPOSITORY} { ${candidatesField("headRefName: $branch, after: $after")} }
  }`;
  const candidates = await allNodes(read(`candidates${index}`, Candidates).pullRequests, async (after) => {
    const request = { query, variables: { branch: subject.branch, after } };
    return (await client.ask(request, z.object({ repository: Candidates }))).repository.pullRequests;
  });
  return choosePullRequest(candidates, { ...subject, viewer: read("viewer", z.object({ login: z.string() })).login });
}
