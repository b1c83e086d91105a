/** Where a project's issues and pull requests live. */
export interface Repository {
  host: string;
  owner: string;
  name: string;
}

export function sameRepository(a: Repository, b: Repository): boolean {
  return (["host", "owner", "name"] as const).every((part) => a[part].toLowerCase() === b[part].toLowerCase());
}

export interface Link {
  repository: Repository;
  kind: "issue" | "pull";
  number: number;
}

/** `blocked` will not end by itself: somebody has to re-run or approve it. */
export type CheckOutcome = "failed" | "passed" | "pending" | "blocked";

/** A check run or a commit status. */
export interface Check {
  /** Grows with each re-run. */
  id: number;
  app: string;
  workflow: string;
  event: string;
  name: string;
  outcome: CheckOutcome;
  /** The forge's own word, for display: `FAILURE`, `QUEUED`, … */
  state: string;
  url: string | null;
  /** Set for a job of the forge's own CI, whose `id` is the job's. */
  workflowRunId: number | null;
}

export interface Review {
  id: string;
  /** Without a `[bot]` suffix; null for a deleted account. */
  author: string | null;
  isBot: boolean;
  /** Pending and dismissed reviews are left out at the edge. */
  state: "approved" | "changes-requested" | "commented";
  submittedAt: string;
  hasBody: boolean;
  /** Whether a thread that this review opened is unresolved. */
  hasOpenThread: boolean;
}

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  state: "open" | "merged" | "closed";
  isDraft: boolean;
  author: string | null;
  createdAt: string;
  /** The last time it was marked ready for review; null if that has never happened. */
  readyAt: string | null;
  baseBranch: string;
  headBranch: string;
  headSha: string;
  /** The owner of the fork that holds the branch; null when the branch is in the repository itself. */
  forkOwner: string | null;
  mergeable: "clean" | "conflicting" | "unknown";
  inMergeQueue: boolean;
  /** Every run, superseded ones included. Null just after a push, while the forge still shows those of the commit before. */
  checks: Check[] | null;
  /** Oldest first. */
  reviews: Review[];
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
