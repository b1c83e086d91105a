import { tryGit } from "../git/git.ts";
import { commitsBeyond, formerTipsOf, isAncestor } from "../git/history.ts";
import { holdsWork } from "../git/holds_work.ts";
import { commitOf } from "../git/refs.ts";
import type { Stack } from "../tasks/fetch_stacks.ts";
import type { Target } from "../tasks/find_target.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";

/**
 * The last commit of a parent that has since been squashed or rewritten, so that only what follows it is replayed.
 * Null when a plain rebase is right, and in any doubt: that may conflict, but it drops nothing.
 */
export async function supersededBase(
  context: ProjectContext,
  task: Task,
  { target, stack, tips }: { target: Target; stack: Stack; tips: readonly string[] },
): Promise<string | null> {
  const { host, repoPath } = context;
  const base = task.base_sha && await commitOf(host, repoPath, task.base_sha);
  if (!base || await isAncestor(host, repoPath, base, target.sha)) return null;
  const mergedHead = stack.mergedParents[0]?.headSha;
  // The user may have moved the branch onto a later state of its parent by hand.
  const later = mergedHead && await tryGit(host, repoPath, ["merge-base", mergedHead, `refs/heads/${task.branch}`]);
  const boundary = later && await isAncestor(host, repoPath, base, later) ? later : base;
  for (const tip of tips) if (!await isAncestor(host, repoPath, boundary, tip)) return null;
  const isSuperseded = target.branch === task.base_branch
    ? !await isAwaitingPush(context, target, boundary)
    : mergedHead !== undefined || await isMergedInto(context, task, target, boundary);
  return isSuperseded ? boundary : null;
}

/** The remote parent lacks the commit because it has never had it: it is still only on the local one. */
async function isAwaitingPush({ host, repoPath }: ProjectContext, target: Target, commit: string): Promise<boolean> {
  const local = await commitOf(host, repoPath, `refs/heads/${target.branch}`);
  if (!local || !await isAncestor(host, repoPath, commit, local)) return false;
  const formerTips = (await formerTipsOf(host, repoPath, `refs/remotes/${target.name}`)).map(({ sha }) => sha);
  return (await commitsBeyond(host, repoPath, commit, formerTips)).length > 0;
}

/** Whether the target has the commit's changes, alone or with those that the parent gained after it. */
async function isMergedInto(context: ProjectContext, task: Task, target: Target, commit: string): Promise<boolean> {
  const { host, project, repoPath } = context;
  if (await holdsWork(host, repoPath, target.sha, commit)) return true;
  for (const prefix of [`refs/remotes/${project.repo.primary_remote}`, "refs/heads"]) {
    const tip = await commitOf(host, repoPath, `${prefix}/${task.base_branch}`);
    if (tip && await isAncestor(host, repoPath, commit, tip) && await holdsWork(host, repoPath, target.sha, tip)) {
      return true;
    }
  }
  return false;
}
