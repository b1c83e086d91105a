import type { Forge } from "../forge.ts";
import { findAccessGap } from "./access_gap.ts";
import { markDraft, markReady } from "./draft.ts";
import { fetchFeedback } from "./fetch_feedback.ts";
import { fetchPullRequest, fetchSnapshots } from "./fetch_snapshots.ts";
import { glance } from "./glance.ts";
import { fetchJobLog } from "./job_log.ts";
import { parseLink } from "./links.ts";
import { gitlabProbe } from "./probe.ts";
import { requestReview } from "./request_review.ts";
import { rerunChecks } from "./rerun_checks.ts";
import { resolveRepository } from "./resolve_repository.ts";
import { canWrite, fetchIssueAuthor, openDraft } from "./unattended_shipping.ts";

export const gitlab: Forge = {
  resolveRepository,
  probe: gitlabProbe,
  parseLink,
  headRef: (number) => `refs/merge-requests/${number}/head`,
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
  fetchIssueAuthor,
  findAccessGap,
};
