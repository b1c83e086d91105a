import { attempting } from "../../platform/answer.ts";
import type { At, Forge } from "../forge.ts";
import type { PullRequest } from "../pull_request.ts";
import { findAccessGap } from "./access_gap.ts";
import { completePullRequest } from "./complete_pull_request.ts";
import { markDraft, markReady } from "./draft.ts";
import { fetchFeedback } from "./fetch_feedback.ts";
import { fetchSnapshots } from "./fetch_snapshots.ts";
import { botLogin } from "./issues.ts";
import { glance } from "./glance.ts";
import { GraphqlClient } from "./graphql.ts";
import { fetchJobLog } from "./job_log.ts";
import { parseLink } from "./links.ts";
import { githubProbe } from "./probe.ts";
import { POLL_FRAGMENT, PollNode } from "./pull_request_fields.ts";
import { requestReview } from "./request_review.ts";
import { rerunChecks } from "./rerun_checks.ts";
import { resolveRepository } from "./resolve_repository.ts";
import { canWrite, fetchIssueAuthor, openDraft } from "./unattended_shipping.ts";

export const github: Forge = {
  resolveRepository,
  probe: githubProbe,
  parseLink,
  headRef: (number) => `refs/pull/${number}/head`,
  fetchSnapshots,
  fetchPullRequest,
  fetchFeedback,
  fetchJobLog,
  glance,
  markReady,
  markDraft,
  rerunChecks,
  requestReview,
  openDraft,
  canWrite,
  botLogin,
  fetchIssueAuthor,
  findAccessGap,
};

function fetchPullRequest({ host, repository }: At, number: number): Promise<PullRequest> {
  return attempting(`read pull request #${number}`, async () => {
    const client = new GraphqlClient(host, repository);
    const node = await client.askPullRequest(number, { fields: "...Poll", fragments: POLL_FRAGMENT }, PollNode);
    return await completePullRequest(client, node);
  });
}
