import { logEvent } from "../../analytics/log_event.ts";
import { appendText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { Run } from "../../runs/run.ts";
import { readStoredRun } from "../../runs/run_store.ts";
import type { Task, YoloRound } from "../task.ts";
import { noteYoloStop } from "../yolo_round.ts";

/** Ends the task's round if this run, which has ended, shipped it or broke it off. The caller saves the task. */
export function endYoloRound(host: Host, task: Task, run: Run): void {
  const round = task.yolo_round;
  if (!task.yolo_step || round?.runs.at(-1) !== run.run_id) return;
  if (run.status === "succeeded" && round.reached !== "shipped") return;
  const reason = round.reached === "shipped" ? null : run.error ?? `${run.agent} was stopped`;
  if (reason) noteYoloStop(task, run.run_id, reason);
  task.yolo_step = undefined;
  const undo = undoCommand(task, round);
  const costs = round.runs.flatMap((runId) => readStoredRun(host, runId)?.cost ?? []);
  logEvent(host, {
    type: "yolo_round",
    project: task.project,
    branch: task.branch,
    round: round.number,
    stop_reason: reason,
    diff: round.diff?.summary ?? null,
    diff_file: round.diff?.file ?? null,
    cost: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null,
    undo,
  });
  if (undo && run.log) appendText(run.log, `To undo round ${round.number}: ${undo}\n`);
}

/** Neither form loses anything: a commit is reverted, and uncommitted work is stashed. */
function undoCommand({ worktree_path: worktree, branch }: Task, round: YoloRound): string | null {
  const git = (...args: string[]): string => shellQuote("git", "-C", worktree, ...args);
  if (round.reached === "launched") return null;
  if (!round.commit) return git("stash", "--include-untracked");
  const revert = git("revert", "--no-edit", round.commit);
  return round.pushed_to ? `${revert} && ${git("push", round.pushed_to, `HEAD:refs/heads/${branch}`)}` : revert;
}
