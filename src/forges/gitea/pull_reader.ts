import * as z from "zod";
import { PabloError, RateLimitError, summaryOf } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import type { Check, PullRequest } from "../pull_request.ts";
import { fetchChecks } from "./actions.ts";
import { activityOf } from "./activity.ts";
import { type GiteaClient, repoPath } from "./client.ts";
import { mergeableByGitea, TrialMerges } from "./conflicts.ts";
import { fetchDiscussion } from "./discussion.ts";
import { DRAFT_PREFIX } from "./draft.ts";
import type { RememberedPull } from "./memory.ts";
import { MergeRules, standingOf } from "./merge_blockers.ts";
import { forkOwnerOf, type GiteaPull, isSettled, stateOfPull } from "./shapes.ts";
import { isRunning } from "./statuses.ts";

const Refs = z.array(z.object({ ref: z.string(), object: z.object({ sha: z.string() }) }));

export function headRef(number: number): string {
  return `refs/pull/${number}/head`;
}

/** Whether nothing is known to have changed or to be running. A draft's green CI would move its task, so it is never quiet. */
export function isQuiet(pull: GiteaPull, before: RememberedPull | undefined): boolean {
  if (before?.stamp !== stampOf(pull) || !before.checks) return false;
  if (pull.state !== "open") return true;
  return !isRunning(before.checks) && (!pull.draft || before.checks.some(({ outcome }) => outcome === "failed"));
}

function stampOf({ updated_at, state, title, labels, head }: GiteaPull): string {
  return JSON.stringify([updated_at, state, title, labels, head.sha]);
}

/** Adds to a listed pull request what takes further requests. */
export class PullReader {
  /** For the next poll, by number. */
  readonly learnt: Record<string, RememberedPull> = {};
  readonly #merges: TrialMerges;
  readonly #rules: MergeRules;

  constructor(readonly client: GiteaClient, readonly at: At) {
    this.#merges = new TrialMerges(at);
    this.#rules = new MergeRules(client, at.repository);
  }

  /** With `trusted`, all of `before` is used. Otherwise only what cannot have changed is. */
  async complete(pull: GiteaPull, before?: RememberedPull, trusted = false): Promise<PullRequest> {
    const { checksError, ...details } = before && trusted
      ? { ...before, checksError: undefined }
      : await this.#read(pull, before);
    const commits = `${pull.base.sha} ${pull.head.sha}`;
    const tried = before?.trialMerge?.commits === commits ? before.trialMerge.verdict : null;
    const told = mergeableByGitea(pull);
    const mergeable = told ?? tried ?? await this.#merges.judge(pull);
    const isNewTrial = !told && !tried && mergeable !== "unknown";
    const trialMerge = isNewTrial ? { commits, verdict: mergeable } : before?.trialMerge;
    if (!trusted || isNewTrial) this.learnt[pull.number] = { ...details, trialMerge };
    const pr: PullRequest = {
      number: pull.number,
      url: pull.html_url,
      title: pull.draft && pull.title.replace(DRAFT_PREFIX, "") || pull.title,
      state: stateOfPull(pull),
      isDraft: pull.draft,
      author: pull.user.author,
      createdAt: pull.created_at,
      baseBranch: pull.base.ref,
      headBranch: pull.head.label,
      headSha: details.headSha,
      forkOwner: forkOwnerOf(pull),
      mergeable,
      inMergeQueue: false,
      labels: pull.labels,
      checks: details.checks,
      ...checksError && { checksError },
      ...details.activity,
    };
    // The rules cost requests, and matter only once somebody has approved.
    const isCandidate = pr.state === "open" && !pr.isDraft && pr.reviews.some(({ state }) => state === "approved");
    return isCandidate ? { ...pr, mergeBlockers: await this.#rules.blockersOf(pull, pr, details.standing) } : pr;
  }

  async #read(pull: GiteaPull, before?: RememberedPull): Promise<RememberedPull & { checksError?: string }> {
    const { client, at: { host, repository } } = this;
    const readAt = host.now().getTime();
    // CI may not have started yet after a push, so that takes a second look too.
    const wasPushed = pull.state === "open" && before && before.headSha !== pull.head.sha;
    const stamp = !wasPushed && isSettled(pull.updated_at, client.startedAt) ? stampOf(pull) : null;
    const headSha = pull.state === "open" ? pull.head.sha : await this.#lastHead(pull.number);
    if (!headSha) throw new PabloError(`Gitea names no last commit for pull request #${pull.number}`);
    const { activity, standing, hasThreads } = before?.stamp === stampOf(pull) && !before.hasThreads
      ? before
      : await fetchDiscussion(client, repository, pull.number)
        .then((discussion) => ({
          activity: activityOf(discussion),
          standing: standingOf(discussion),
          hasThreads: discussion.threads.length > 0,
        }));
    return { readAt, stamp, headSha, activity, standing, hasThreads, ...await this.#checks(headSha) };
  }

  async #checks(sha: string): Promise<{ checks: Check[] | null; checksError?: string }> {
    try {
      return { checks: await fetchChecks(this.client, this.at.repository, sha) };
    } catch (error) {
      if (error instanceof RateLimitError || !(error instanceof PabloError)) throw error;
      return { checks: null, checksError: summaryOf(error) };
    }
  }

  /** `head.sha` follows the branch even after the merge, which would pass later commits off as merged. */
  async #lastHead(number: number): Promise<string | undefined> {
    const refs = await this.client.get(repoPath(this.at.repository, `git/${headRef(number)}`), Refs);
    return refs.find(({ ref }) => ref === headRef(number))?.object.sha;
  }
}
