import { warnOfNewDefault } from "../config/check_remote.ts";
import type { Project } from "../config/project.ts";
import { fetchFromPushUrl, fetchRemote } from "../git/fetch_remote.ts";
import { listRemotes, pushRemoteOf } from "../git/refs.ts";
import { announcingNeeds } from "../inbox/needs_you.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { realPath } from "../platform/files.ts";
import { LockTimeoutError } from "../platform/lock.ts";
import { fetchStacks } from "../tasks/fetch_stacks.ts";
import { possibleTargets } from "../tasks/find_target.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { JOB_WAIT_MS, listTasks, withTaskIfPresent } from "../tasks/task_store.ts";
import { launchResolver } from "./launch_resolver.ts";
import { endedReason } from "./obstacles.ts";
import { recoverRewrites } from "./recover_rewrites.ts";
import { newReport, type SyncReport } from "./report.ts";
import { logLateResult, logSync } from "./sync_log.ts";
import { type Fetched, syncTask, type TaskResult } from "./sync_task.ts";

/** `default` applies only with `sync.auto_apply`. */
export type SyncMode = "default" | "apply" | "dry-run";

export interface SyncRun {
  project: string;
  strategy: Project["sync"]["strategy"];
  applied: boolean;
  reports: SyncReport[];
  /** The branches for which the conflict resolver was started. */
  resolving: string[];
  /** Anything that fails the job. A conflict, a dirty worktree or a lost lease does not. */
  errors: string[];
}

/**
 * Brings each task's branch up to date, or says what that would take. One task's failure does not stop the others.
 * With `only`, it syncs the task on that branch, and the others keep their reports in the log.
 */
export async function syncProject(context: ProjectContext, mode: SyncMode, only?: string): Promise<SyncRun> {
  const { host, project, repoPath } = context;
  await using _needs = mode === "dry-run" ? null : await announcingNeeds(host, project);
  const { strategy, auto_apply: autoApply } = project.sync;
  const apply = mode === "apply" || (mode === "default" && autoApply);
  const errors = mode === "dry-run" ? [] : await recoverRewrites(context, only);
  const tasks = listTasks(host, project.name).filter((task) =>
    task.branch === (only ?? task.branch) && task.branch !== project.repo.primary_branch &&
    realPath(task.worktree_path) !== realPath(repoPath)
  );
  if (only !== undefined && tasks.length === 0) {
    throw new PabloError(`Cannot sync "${only}": project "${project.name}" has no task worktree on that branch`, {
      hint: "See your tasks with: pablo task:list",
    });
  }
  const fetched = await fetchFor(context, tasks.filter((task) => !endedReason(task))).catch(allFailing);

  const results: (TaskResult & { task: Task })[] = [];
  for (const task of tasks) {
    const sync = (fresh: Task): Promise<TaskResult> => syncTask(context, fresh, { fetched, apply });
    const result = await withTaskIfPresent(host, task, sync, JOB_WAIT_MS).catch((error) => failure(task, error));
    if (result) results.push({ ...result, task });
  }
  const reports = results.map(({ report }) => report);
  errors.push(
    ...reports.filter(({ action }) => action === "error").map(({ branch, detail }) => `${branch}: ${detail}`),
  );
  // Before any resolver starts, since each adds its session and its result to this log.
  const source = { project: project.name, strategy, apply };
  if (only === undefined) await logSync(host, { ...source, reports });
  else if (reports[0]) await logLateResult(host, source, reports[0]);

  const resolving: string[] = [];
  for (const { task, report, toResolve } of results) {
    try {
      if (toResolve && await launchResolver(context, task, toResolve, report.conflict_files)) {
        resolving.push(task.branch);
      }
    } catch (error) {
      errors.push(`${task.branch}: the conflict resolver did not start: ${summaryOf(error)}`);
    }
  }
  return { project: project.name, strategy, applied: apply, reports, resolving, errors };
}

/** One fetch for each remote in use, and one question to the forge. A fork that is out of reach fails only its own tasks. */
async function fetchFor(context: ProjectContext, tasks: readonly Task[]): Promise<Fetched> {
  const { host, project, repoPath } = context;
  const remoteOf = new Map<string, string>();
  const failures = new Map<string, unknown>();
  // First, since the forge may name a base that this clone does not follow.
  const stackOf = await fetchStacks(context, tasks);
  if (tasks.length > 0) {
    const primary = project.repo.primary_remote;
    const existing = await listRemotes(host, repoPath);
    for (const { branch } of tasks) remoteOf.set(branch, await pushRemoteOf(host, repoPath, branch));
    const pushedTo = (remote: string): string[] => [...remoteOf.keys()].filter((name) => remoteOf.get(name) === remote);
    // A task whose pull request could not be read fails later, on its own.
    const targets = await Promise.all(
      tasks.map((task) => Promise.try(() => possibleTargets(context, task, stackOf(task))).catch(() => [])),
    );
    const branches = [...targets.flat(), ...pushedTo(primary)];
    if (existing.includes(primary)) await fetchRemote(host, repoPath, primary, { branches });
    await warnOfNewDefault(host, project);
    for (const remote of existing.filter((name) => name !== primary && pushedTo(name).length > 0)) {
      await fetchRemote(host, repoPath, remote, { branches: pushedTo(remote) })
        .catch((error) => pushedTo(remote).forEach((branch) => failures.set(branch, error)));
    }
    for (const [branch, remote] of remoteOf) {
      if (failures.has(branch)) continue;
      await fetchFromPushUrl(host, repoPath, remote, branch).catch((error) => failures.set(branch, error));
    }
  }
  return {
    stackOf,
    pushRemoteOf({ branch }: Task): string {
      const remote = remoteOf.get(branch);
      if (remote === undefined) throw new PabloError("It was reopened during the sync");
      if (failures.has(branch)) throw failures.get(branch);
      return remote;
    },
  };
}

/** Makes the project's failure that of each task, so that the log does not go on showing an earlier success. */
function allFailing(error: unknown): Fetched {
  const fail = (): never => {
    throw error;
  };
  return { stackOf: fail, pushRemoteOf: fail };
}

function failure({ branch, worktree_path: worktree }: Task, error: unknown): TaskResult {
  const outcome = error instanceof LockTimeoutError
    ? { action: "locked", detail: "another command is working on it" } as const
    : { action: "error", detail: summaryOf(error) } as const;
  return { report: newReport({ branch, worktree, ...outcome }) };
}
