import { loadConfig } from "../config/load_config.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { commitOf } from "../git/refs.ts";
import { PabloError } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import { runFile } from "../runs/run_store.ts";
import { endedReason, filesAtRisk, pullRequestObstacle, worktreeObstacle } from "../sync/obstacles.ts";
import { askForSessions, hasBusySession } from "../tasks/agents/backend_sessions.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task, YoloRound } from "../tasks/task.ts";
import { findPullRequest } from "../tasks/task_pull_request.ts";
import { isYolo } from "../tasks/yolo_round.ts";
import { refuseOutsiders } from "./outsiders.ts";
import { plainGit } from "./plain_git.ts";

export function refuse(obstacle: string | null | false | undefined): void {
  if (obstacle) throw new PabloError(obstacle);
}

/** Throws if the round may not go on. It is asked before each step, and last of all before the push. */
export async function checkRound(context: ProjectContext, task: Task, round: YoloRound): Promise<void> {
  const { host } = context;
  refuse(endedReason(task));
  refuse(task.state !== round.state && (task.state === "waiting" ? "the task is paused" : `it moved to ${task.state}`));
  refuse(task.rewrite && "a sync is under way");
  refuse(await worktreeObstacle(context, task));
  refuse(await commitOf(host, task.worktree_path, "HEAD") !== round.base && "the branch moved during the round");
  refuse(await hasBusySession(context, task) && "a session is open in the worktree");
  await checkConsent(context, task, round);
}

/** The settings are read afresh, and a request to stop counts even if its run had just ended. */
export async function checkConsent({ host }: ProjectContext, task: Task, round: YoloRound): Promise<void> {
  refuse(!isYolo(task, (await loadConfig(host)).project(task.project)) && "yolo was switched off");
  refuse(round.runs.some((runId) => pathExists(runFile(host, runId, "stop"))) && "its agent was stopped");
}

/** Throws if the worktree holds someone's work, or a session that may yet write to it. */
export async function checkUntouched(context: ProjectContext, task: Task): Promise<void> {
  const worktree = task.worktree_path;
  refuse(await filesAtRisk(await plainGit(context.host, worktree), worktree, []));
  const sessions = (await askForSessions(context, [task])).get(task.branch);
  refuse(sessions && sessions.waiting > 0 && "a session is open in the worktree");
}

/** The task's pull request, if any. Throws if a push would harm it, or an outsider has had a say. */
export async function checkForge(context: ProjectContext, task: Task): Promise<PullRequest | null> {
  const pr = await findPullRequest(context, task);
  refuse(pullRequestObstacle(context, task, pr));
  await refuseOutsiders(context, task, pr);
  return pr;
}
