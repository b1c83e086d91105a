import { SYNC_ICONS, type SyncReport } from "./report.ts";
import { resumeCommands } from "./resume_commands.ts";

const BRANCH_WIDTH = 24;
const INDENT = "     ";

/** A line for each worktree. A conflict adds its files, and how to open the resolver's session. */
export function describeReports(project: string, reports: readonly SyncReport[]): string[] {
  if (reports.length === 0) return ["no task worktrees to sync"];
  return reports.flatMap((report) => {
    const { action, branch, behind, ahead, detail, conflict_files: files } = report;
    const counts = action === "would-sync" || action === "synced" ? ` (behind ${behind}, ahead ${ahead})` : "";
    const line = `${SYNC_ICONS[action]} ${branch.padEnd(BRANCH_WIDTH)} ${action}${counts}`;
    if (action !== "conflict") return [detail ? `${line} — ${detail}` : line];
    // The diff comes last in the detail, and is left to the JSON form.
    const remarks = detail.replace(/^(diff --|\* Unmerged path ).*/ms, "").split("\n");
    return [
      line,
      ...[...files, ...remarks, ...resumeCommands(project, report)].filter(Boolean).map((text) => INDENT + text),
    ];
  });
}
