import { checkRemote } from "../config/check_remote.ts";
import { isAncestor } from "../git/history.ts";
import { holdsWork } from "../git/holds_work.ts";
import { commitOf } from "../git/refs.ts";
import { PabloError } from "../platform/errors.ts";
import type { Stack } from "./fetch_stacks.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Task } from "./task.ts";
import { readTask } from "./task_store.ts";

/** What a branch is brought up to date with, and what its pull request is opened against. */
export interface Target {
  /** As the user would type it: `origin/main`. */
  name: string;
  branch: string;
  sha: string;
  /** What to tell the user when this is not the remote branch that they would expect. */
  remark?: string;
}

/** The branches that must be fetched from the primary remote before {@link findTarget}. */
export function possibleTargets({ project }: ProjectContext, task: Task, { pr, mergedParents }: Stack): string[] {
  const bases = [pr, ...mergedParents].flatMap((pull) => pull?.baseBranch ?? []);
  return [project.repo.primary_branch, ...bases, ...(task.base_branch ? [task.base_branch] : [])];
}

export async function findTarget(context: ProjectContext, task: Task, stack: Stack): Promise<Target> {
  const { primary_branch: primaryBranch, primary_remote: remote } = context.project.repo;
  const wanted = stack.pr?.baseBranch ?? await livingParent(context, task, stack);
  if (!wanted || wanted === primaryBranch || wanted === task.branch) return await primaryTarget(context);
  const pushed = await onRemote(context, wanted);
  if (pushed && stack.pr) return pushed;

  const primary = await primaryTarget(context);
  const instead = (cause: string): Target => ({ ...primary, remark: `${cause}, so the base is now ${primary.name}` });
  if (pushed) {
    return await holdsWork(context.host, context.repoPath, primary.sha, pushed.sha)
      ? instead(`${wanted} is merged`)
      : pushed;
  }
  const sha = stack.pr ? null : await unmergedLocalTip(context, task, wanted, primary);
  const absence = `${remote} has no branch "${wanted}"`;
  return sha
    ? { name: wanted, branch: wanted, sha, remark: `${absence}, so the base is the local one` }
    : instead(absence);
}

/** The primary branch as last fetched. The local one stands in only for a remote that is empty, absent or out of reach. */
export async function primaryTarget(context: ProjectContext): Promise<Target> {
  const { host, project, repoPath } = context;
  const branch = project.repo.primary_branch;
  const fetched = await onRemote(context, branch);
  if (fetched) return fetched;
  const misfit = await checkRemote(host, project.repo);
  const sha = misfit?.isError ? null : await commitOf(host, repoPath, `refs/heads/${branch}`);
  const absence = `there is no ${project.repo.primary_remote}/${branch}`;
  if (sha) return { name: branch, branch, sha, remark: `${absence}, so the base is the local ${branch}` };
  // The remedy is part of the message, since a sync's report shows no hint.
  throw new PabloError(
    `Cannot find the primary branch: ${misfit?.message ?? absence}. ` +
      `Check ${misfit?.key ?? "repo.primary_branch"} in ${project.file}`,
  );
}

/** The branch that the task was cut from or, once that is merged, the one that it was merged into. */
async function livingParent(context: ProjectContext, task: Task, stack: Stack): Promise<string | undefined> {
  const { host, repoPath } = context;
  let branch = task.base_branch;
  for (const { headBranch, headSha, baseBranch } of stack.mergedParents) {
    const tip = (await onRemote(context, headBranch))?.sha;
    // A lasting branch, such as develop, goes on after its merge.
    if (tip && tip !== headSha && await isAncestor(host, repoPath, headSha, tip).catch(() => false)) break;
    branch = baseBranch;
  }
  return branch;
}

/** Null for a local branch that has only outlived its merge or its renaming on the remote. */
async function unmergedLocalTip(
  { host, project, repoPath }: ProjectContext,
  task: Task,
  parent: string,
  primary: Target,
): Promise<string | null> {
  const tip = await commitOf(host, repoPath, `refs/heads/${parent}`);
  if (!tip) return null;
  const parentTask = readTask(host, { project: project.name, branch: parent });
  // A parent with no commits of its own would otherwise look merged.
  if (parentTask?.base_sha === tip && !parentTask.merged) return tip;
  const foundation = (!parentTask && task.base_sha && await commitOf(host, repoPath, task.base_sha)) || tip;
  const isMerged = await isAncestor(host, repoPath, foundation, primary.sha) ||
    await holdsWork(host, repoPath, primary.sha, foundation) || await holdsWork(host, repoPath, primary.sha, tip);
  return isMerged ? null : tip;
}

async function onRemote({ host, project, repoPath }: ProjectContext, branch: string): Promise<Target | null> {
  const name = `${project.repo.primary_remote}/${branch}`;
  const sha = await commitOf(host, repoPath, `refs/remotes/${name}`);
  return sha ? { name, branch, sha } : null;
}
