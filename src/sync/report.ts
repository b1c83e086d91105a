import * as z from "zod";

export const SYNC_ACTIONS = [
  "up-to-date",
  "synced",
  "would-sync",
  "conflict",
  "lease-failed",
  "dirty",
  "local-rewrite",
  "remote-rewrite",
  "locked",
  "skipped",
  "error",
] as const;

export type SyncAction = typeof SYNC_ACTIONS[number];

export const SYNC_ICONS: Record<SyncAction, string> = {
  "up-to-date": "💚",
  synced: "💚",
  "would-sync": "🔄",
  conflict: "🚫",
  "lease-failed": "🔁",
  dirty: "📝",
  "local-rewrite": "✏️",
  "remote-rewrite": "🔀",
  locked: "🔐",
  skipped: "⏭️",
  error: "❌",
};

/** What a sync did with one worktree. The logs do not keep `worktree` and `target`, so those read as empty. */
export const reportSchema = z.looseObject({
  branch: z.string(),
  worktree: z.string().catch(""),
  action: z.enum(SYNC_ACTIONS),
  behind: z.number().catch(0),
  ahead: z.number().catch(0),
  conflict_files: z.array(z.string()).catch(() => []),
  detail: z.string().catch(""),
  /** The conflict resolver's session. */
  agent_handle: z.string().nullable().catch(null),
  target: z.string().catch(""),
  /** The tip before the branch was rewritten; null when no rewrite began. */
  old_sha: z.string().nullable().catch(null),
});

export type SyncReport = z.infer<typeof reportSchema>;

export function newReport(fields: Pick<SyncReport, "branch" | "action"> & Partial<SyncReport>): SyncReport {
  return reportSchema.parse(fields);
}
