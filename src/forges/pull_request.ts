/** Where a project's issues and pull requests live. */
export interface Repository {
  /** With the web server's port, where that is known and unusual. */
  host: string;
  /** A user, an organisation, or a path of groups: `group/subgroup`. */
  owner: string;
  name: string;
}

export function sameRepository(a: Repository, b: Repository): boolean {
  return sameHost(a, b) &&
    (["owner", "name"] as const).every((part) => a[part].toLowerCase() === b[part].toLowerCase());
}

/** An ssh remote does not tell the web server's port, so ports count only when both are known. */
export function sameHost(a: Pick<Repository, "host">, b: Pick<Repository, "host">): boolean {
  const [nameA, portA] = a.host.toLowerCase().split(":");
  const [nameB, portB] = b.host.toLowerCase().split(":");
  return nameA === nameB && (!portA || !portB || portA === portB);
}

export interface Link {
  repository: Repository;
  kind: "issue" | "pull";
  number: number;
}

/** `blocked` will not end by itself: somebody has to re-run or approve it. */
export type CheckOutcome = "failed" | "passed" | "pending" | "blocked";

/**
 * A job of the forge's own CI, a whole run of that CI (a workflow run, a pipeline), or another service's status.
 * Of each workflow and event, the run with the highest id counts, with all its jobs. Of a status, the latest counts.
 */
export interface Check {
  /** Grows with each re-run. */
  id: number;
  app: string;
  /** For display, and for `ci.ignore_checks`. */
  workflow: string;
  /** Tells apart two workflows of one name. */
  workflowId?: string;
  event: string;
  name: string;
  outcome: CheckOutcome;
  /** The forge's own word, for display: `FAILURE`, `QUEUED`, … */
  state: string;
  url: string | null;
  /** Set for a job of the forge's own CI, whose `id` is the job's. */
  workflowRunId: number | null;
  /** Set for a run's own result, which is all there is of a run without jobs. `id` is the run's; `workflowRunId` is null. */
  isWholeRun?: true;
  /** What a blocked or held check needs when a re-run would not help: `approval`, `a manual start`. */
  awaits?: string;
}

/** Who said something. */
export interface Speaker {
  /** Without a `[bot]` suffix; null for a deleted account. */
  author: string | null;
  isBot: boolean;
}

export interface Review extends Speaker {
  /** The same at every poll, and new for each new review. */
  id: string;
  /** A dismissed review cancels its author's earlier verdicts too. Unsent reviews are left out at the edge. */
  state: "approved" | "changes-requested" | "commented" | "dismissed";
  submittedAt: string;
  /** The commit that was reviewed. Without it, only the time tells which round a review belongs to. */
  commitSha?: string | null;
  hasBody: boolean;
  /** As for a remark. */
  isAcknowledged?: boolean;
  /** Whether a thread that this review opened is unresolved. */
  hasOpenThread: boolean;
}

/** A comment in a thread or in the conversation. The author's own are listed too: they answer the ones before. */
export interface Remark extends Speaker {
  at: string;
  /** The review that it was sent with, if any. */
  reviewId?: string | null;
  /** The user reacted to it, or it was hidden. */
  isAcknowledged?: boolean;
}

/** A forge leaves out each optional field that it cannot tell. */
export interface PullRequest {
  number: number;
  url: string;
  /** Without the prefix that makes it a draft. */
  title: string;
  state: "open" | "merged" | "closed";
  isDraft: boolean;
  author: string | null;
  isByBot?: true;
  createdAt: string;
  /** The last time it was marked ready for review; null if that has never happened. */
  readyAt: string | null;
  /** The times before that, oldest first. Each began a round of review. */
  earlierReadyAt?: string[];
  baseBranch: string;
  headBranch: string;
  headSha: string;
  /** The owner of the fork that holds the branch; null when the branch is in the repository itself. */
  forkOwner: string | null;
  mergeable: "clean" | "conflicting" | "unknown";
  inMergeQueue: boolean;
  /** Why the forge would refuse to merge, as clauses: `a required approval is missing`. Empty only if it would merge. */
  mergeBlockers?: string[];
  /** Set while the last word on a queued or automatic merge is that the forge gave it up. `reason` is a clause. */
  undoneMerge?: { at: string; reason: string };
  /** Every run, superseded ones included. Null just after a push, while the forge still shows those of the commit before. */
  checks: Check[] | null;
  /** Why `checks` is null, when they could not be read. The poll reports it, and acts on the rest. */
  checksError?: string;
  /** Oldest first. */
  reviews: Review[];
  /** The logins of those who were asked for a review and have not given it since. */
  requestedReviewers?: string[];
  /** The comments of each unresolved thread, oldest first. */
  openThreads?: Remark[][];
  /** The comments outside any thread or review, oldest first. */
  conversation?: Remark[];
  /** The labels that it has now. */
  labels?: string[];
  /** Each time a label was added. */
  labelEvents: { label: string; at: string }[];
}

/** Part of a list, and the length of the whole. */
export interface Excerpt<T> {
  totalCount: number;
  nodes: T[];
}

export interface FeedbackComment {
  author: string;
  at: string;
  body: string;
  url: string;
}

/** What people wrote on a pull request, oldest first. */
export interface Feedback {
  url: string;
  reviewThreads: Excerpt<{
    isResolved: boolean;
    isOutdated: boolean;
    path: string;
    line: number | null;
    originalLine: number | null;
    comments: Excerpt<FeedbackComment>;
  }>;
  /** `state` is the forge's own word, for display; `PENDING` marks a review that is not yet submitted. */
  reviews: Excerpt<FeedbackComment & { state: string }>;
  comments: Excerpt<FeedbackComment>;
}
