import type { PullRequest } from "../pull_request.ts";
import type { DiscussionNote, MergeRequestNode } from "./merge_request_fields.ts";

const MERGEABLE: Record<string, PullRequest["mergeable"]> = { CAN_BE_MERGED: "clean", CANNOT_BE_MERGED: "conflicting" };

/** GitLab has not made up its mind. */
const UNDECIDED = ["UNCHECKED", "CHECKING", "PREPARING", "APPROVALS_SYNCING", "NOT_OPEN"];

const REFUSALS: Record<string, string> = {
  BLOCKED_STATUS: "it depends on another merge request",
  CI_MUST_PASS: "a pipeline must pass",
  CI_STILL_RUNNING: "the pipeline is still running",
  CODE_OWNERS_APPROVAL: "a code owner has yet to approve",
  CONFLICT: "it conflicts",
  DISCUSSIONS_NOT_RESOLVED: "a thread is unresolved",
  DRAFT_STATUS: "it is a draft",
  EXTERNAL_STATUS_CHECKS: "an external status check has not passed",
  NEED_REBASE: "it is behind its base branch",
  NOT_APPROVED: "a required approval is missing",
  REQUESTED_CHANGES: "a request for changes stands",
};

const ABOUT_MERGING = /automatic (merge|add to)|merge train/;
/** A note that gives no cause records what somebody chose to do. */
const GIVEN_UP = /^(aborted|removed) .*? because (.+)/s;

export function mergeStateOf(
  { mergeStatusEnum, detailedMergeStatus: status, autoMergeStrategy }: MergeRequestNode,
  systemNotes: DiscussionNote[],
): Pick<PullRequest, "mergeable" | "inMergeQueue" | "mergeBlockers" | "undoneMerge"> {
  const last = autoMergeStrategy ? undefined : systemNotes.findLast(({ body }) => ABOUT_MERGING.test(body));
  const [, verb, cause] = last?.body.match(GIVEN_UP) ?? [];
  const what = verb === "removed" ? "it was taken off the merge train" : "auto-merge was switched off";
  return {
    mergeable: MERGEABLE[mergeStatusEnum ?? ""] ?? "unknown",
    inMergeQueue: autoMergeStrategy === "merge_train",
    mergeBlockers: status && !UNDECIDED.includes(status) ? blockersOf(status) : undefined,
    undoneMerge: last && cause ? { at: last.createdAt, reason: `${what}: ${cause.trim()}` } : undefined,
  };
}

/** GitLab names only the first of its reasons. */
function blockersOf(status: string): string[] {
  if (status === "MERGEABLE") return [];
  return [REFUSALS[status] ?? `a rule blocks the merge (${status.toLowerCase().replaceAll("_", " ")})`];
}
