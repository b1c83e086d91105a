import type { CommandSpec } from "../command.ts";
import { BRANCH_ARGUMENT, FORMAT_OPTION, PROJECT_ARGUMENT, TASK_OPTIONS } from "./shared.ts";

export const SYNC_COMMANDS: readonly CommandSpec[] = [
  {
    name: "sync:run",
    summary: "Bring the tasks' branches up to date, or show what that would take",
    details: "It only reports, unless --apply is given or sync.auto_apply is on.",
    arguments: [PROJECT_ARGUMENT],
    options: [
      { flags: "--apply", description: "rebase or merge, and push with a lease" },
      { flags: "--dry-run", description: "only report, even with sync.auto_apply" },
      { flags: "--task <branch>", description: "only the task on this branch" },
      FORMAT_OPTION,
    ],
    examples: ["pablo sync:run", "pablo sync:run shop --apply", "pablo sync:run --task shop-45 --apply"],
    load: () => import("../commands/sync_run.ts"),
  },
  {
    name: "sync:log",
    summary: "Show the last sync, or earlier ones",
    arguments: [PROJECT_ARGUMENT],
    options: [
      { flags: "--history", description: "past runs, newest first" },
      { flags: "--limit <count>", description: "with --history: at most this many runs" },
      { flags: "--only <actions>", description: "with --history: only reports with these actions", repeatable: true },
      FORMAT_OPTION,
    ],
    examples: ["pablo sync:log", "pablo sync:log shop --history --only=conflict,error --limit=5"],
    load: () => import("../commands/sync_log.ts"),
  },
  {
    name: "sync:undo",
    summary: "Put a branch back where it was before its last sync, locally",
    arguments: [BRANCH_ARGUMENT],
    options: TASK_OPTIONS,
    examples: ["pablo sync:undo", "pablo sync:undo shop-45"],
    load: () => import("../commands/sync_undo.ts"),
  },
  {
    name: "sync:main",
    summary: "Fast-forward the primary checkouts",
    details: "A project that is named is updated even with main_update.enabled: false.",
    arguments: [PROJECT_ARGUMENT],
    options: [{ flags: "--dry-run", description: "fetch and check, but change nothing" }],
    examples: ["pablo sync:main", "pablo sync:main shop --dry-run"],
    load: () => import("../commands/sync_main.ts"),
  },
];
