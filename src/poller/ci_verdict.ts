import type { Project } from "../config/project.ts";
import { currentChecks } from "../forges/checks.ts";
import type { PullRequest } from "../forges/pull_request.ts";

/** `blocked` is pending that will not end by itself: a check was cancelled, went stale or awaits someone's action. */
export type CiVerdict = "red" | "green" | "pending" | "blocked";

export function ciVerdict(pr: PullRequest, settings: Project["ci"], secondsSinceHeadSeen: number): CiVerdict {
  if (pr.checks === null) return "pending";
  const checks = currentChecks(pr.checks, settings.ignore_checks);
  const outcomes = checks.map(({ outcome }) => outcome);
  if (outcomes.includes("failed")) return "red";
  // A job that is held in mid-run keeps its run unfinished, so waiting for the rest to end would hide it for ever.
  if (checks.some(({ outcome, awaits }) => outcome === "pending" && awaits)) return "blocked";
  if (outcomes.includes("pending")) return "pending";
  if (outcomes.includes("blocked")) return "blocked";
  // GitHub may start no CI at all for a conflicting pull request.
  if (outcomes.length === 0 && pr.mergeable === "conflicting") return "pending";
  // Just after a push, only the quickest checks have been registered.
  return settings.grace_seconds === 0 || secondsSinceHeadSeen >= settings.grace_seconds ? "green" : "pending";
}
