import * as z from "zod";
import { PabloError, RateLimitError } from "../../platform/errors.ts";
import type { Check, PullRequest, Repository } from "../pull_request.ts";
import { REVIEW_REQUEST } from "./activity.ts";
import { type GiteaClient, listOf, repoPath } from "./client.ts";
import type { Discussion } from "./discussion.ts";
import type { GiteaPull } from "./shapes.ts";

/** What the rules of a branch ask about. Only the reviews that Gitea calls official count. */
export const MergeStanding = z.object({
  approvals: z.number(),
  staleApprovals: z.number(),
  isRejected: z.boolean(),
  awaitsReview: z.boolean(),
  /** Adding a dependency leaves an event. Without one, there is no need to ask. */
  hadDependencies: z.boolean(),
});
export type MergeStanding = z.infer<typeof MergeStanding>;

const Branch = z.object({
  protected: z.boolean(),
  required_approvals: z.number(),
  enable_status_check: z.boolean(),
  status_check_contexts: listOf(z.string()),
  /** Empty for anyone but an admin of the repository, who alone may read the rest of the rule. */
  effective_branch_protection_name: z.string(),
});
const Rule = z.object({
  block_on_rejected_reviews: z.boolean(),
  block_on_official_review_requests: z.boolean(),
  block_on_outdated_branch: z.boolean(),
  ignore_stale_approvals: z.boolean(),
  require_signed_commits: z.boolean(),
  protected_file_patterns: z.string(),
});
type Protection = z.infer<typeof Branch> & { rule: z.infer<typeof Rule> | null };

/** Gitea's patterns may use more than `*`. PABLO does not judge those. */
const RICH_PATTERN = /[?[{\\]/;

export function standingOf({ reviews, timeline }: Discussion): MergeStanding {
  const official = (wanted: string): Discussion["reviews"] =>
    reviews.filter(({ state, official, dismissed }) => state === wanted && official && !dismissed);
  return {
    approvals: official("APPROVED").length,
    staleApprovals: official("APPROVED").filter(({ stale }) => stale).length,
    isRejected: official("REQUEST_CHANGES").length > 0,
    awaitsReview: official(REVIEW_REQUEST).length > 0,
    hadDependencies: timeline.some(({ type }) => type === "add_dependency"),
  };
}

/** Gitea's `mergeable` tells only of conflicts, so its other reasons to refuse are worked out here. */
export class MergeRules {
  readonly #bases = new Map<string, Promise<Protection>>();

  constructor(readonly client: GiteaClient, readonly repository: Repository) {}

  /** Undefined when nothing is seen to block the merge, and something could not be read or judged. */
  async blockersOf(pull: GiteaPull, pr: PullRequest, standing: MergeStanding): Promise<string[] | undefined> {
    if (pr.mergeable === "conflicting") return ["it conflicts"];
    try {
      const base = await this.#protectionOf(pull.base.ref);
      const { rule } = base;
      const patterns = base.enable_status_check ? base.status_check_contexts : [];
      const approvals = standing.approvals - (rule?.ignore_stale_approvals ? standing.staleApprovals : 0);
      const blockers = [
        approvals < base.required_approvals && "a required approval is missing",
        ...base.enable_status_check && pr.checks ? unmetChecks(patterns, pr.checks) : [],
        rule?.block_on_rejected_reviews && standing.isRejected && "a request for changes stands",
        rule?.block_on_official_review_requests && standing.awaitsReview && "a requested review is missing",
        rule?.block_on_outdated_branch && pull.merge_base !== pull.base.sha && "it is behind its base branch",
        standing.hadDependencies && await this.#hasOpenDependency(pull) && "it depends on something that is still open",
      ].filter((blocker) => typeof blocker === "string");
      const isJudged = !base.protected || (
        rule && !rule.require_signed_commits && !rule.protected_file_patterns && pr.checks &&
        !patterns.some((pattern) => RICH_PATTERN.test(pattern))
      );
      return blockers.length > 0 || (isJudged && pull.mergeable) ? blockers : undefined;
    } catch (error) {
      if (error instanceof RateLimitError || !(error instanceof PabloError)) throw error;
      return undefined;
    }
  }

  #protectionOf(name: string): Promise<Protection> {
    const get = <T>(list: string, item: string, shape: z.ZodType<T>): Promise<T> =>
      this.client.get(repoPath(this.repository, `${list}/${encodeURIComponent(item)}`), shape);
    const protection = this.#bases.get(name) ?? get("branches", name, Branch).then(async (branch) => {
      const ruleName = branch.effective_branch_protection_name;
      return { ...branch, rule: ruleName ? await get("branch_protections", ruleName, Rule) : null };
    });
    this.#bases.set(name, protection);
    return protection;
  }

  async #hasOpenDependency({ number }: GiteaPull): Promise<boolean> {
    const path = repoPath(this.repository, `issues/${number}/dependencies`);
    return (await this.client.all(path, listOf(z.object({ state: z.string() })))).some(({ state }) =>
      state !== "closed"
    );
  }
}

/** A rule that names no check requires them all. */
function unmetChecks(patterns: string[], checks: Check[]): string[] {
  return (patterns.length > 0 ? patterns : ["*"]).filter((pattern) => !RICH_PATTERN.test(pattern)).flatMap(
    (pattern) => {
      const fits = new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`);
      const reports = checks.filter(({ workflow, name, event }) =>
        fits.test(event ? `${workflow} / ${name} (${event})` : name)
      );
      if (reports.length > 0 && reports.every(({ outcome }) => outcome === "passed")) return [];
      return `the required check "${pattern}" has not ${reports.length > 0 ? "passed" : "reported"}`;
    },
  );
}
