import type { CommandSpec } from "../command.ts";
import { YES_OPTION } from "./shared.ts";

export const STORAGE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "archive:backup",
    summary: "Save your configuration, tasks, plans and statistics in one file",
    details: "Worktrees are left out: push a branch to have it restored.",
    arguments: [{
      syntax: "[destination]",
      description: "a file or folder (default: ~/.pablo-backups)",
      completes: "path",
    }],
    examples: ["pablo archive:backup", "pablo archive:backup ~/Documents/pablo.tar.gz"],
    load: () => import("../commands/archive_backup.ts"),
  },
  {
    name: "archive:restore",
    summary: "Restore a backup, here or on another machine",
    details: "It asks before it replaces anything, and keeps what it replaces in ~/.pablo-backups.",
    arguments: [{ syntax: "<file>", description: "the backup", completes: "path" }],
    options: [
      { flags: "--skip-worktrees", description: "do not clone repositories or recreate worktrees" },
      { flags: "--skip-ade", description: "do not register the repositories with the agent backend" },
      { flags: "--skip-orca", description: "the same as --skip-ade" },
      { ...YES_OPTION, description: "replace without asking, and take the suggested folders" },
    ],
    examples: ["pablo archive:restore pablo-backup-20260302-091500.tar.gz"],
    load: () => import("../commands/archive_restore.ts"),
  },
  {
    name: "system:prune",
    summary: "Remove old run logs and expired trash",
    options: [
      { flags: "--older-than <days>", description: "instead of prune.keep_days; the trash always keeps 30 days" },
      { flags: "--dry-run", description: "list what would go, and change nothing" },
    ],
    examples: ["pablo system:prune --dry-run"],
    load: () => import("../commands/system_prune.ts"),
  },
];
