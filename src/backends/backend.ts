import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import type { ToolProbe } from "../platform/tool_probe.ts";
import type { RuntimeName } from "../runtimes/registry.ts";
import type { SessionObserver, SessionOutcome, SessionRequest } from "../runtimes/runtime.ts";

/** What is known of a backend without loading its code. Each folder's `about.ts` holds one, and stays light. */
export interface BackendInfo {
  label: string;
  /** Its command; null when it needs none. */
  program(env: Environment): string | null;
  probe(env: Environment): ToolProbe | null;
  /** The variables that choose its command, which services must see too. */
  variables: readonly string[];
  /** For a backend that keeps a list of repositories: its name in a backup, and the arguments that read and add to it. */
  repositories?: { file: string; list: readonly string[]; add(path: string): readonly string[] };
  /** Whether it can host that runtime. */
  runs(runtime: RuntimeName): boolean;
  /** For a backend that gives the supervisor a terminal. */
  loadTerminals?(): Promise<Terminals>;
  /** For a backend that runs the session in a server of its own, where PABLO cannot stop it. */
  loadServer?(): Promise<Server>;
  /** The sessions that it shows, the user's own included, by worktree. Throws when it cannot tell. */
  countSessions?(host: Host, worktrees: readonly string[]): Promise<Map<string, SessionCounts>>;
  /** For the doctor: what the backend lacks for one project, though its command works. */
  findSetUpProblem?(host: Host, use: BackendUse): Promise<SetUpProblem | null>;
}

export interface BackendUse {
  checkout: string;
  worktrees: readonly string[];
  /** Each analyst's; null where the runtime is left to choose. */
  models: readonly (string | null)[];
}

export interface SetUpProblem {
  /** Whether no run can start there until it is mended. */
  stopsRuns: boolean;
  message: string;
  hint: string;
}

export interface SessionCounts {
  busy: number;
  waiting: number;
}

/** Each method waits for the backend to notice a new worktree, so none is for a command that a user is waiting on. */
export interface Terminals {
  /** `command` is shell text. A throw does not prove that it was not run. */
  open(host: Host, terminal: { worktree: string; title: string; command: string }): Promise<void>;
  nameWorkspace(host: Host, workspace: { worktree: string; name: string; issueNumber: number | null }): Promise<void>;
}

export interface Server {
  /** Throws a {@link NotStartedError} when, and only when, no agent got the prompt. */
  run(host: Host, request: SessionRequest, observer: SessionObserver): Promise<SessionOutcome>;
}

/** The backend did not take the run, which may therefore start elsewhere. */
export class NotStartedError extends PabloError {}
