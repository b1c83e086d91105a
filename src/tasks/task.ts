import * as z from "zod";
import { STATE_NAMES } from "../domain/state_name.ts";
import { FINAL_STATUSES } from "../runs/run.ts";

const text = z.string().nullable().catch(null);
const optionalText = z.string().optional().catch(undefined);
const flag = z.boolean().catch(false);
const count = z.number().catch(0);
const time = z.string().refine((value) => !Number.isNaN(Date.parse(value)));

/** An empty map is stored as `[]`. */
function mapOf<Value extends z.ZodType>(value: Value): z.ZodType<Record<string, z.output<Value>>> {
  return z.preprocess((stored) => Array.isArray(stored) ? {} : stored ?? {}, z.record(z.string(), value));
}

const pullRequestState = z.enum(["open", "draft", "merged", "closed", "unknown"]);

const launchSchema = z.looseObject({
  launched_at: time,
  attempts: z.number().catch(1),
  finished_at: time.nullable().catch(null),
  run_id: z.string().regex(/^[\w-]+$/).nullable().catch(null),
  reported: flag,
  status: z.enum(FINAL_STATUSES).optional().catch(undefined),
  stop_reason: z.enum(["stopped", "timed-out"]).optional().catch(undefined),
  session_id: optionalText,
  ade: optionalText,
  runtime: optionalText,
  /** The task's state at the launch. */
  state: z.enum(STATE_NAMES).optional().catch(undefined),
  /** How many earlier runs for the same event ended in a temporary error, such as a rate limit. */
  retries: z.number().optional().catch(undefined),
});

/** What listings show without asking anyone. What a poll must remember has a field of its own in the record. */
const cacheSchema = z.looseObject({
  tracker_status: text,
  pr: z.looseObject({
    number: z.number().nullable(),
    url: text,
    state: pullRequestState.catch("unknown"),
    draft: flag,
  }).nullable().catch(null),
  agents: z.looseObject({ total: count, running: count, waiting: count, failed: count, queued: count }).catch(() => ({
    total: 0,
    running: 0,
    waiting: 0,
    failed: 0,
    queued: 0,
  })),
  /** What the backend showed in the worktree, beside PABLO's own running runs. Absent when it showed nothing. */
  sessions: z.looseObject({ busy: count, waiting: count, seen_at: time }).optional().catch(undefined),
  ci: z.enum(["red", "green", "pending", "blocked"]).optional().catch(undefined),
  /** The current checks that failed or are blocked, with the forge's word for each. */
  failing_checks: z.array(z.object({ name: z.string(), state: z.string(), url: text })).optional().catch(undefined),
  /** Each reviewer's last decision, and the comments that ask for changes. */
  standing_reviews: z.array(z.object({ author: text, state: z.string(), at: z.string(), is_earlier: flag }))
    .optional().catch(undefined),
  conflicting: z.boolean().optional().catch(undefined),
  review: z.enum(["changes", "approved", "none"]).optional().catch(undefined),
  /** Someone's remark has had neither an answer nor a plan. */
  commented: z.boolean().optional().catch(undefined),
  /** Everyone who asks for changes in this round has been asked to look again. */
  asked_again: z.boolean().optional().catch(undefined),
  /** Whose request for changes from an earlier round needs the user. */
  earlier_requests: z.array(z.string()).optional().catch(undefined),
  /** What blocked checks wait for, when a re-run would not help. */
  ci_awaits: optionalText,
  /** Empty when the forge would merge, and absent when it has not said. */
  merge_blockers: z.array(z.string()).optional().catch(undefined),
  in_merge_queue: z.boolean().optional().catch(undefined),
  undone_merge: optionalText,
  /** QA's signal stands, and task-feedback was not launched for it. */
  qa_failed: z.boolean().optional().catch(undefined),
  /** The pull request's base, when that is not the task's. */
  other_base: optionalText,
  /** What the forge last failed to read or change. */
  forge_error: optionalText,
});

/** A rebase or merge that has been decided on and has not been settled. It lets a killed one be finished or undone. */
const rewriteSchema = z.looseObject({
  /** Written into the reflog entries that it makes, to tell them from the user's. */
  id: z.string(),
  /** The conflict resolver's run; null for PABLO's own attempt. */
  run_id: text,
  old_sha: z.string(),
  target: z.string(),
  target_branch: z.string(),
  target_sha: z.string(),
  remote: z.string(),
  /** Null when the branch has no remote copy. */
  remote_sha: text,
  /** The parent's commits up to this one are left behind on purpose. */
  superseded_sha: text,
  strategy: z.enum(["rebase", "merge"]),
  behind: count,
  ahead: count,
  conflict_files: z.array(z.string()).catch(() => []),
  /** HEAD's newest reflog entry when it began; null until then. */
  began_after: text,
});

/** What a close takes away, and where it goes. It is noted first, so that a killed close can be finished or undone. */
export const closingSchema = z.object({
  /** Its time, as in `20260302-091500`, which also names its folder in the trash. */
  id: z.string().regex(/^\d[\d-]*$/),
  /** Null when the branch was gone. */
  tip: z.string().regex(/^[0-9a-f]+$/).nullable(),
  /** The trash refs, each with the folder of the worktree that it holds. */
  saved: z.array(z.object({ ref: z.string(), path: z.string() })),
  /** What is moved to the trash. A folder ends in a slash. */
  files: z.array(z.string()),
  branch_settings: z.array(z.tuple([z.string(), z.string()])),
});

