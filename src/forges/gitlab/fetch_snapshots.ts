import { attempting } from "../../platform/answer.ts";
import { PabloError, RateLimitError } from "../../platform/errors.ts";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import type { At, Snapshot, Subject } from "../forge.ts";
import type { PullRequest } from "../pull_request.ts";
import { inChunks, PAGE_SIZE } from "./batches.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";
import { withLabelEvents } from "./label_events.ts";
import { lookUp, type SubjectLookup } from "./look_up.ts";
import { readMergeRequests } from "./read_merge_requests.ts";

const NO_ANSWER = unknownBecause("no answer");

/** Each 100 subjects take one request to look up, five to read, and one for their label events. */
export async function fetchSnapshots(at: At, subjects: readonly Subject[]): Promise<Map<string, Snapshot>> {
  const client = new GitLabClient(at.host, at.repository.host);
  const path = fullPathOf(at.repository);
  const lookups: SubjectLookup[] = [];
  for (const chunk of inChunks(subjects, PAGE_SIZE)) lookups.push(...await lookUp(client, path, chunk));

  const read = await readMergeRequests(
    client,
    path,
    lookups.flatMap(({ number }) => number.known && number.value || []),
  );
  const found = ({ number }: SubjectLookup): Known<PullRequest | null> => {
    if (!number.known) return number;
    return number.value === null ? known(null) : read.get(number.value) ?? NO_ANSWER;
  };
  const watched = lookups.flatMap((lookup) => {
    const answer = found(lookup);
    const label = lookup.subject.watchedLabel;
    return answer.known && answer.value && label !== null ? [{ pullRequest: answer.value, label }] : [];
  });
  for (const [number, answer] of await withLabelEvents(client, at, watched)) read.set(number, answer);
  at.host.signal?.throwIfAborted();
  return new Map(
    lookups.map((lookup) => [lookup.subject.branch, { pullRequest: found(lookup), issueStatus: lookup.issueStatus }]),
  );
}

export function fetchPullRequest(at: At, number: number): Promise<PullRequest> {
  return attempting(`read merge request !${number}`, async () => {
    const client = new GitLabClient(at.host, at.repository.host);
    const valueIn = (answers: Map<number, Known<PullRequest>>): PullRequest => {
      at.host.signal?.throwIfAborted();
      const answer = answers.get(number) ?? NO_ANSWER;
      if (answer.known) return answer.value;
      if (answer.rateLimited) throw new RateLimitError(answer.error);
      throw new PabloError(answer.error, { hint: "Check the number, and your login with: pablo doctor" });
    };
    const pullRequest = valueIn(await readMergeRequests(client, fullPathOf(at.repository), [number], { deep: true }));
    return valueIn(await withLabelEvents(client, at, [{ pullRequest }]));
  });
}
