import type { Snapshot, Subject } from "../forges/forge.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOf } from "../forges/words.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Task } from "./task.ts";
import { fetchSnapshots, subjectOf } from "./task_pull_request.ts";

/** What the forge says of a task. */
export interface Stack {
  /** Its own pinned pull request. */
  pr: PullRequest | null;
  /** If the branch that it was cut from is merged: that pull request, then its base's if that is merged too, and so on. */
  mergedParents: PullRequest[];
}

/**
 * Asks the forge about the tasks' pinned pull requests and their parents. The function it returns throws for a task
 * whose own pull request could not be read. With nothing pinned and nothing stacked, it is not asked.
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

  const mergedAs = (branch: string | null): PullRequest | null => {
    const answer = snapshots?.get(branch ?? "")?.pullRequest;
    return answer?.known && answer.value?.state === "merged" ? answer.value : null;
  };
  const mergedParentsOf = (task: Task): PullRequest[] => {
    const chain: PullRequest[] = [];
    for (let pr = mergedAs(parentOf(task)); pr && !chain.includes(pr); pr = mergedAs(pr.baseBranch)) chain.push(pr);
    return chain;
  };
  for (const task of tasks) {
    for (;;) {
      const branch = mergedParentsOf(task).at(-1)?.baseBranch;
      if (!branch || branch === context.project.repo.primary_branch || subjects.has(branch)) break;
      const subject = { ...subjectOf(task), branch, prNumber: null, adopt: true };
      subjects.set(branch, subject);
      for (const [name, snapshot] of await fetchSnapshots(context, [subject])) snapshots?.set(name, snapshot);
    }
  }

  const stackOf = (task: Task): Stack => {
    const mergedParents = mergedParentsOf(task);
    if (task.pr_number === null) return { pr: null, mergedParents };
    const own = snapshots?.get(task.branch)?.pullRequest;
    if (own?.known && own.value?.number === task.pr_number) return { pr: own.value, mergedParents };
    const cause = own?.known === false ? own.error : "it was linked to the task during the sync";
    throw new PabloError(`Cannot read the base of ${wordsOf(context.project).numbered(task.pr_number)}: ${cause}`);
  };
  // When no answer came at all, the whole project's sync fails.
  if (pinned[0] && pinned.every(({ branch }) => !snapshots?.get(branch)?.pullRequest.known)) stackOf(pinned[0]);
  return stackOf;
}