/** One pass from a plan to a push. */
const yoloRoundSchema = z.looseObject({
  number: z.number(),
  plan_run: z.string(),
  state: z.enum(STATE_NAMES),
  /** The branch's tip when it began. */
  base: z.string(),
  /** The marks of the hooks and agent settings then, by path. */
  settings: z.record(z.string(), z.string()),
  /** What it is to mend. */
  failure: optionalText,
  /** Its runs so far. Only the last may act. */
  runs: z.array(z.string()),
  reached: z.enum(["launched", "edited", "verified", "shipped"]),
  diff: z.object({ summary: z.string(), file: z.string() }).optional(),
  verify_output: optionalText,
  /** What `verify_command` passed on. No other tree is committed. */
  verified_tree: optionalText,
  commit: optionalText,
  pushed_to: optionalText,
});

/** A task's record. It keeps unknown fields, and reads a missing or unusable value as its default. */
export const taskSchema = z.looseObject({
  project: z.string().min(1),
  branch: z.string().min(1),
  worktree_path: z.string().min(1),
  state: z.enum(STATE_NAMES).catch("in-progress"),
  state_entered_at: time,
  issue: z.looseObject({
    provider: z.string().catch(""),
    key: z.union([z.string(), z.number().transform(String)]),
    url: z.string().catch(""),
    title: z.string().catch(""),
    project_key: text,
    status: text,
  }).nullable().default(null),
  summary: text,
  prompt: text,
  state_before_waiting: z.enum(STATE_NAMES).nullable().catch(null),
  task_analyst_ran: flag,
  startup_script_ran: flag,
  agent_launches: mapOf(launchSchema),
  needs_testing_entered_at: time.nullable().catch(null),
  last_handled_signal_at: time.nullable().catch(null),
  last_seen_issue_status: text,
  /** A poll saw the issue in the failure status before the approval. Such a signal is shown, and launches nothing. */
  qa_signal_came_early: z.literal(true).optional().catch(undefined),
  ci_ignored: flag,
  pr_number: z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)]).nullable().catch(null),
  merged: flag,
  created_at: time,
  updated_at: time,
  cached_tracker_status: text,
  cached_pr_state: text,
  cached_agent_count: z.number().nullable().catch(null),
  cached_agent_activity: text,
  cached_at: time.nullable().catch(null),
  cached: cacheSchema.optional().catch(undefined),
  /** The pull request as last seen or set. `open` means ready for review; null, that there was none. */
  pr_state: pullRequestState.nullable().optional().catch(undefined),
  head_sha: optionalText,
  head_seen_at: time.optional().catch(undefined),
  /** The pull request's head when the task entered its state. A pause leaves it as it is. */
  state_entered_sha: optionalText,
  ci_analysed_sha: optionalText,
  handled_reviews: z.array(z.string()).optional().catch(undefined),
  review_anchor_at: time.optional().catch(undefined),
  /** A change to the pull request that polls retry until it is made, or the task moves on. */
  owed_write: z.enum(["draft", "review-request"]).optional().catch(undefined),
  base_branch: optionalText,
  base_sha: optionalText,
  close_blocked: optionalText,
  closing: closingSchema.optional().catch(undefined),
  /** The close that it was brought back from. No poll closes a task again that was merged by then. */
  restored: z.looseObject({ from: z.string(), at: time.optional(), was_merged: flag }).optional().catch(undefined),
  /** The stored values that this release cannot read, by field. They are written back, and the task is left alone. */
  unreadable: z.record(z.string(), z.unknown()).optional().catch(undefined),
  /** When a poll last saw a session at work in the worktree. Absent once the backend shows none. */
  session_busy_at: time.optional().catch(undefined),
  /** The first of the task's ten ports. */
  port: z.number().int().optional().catch(undefined),
  /** The process group of the startup script's last run, and when the script itself ran. */
  startup_group: z.looseObject({ id: z.number(), started_ms: z.number(), ended_ms: z.number() })
    .optional().catch(undefined),
  /** Why the teardown script last failed. No poll runs it again. */
  teardown_failure: optionalText,
  /** What the conflict resolver wants checked in its pushed result, until the user has read its report. */
  resolver_doubt: optionalText,
  /** The user's last session from task:work, and the runs whose plans such sessions were given. */
  work_session: z.looseObject({ runtime: z.string(), handle: optionalText, plans: z.array(z.string()) })
    .optional().catch(undefined),
  included_files: mapOf(z.string()).optional().catch(undefined),
  last_sync: z.looseObject({
    old_sha: z.string(),
    new_sha: z.string(),
    old_base_branch: optionalText,
    old_base_sha: optionalText,
  }).optional().catch(undefined),
  rewrite: rewriteSchema.optional().catch(undefined),
  /** True or false is the task's own choice. Anything else leaves it to the project. */
  yolo: z.unknown().optional(),
  yolo_rounds: z.number().optional().catch(undefined),
  /** Set while a round is under way. */
  yolo_step: z.enum(["implement", "mend", "commit"]).optional().catch(undefined),
  yolo_round: yoloRoundSchema.optional().catch(undefined),
  /** The failures that shipped rounds were to mend. */
  yolo_failures: z.array(z.string()).optional().catch(undefined),
  yolo_stopped: z.looseObject({ reason: z.string(), run_id: z.string(), state: z.string() }).optional().catch(
    undefined,
  ),
  resolver_tried: z.looseObject({ branch_sha: z.string(), target_sha: z.string() }).optional().catch(undefined),
});

export type Task = z.infer<typeof taskSchema>;
export type Launch = z.infer<typeof launchSchema>;
export type Closing = z.infer<typeof closingSchema>;
export type Rewrite = z.infer<typeof rewriteSchema>;
export type YoloRound = z.infer<typeof yoloRoundSchema>;
export type Cache = z.infer<typeof cacheSchema>;
export type AgentCounts = Cache["agents"];
