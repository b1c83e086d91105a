import type { Snapshot, Subject } from "../forges/forge.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { fetchSnapshots, subjectOf } from "../tasks/task_pull_request.ts";
import type { Stack } from "./target.ts";

/**
 * Asks GitHub once about the tasks' pinned pull requests and their parents. The function it returns throws for a task
 * whose own pull request could not be read. With nothing pinned and nothing stacked, GitHub is not asked.
 */
export async function fetchStacks(context: ProjectContext, tasks: readonly Task[]): Promise<(task: Task) => Stack> {
  const parentOf = ({ base_branch: base }: Task): string | null =>
    base && base !== context.project.repo.primary_branch ? base : null;
  const subjects = new Map<string, Subject>();
  for (const task of tasks) {
    const branch = parentOf(task);
    if (branch) subjects.set(branch, { ...subjectOf(task), branch, prNumber: null, adopt: true });
  }
  const pinned = tasks.filter((task) => task.pr_number !== null);
  for (const task of pinned) subjects.set(task.branch, { ...subjectOf(task), adopt: false });

  const ask = (): Promise<Map<string, Snapshot>> => fetchSnapshots(context, [...subjects.values()]);
  // A parent that cannot be asked about is taken as unmerged, which keeps its commits in the branch.
  const snapshots = subjects.size === 0 ? null : await (pinned.length > 0 ? ask() : ask().catch(() => null));

  const stackOf = (task: Task): Stack => {
    const parent = snapshots?.get(parentOf(task) ?? "")?.pullRequest;
    const mergedParentHead = parent?.known && parent.value?.state === "merged" ? parent.value.headSha : null;
    if (task.pr_number === null) return { pr: null, mergedParentHead };
    const own = snapshots?.get(task.branch)?.pullRequest;
    if (own?.known && own.value?.number === task.pr_number) return { pr: own.value, mergedParentHead };
    const cause = own?.known === false ? own.error : "it was linked to the task during the sync";
    throw new PabloError(`Cannot read the base of pull request #${task.pr_number}: ${cause}`);
  };
  // When no answer came at all, the whole project's sync fails.
  if (pinned[0] && pinned.every(({ branch }) => !snapshots?.get(branch)?.pullRequest.known)) stackOf(pinned[0]);
  return stackOf;
}
