import type { Repository } from "../forges/pull_request.ts";
import type { Host } from "../platform/host.ts";
import type { Known } from "../platform/known.ts";

/** One project's view of its tracker. */
export interface TrackerContext {
  host: Host;
  projectKey: string;
  site: string | null;
  /** The primary checkout; a tracker's tool may read its settings from there. */
  repoPath: string;
  repository(): Promise<Repository>;
}

export interface Issue {
  key: string;
  url: string;
  title: string;
  status: string;
}

export interface IssueDetails extends Issue {
  /** Labels, type, priority and the like, by display name. */
  fields: Record<string, string>;
  /** Plain text or Markdown. */
  description: string;
  /** Oldest first. */
  comments: { author: string; at: string; body: string }[];
}

export interface IssueStatus {
  status: string;
  /** Each move into a status, where the tracker keeps a history. */
  history: { status: string; at: string }[];
}

export interface Tracker {
  label: string;
  /** `number`: issues are `#45`, and their statuses come with the pull requests. `prefixed`: they are `OPS-12`. */
  keyStyle: "number" | "prefixed";
  /** How failed QA shows: a label put on the pull request, an entry in the issue's history, or its status alone. */
  qaSignal: "label" | "history" | "status";
  /** The key in a link to one of this project's issues; null for any other link. */
  keyFromLink(context: TrackerContext, link: URL): Promise<string | null>;
  fetchIssue(context: TrackerContext, key: string): Promise<Issue>;
  fetchDetails(context: TrackerContext, key: string): Promise<IssueDetails>;
  /** All keys in one call, with an entry for each. Never throws. Absent when `keyStyle` is `number`. */
  fetchStatuses?(context: TrackerContext, keys: readonly string[]): Promise<Map<string, Known<IssueStatus>>>;
}
