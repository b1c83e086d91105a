import type { Check, PullRequest } from "../pull_request.ts";
import type { PollNode } from "./pull_request_fields.ts";

/** `UNSTABLE` means that a check which is not required did not pass. */
const WOULD_MERGE = ["CLEAN", "HAS_HOOKS", "UNSTABLE"];

const REFUSALS: Record<string, string> = {
  BEHIND: "it is behind its base branch",
  DIRTY: "it conflicts",
  DRAFT: "it is a draft",
};

const GIVEN_UP: Record<string, string> = {
  RemovedFromMergeQueueEvent: "it was taken out of the merge queue",
  AutoMergeDisabledEvent: "auto-merge was switched off",
};

/** GitHub says only that a merge is blocked, so the causes are put together from what else it tells. */
export function mergeBlockersOf(node: PollNode, checks: Check[] | null, hasOpenThreads: boolean): string[] | undefined {
  const { mergeStateStatus: status, reviewDecision } = node;
  const blockers = [REFUSALS[status] ?? []].flat();
  if (reviewDecision === "CHANGES_REQUESTED") blockers.push("a request for changes stands");
  if (reviewDecision === "REVIEW_REQUIRED") {
    const needsOwner = node.reviewRequests?.nodes.some(({ asCodeOwner }) => asCodeOwner);
    blockers.push(`a required approval is missing${needsOwner ? " (a code owner has yet to review)" : ""}`);
  }
  if (status !== "BLOCKED") return blockers.length > 0 || WOULD_MERGE.includes(status) ? blockers : undefined;

  const rule = node.baseRef?.refUpdateRule;
  for (const required of checks && rule?.requiredStatusCheckContexts || []) {
    const reports = checks?.filter(({ name, isWholeRun }) => name === required && !isWholeRun) ?? [];
    if (reports.some(({ outcome }) => outcome === "passed")) continue;
    blockers.push(`the required check "${required}" has not ${reports.length > 0 ? "passed" : "reported"}`);
  }
  if (rule?.requiresConversationResolution && hasOpenThreads) blockers.push("a thread is unresolved");
  return blockers.length > 0 ? blockers : [`a rule of ${node.baseRefName}, such as a required check, blocks the merge`];
}

export function undoneMergeOf({ merging, isInMergeQueue, author }: PollNode): PullRequest["undoneMerge"] {
  const { __typename: kind = "", createdAt: at, reason, actor } = merging?.nodes[0] ?? {};
  const what = GIVEN_UP[kind];
  if (!what || !at || isInMergeQueue) return undefined;
  // A merge leaves the queue by the same event, and the author needs no word of what they did themselves.
  const why = reason?.toLowerCase().replaceAll("_", " ");
  if (why === "merged" || (why?.includes("manual") && actor?.login === author?.login)) return undefined;
  return { at, reason: why ? `${what}: ${why}` : what };
}
