import { PASSED } from "./pull_request.ts";

/** What GitHub says of merging a pull request, by the repository's rules. */
export function mergeFields(pull) {
  const { rules } = pull.repository;
  const verdicts = new Map(
    pull.reviews.filter(({ state }) => state !== "COMMENTED" && state !== "PENDING").map((
      one,
    ) => [one.author, one.state]),
  );
  const missingOwners = rules.codeOwners.filter((login) => verdicts.get(login) !== "APPROVED");
  const reviewDecision = decisionOf([...verdicts.values()], rules, missingOwners);
  return {
    reviewDecision,
    mergeStateStatus: () => pull.mergeStateStatus ?? statusOf(pull, reviewDecision),
    baseRef: {
      name: pull.base,
      refUpdateRule: {
        requiredStatusCheckContexts: rules.checks,
        requiresConversationResolution: rules.resolvedThreads,
      },
    },
    reviewRequests: [...new Set([...pull.requested, ...missingOwners])].map((login) => ({
      asCodeOwner: missingOwners.includes(login),
      requestedReviewer: { __typename: "User", login },
    })),
  };
}

/** Null where no review is required. */
function decisionOf(verdicts, rules, missingOwners) {
  if (rules.approvals + rules.codeOwners.length === 0) return null;
  if (verdicts.includes("CHANGES_REQUESTED")) return "CHANGES_REQUESTED";
  const hasEnough = verdicts.filter((state) => state === "APPROVED").length >= rules.approvals;
  return hasEnough && missingOwners.length === 0 ? "APPROVED" : "REVIEW_REQUIRED";
}

function statusOf({ repository: { rules, checks }, headSha, mergeable, threads }, reviewDecision) {
  if (mergeable !== "MERGEABLE") return mergeable === "CONFLICTING" ? "DIRTY" : "UNKNOWN";
  const latest = new Map(
    checks.filter(({ sha }) => sha === headSha).map((one) => [one.name ?? one.context, one.state]),
  );
  const isBlocked = (reviewDecision ?? "APPROVED") !== "APPROVED" ||
    rules.checks.some((name) => !PASSED.includes(latest.get(name))) ||
    (rules.resolvedThreads && threads.some(({ isResolved }) => !isResolved));
  if (isBlocked) return "BLOCKED";
  return [...latest.values()].every((state) => PASSED.includes(state)) ? "CLEAN" : "UNSTABLE";
}
