import type { Host } from "../platform/host.ts";
import type { Known } from "../platform/known.ts";
import type { Environment } from "../platform/paths.ts";
import type { ToolProbe } from "../platform/tool_probe.ts";
import type { GlanceAnswer, GlanceRequest } from "./glance.ts";
import type { Check, Feedback, Link, PullRequest, Repository } from "./pull_request.ts";

/** What is known of a forge without loading its client. */
export interface ForgeInfo {
  label: string;
  /** Its command-line tool, which holds the login. */
  program: string;
  /** The oldest release of that program which PABLO is known to work with. */
  oldestVersion: string;
  /** `merge request`, the `!` of `!12`, and `pipeline`. Messages take them from `wordsOf`. */
  words: { request: string; sign: string; ciRun: string };
  /** Fits the link to one of its pull requests, and no other forge's. */
  requestLink: RegExp;
  /** Whether a repository's owner may be a path of groups. */
  hasSubgroups: boolean;
  /** Whether a host, in lower case and without its port, is known to run this forge. */
  ownsHost(env: Environment, hostname: string): boolean;
  /** The setting of a git remote that the tool sets to `base` when the user picks it as the main one. */
  chosenRemoteKey?: string;
  /** What a user runs to see a pull request. */
  openCommand(pullRequest: { number: number | null; url: string | null }): string[];
  /** Where a repository may keep the template of descriptions, the first choice first. */
  descriptionTemplates: readonly string[];
  /** The variables that say where the tool's files are. Runs and services get them, so none may hold a token. */
  locationVariables: readonly string[];
  /** The others that a service needs. */
  serviceVariables: readonly string[];
  /** Keeps the tool from asking or announcing anything in an agent's shell. */
  unattended: Readonly<Record<string, string>>;
  load(): Promise<Forge>;
}

/** A service where pull requests live. */
export interface Forge {
  resolveRepository(host: Host, source: RepositorySource): Promise<Repository>;
  /** Null means the forge's default host. */
  probe(env: Environment, hostname: string | null): ToolProbe;
  parseLink(url: URL): Link | null;
  /** The ref that keeps a pull request's head after its branch is deleted. */
  headRef(number: number): string;

  /** By branch. What could not be had is unknown, never thrown. */
  fetchSnapshots(at: At, subjects: readonly Subject[]): Promise<Map<string, Snapshot>>;
  fetchPullRequest(at: At, number: number): Promise<PullRequest>;
  fetchFeedback(at: At, number: number): Promise<Feedback>;
  /**
   * Asked only of a check that has a `workflowRunId`. It passes the raw log to `onText` as it arrives, in pieces that
   * may end anywhere, and keeps none of it. If it throws, the caller drops what it was given.
   */
  fetchJobLog(at: At, check: Check, onText: (text: string) => void): Promise<void>;
  /** The watcher's cheap look for changes, one call at a time. Without it, only the scheduled poll notices them. */
  glance?(host: Host, request: GlanceRequest): Promise<GlanceAnswer>;

  markReady(at: At, number: number): Promise<void>;
  /** `refused` means that the repository has no drafts. Any other failure is thrown. */
  markDraft(at: At, number: number): Promise<"drafted" | "refused">;
  /** Returns the ids of the runs that it restarted. */
  rerunChecks(at: At, pullRequest: PullRequest): Promise<number[]>;
  /** Asks one person to review again. `refused` means that they cannot be asked. Any other failure is thrown. */
  requestReview?(at: At, number: number, login: string): Promise<"asked" | "refused">;
  /** Returns its number. Without this, yolo ships only to a pull request that is already open. */
  openDraft?(at: At, draft: NewDraft): Promise<number>;
  /** Whether that person may push to the repository. What the forge does not tell counts as no. */
  canWrite?(at: At, login: string): Promise<boolean>;
  /** Where a person may have a bot's name: the login that the bot has in feedback and issues, and no person can. */
  botLogin?(name: string): string;
  /** Null for a deleted account. */
  fetchIssueAuthor?(at: At, number: number): Promise<string | null>;
  /** For the doctor: what a login that works may still not read in this repository. Null when nothing was refused. */
  findAccessGap?(at: At): Promise<{ message: string; hint: string } | null>;
}

export interface NewDraft {
  base: string;
  branch: string;
  /** The branch, as `owner:branch` when it is in a fork. */
  head: string;
  /** `host/owner/name` of that fork. */
  fork: string | null;
  title: string;
  body: string;
}

/** Given with each call. A caller may swap the host, to set a time limit for one, so a forge must not keep it. */
export interface At {
  host: Host;
  repository: Repository;
  /** For a forge that leaves a question to git. */
  checkout?: { path: string; primary_remote: string };
}

/** One project's view of its forge. */
export interface ForgeContext {
  host: Host;
  project?: { repo: At["checkout"] };
  forge(): Promise<Forge>;
  repository(): Promise<Repository>;
}

/** The project's forge, and the first argument of its calls. */
export async function reachForge(context: ForgeContext): Promise<{ forge: Forge; at: At }> {
  const { host, project } = context;
  return {
    forge: await context.forge(),
    at: { host, repository: await context.repository(), checkout: project?.repo },
  };
}

export interface RepositorySource {
  repoPath: string;
  /** The name of the primary remote. */
  remote: string;
  /** `issue_tracker.repo`: `[host[:port]/]owner/repo`, where the owner may be a path of groups. */
  slug: string | null;
}

/** What a poll wants to know about one task. */
export interface Subject {
  branch: string;
  prNumber: number | null;
  /** Whether to look for a pull request of the branch, which may then replace `prNumber`. */
  adopt: boolean;
  createdAt: string;
  issueNumber: number | null;
  /** The one label whose events matter, or null if none does. A forge may use it to save requests. */
  watchedLabel?: string | null;
}

export interface Snapshot {
  pullRequest: Known<PullRequest | null>;
  /** Null when no issue was asked for. */
  issueStatus: Known<string> | null;
}
