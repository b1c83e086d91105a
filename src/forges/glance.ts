import type { Known } from "../platform/known.ts";
import type { Repository } from "./pull_request.ts";

/** The watcher's question about the open pull requests of one host, in any number of repositories. */
export interface GlanceRequest {
  hostname: string;
  /** Never empty. */
  pullRequests: readonly WatchedPullRequest[];
  /** What the last answer gave as its `cursor`. */
  cursor?: string;
}

export interface WatchedPullRequest {
  repository: Repository;
  number: number;
  /** The head that the last poll saw. */
  headSha: string | null;
  /** The last known glance. A forge that lists only what changed gives it back for the rest. */
  last: Glance | null;
}

export interface Glance {
  /** Any text that changes when something that the poll reads has changed. It is only ever compared. */
  fingerprint: string;
  isCiRunning: boolean;
}

export interface GlanceAnswer {
  /** In the order asked. What could not be had is unknown, with `rateLimited` if that was the cause. */
  glances: Known<Glance>[];
  /** What it took of the quota: points where the forge counts those, otherwise requests. */
  cost: number;
  /** Absent when the host has no limit, or does not tell. */
  quota?: { limit: number; remaining: number; resetsInSeconds: number };
  /** The server's `Retry-After`. */
  retryAfterSeconds?: number;
  /** For a forge that asks for changes since a time. When absent, the one before stays. */
  cursor?: string;
}
