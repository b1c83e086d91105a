interface AboutTask {
  project: string;
  branch: string;
}

export interface TaskOpened extends AboutTask {
  type: "task_opened";
  initial_state: string;
  issue_provider: string | null;
  issue_key: string | null;
  prompt_len: number | null;
  worktree: string;
}

export interface StateEntered extends AboutTask {
  type: "state_entered";
  from: string;
  to: string;
}

export interface AgentRunStarted extends AboutTask {
  type: "agent_run_started";
  run_id: string;
  agent: string;
  backend: string;
  worktree: string;
  launched_at: string;
  /** The first 16 hex digits of the prompt's SHA-256. The prompt itself is never logged. */
  prompt_fingerprint: string;
  prompt_len: number;
}

export interface AgentRunFinished extends AboutTask {
  type: "agent_run_finished";
  run_id: string;
  agent: string;
  backend: string;
  started_at: string;
  finished_at: string;
  duration_s: number;
  input: number | null;
  output: number | null;
  reasoning: number | null;
  cache_read: number | null;
  cache_write: number | null;
  tokens_total: number | null;
  cost: number | null;
  models: readonly string[];
  session_id: string | null;
  /** `none` when the runtime reported no usage. */
  harvest: "exact" | "none";
  status?: string;
}

export interface TaskClosed extends AboutTask {
  type: "task_closed";
  opened_at: string;
  closed_at: string;
  final_state: string;
  merged: boolean;
  pr_number: number | null;
  /** Attempts per agent. */
  agent_runs: Readonly<Record<string, number>>;
  duration_s: number;
}

export interface YoloRoundEnded extends AboutTask {
  type: "yolo_round";
  round: number;
  /** Null when it was shipped. */
  stop_reason: string | null;
  /** As `git diff --shortstat` words it. */
  diff: string | null;
  diff_file: string | null;
  /** Of the round's runs, whose own events hold it too. */
  cost: number | null;
  undo: string | null;
}

/** One line of the analytics log, before it is given its time. */
export type AnalyticsEvent =
  | TaskOpened
  | StateEntered
  | AgentRunStarted
  | AgentRunFinished
  | TaskClosed
  | YoloRoundEnded;
