/** Where a project's issues and pull requests live. */
export interface Repository {
  host: string;
  owner: string;
  name: string;
}

/** A check run or a commit status. */
export interface Check {
  /** Grows with each re-run. */
  id: number;
  app: string;
  workflow: string;
  event: string;
  name: string;
  /** GitHub's conclusion once there is one, else its status: `FAILURE`, `QUEUED`, … */
  state: string;
  url: string | null;
  /** Set for GitHub Actions jobs, whose `id` is the job's. */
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
  /** The last time it was marked ready for review; null if it never was a draft, or still is its first. */
  readyAt: string | null;
  baseBranch: string;
  headBranch: string;
  headSha: string;
  /** The owner of the fork that holds the branch; null when the branch is in the repository itself. */
  forkOwner: string | null;
  mergeable: "clean" | "conflicting" | "unknown";
  inMergeQueue: boolean;
  /** Every run, superseded ones included. Null while the commit, the head and the branch disagree. */
  checks: Check[] | null;
  /** Oldest first. */
  reviews: Review[];
  labelEvents: { label: string; at: string }[];
}
