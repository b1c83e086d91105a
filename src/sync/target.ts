import type { PullRequest } from "../forges/pull_request.ts";
import { tryGit } from "../git/git.ts";
import { commitsBeyond, isAncestor, reflogOf } from "../git/history.ts";
import { commitOf } from "../git/refs.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";

/** What a branch is brought up to date with. */
export interface Target {
  /** As the user would type it: `origin/main`. */
  name: string;
  branch: string;
  sha: string;
}

/** What GitHub says of a task. */
export interface Stack {
  /** Its own pinned pull request. */
  pr: PullRequest | null;
  /** The head with which the branch that it was cut from was merged, if that is known to have happened. */
  mergedParentHead: string | null;
}

export async function findTarget(context: ProjectContext, task: Task, stack: Stack): Promise<Target> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const onRemote = (branch: string): string[] => [branch, "refs/remotes/", `${remote}/${branch}`];
  const local = (branch: string): string[] => [branch, "refs/heads/", branch];
  const parent = stack.mergedParentHead === null ? task.base_branch : undefined;
  const preferred = stack.pr ? [onRemote(stack.pr.baseBranch)] : parent ? [onRemote(parent), local(parent)] : [];
  for (const [branch = "", prefix = "", name = ""] of [...preferred, onRemote(primary), local(primary)]) {
    const sha = branch === task.branch ? null : await commitOf(host, repoPath, prefix + name);
    if (sha) return { name, branch, sha };
  }
  throw new PabloError(`Cannot find the branch "${primary}", here or on ${remote}`, {
    hint: `Check repo.primary_branch in ${project.file}.`,
  });
}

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
  // The user may have moved the branch onto a later state of its parent by hand.
  const later = stack.mergedParentHead &&
    await tryGit(host, repoPath, ["merge-base", stack.mergedParentHead, `refs/heads/${task.branch}`]);
  const boundary = later && await isAncestor(host, repoPath, base, later) ? later : base;
  for (const tip of tips) if (!await isAncestor(host, repoPath, boundary, tip)) return null;
  const isSuperseded = target.branch === task.base_branch
    ? !await isAwaitingPush(context, target, boundary)
    : stack.mergedParentHead !== null || await addsNothing(context, target, boundary);
  return isSuperseded ? boundary : null;
}

/** The remote parent lacks the commit because it has never had it: it is still only on the local one. */
async function isAwaitingPush({ host, repoPath }: ProjectContext, target: Target, commit: string): Promise<boolean> {
  const local = await commitOf(host, repoPath, `refs/heads/${target.branch}`);
  if (!local || !await isAncestor(host, repoPath, commit, local)) return false;
  const formerTips = (await reflogOf(host, repoPath, `refs/remotes/${target.name}`)).map(({ sha }) => sha);
  return (await commitsBeyond(host, repoPath, commit, formerTips)).length > 0;
}

/** Whether the target already holds the commit's changes, as after a squash. Git can tell from 2.38 on. */
async function addsNothing({ host, repoPath }: ProjectContext, target: Target, commit: string): Promise<boolean> {
  const merged = await tryGit(host, repoPath, ["merge-tree", "--write-tree", target.sha, commit]);
  return merged !== null && merged === await tryGit(host, repoPath, ["rev-parse", `${target.sha}^{tree}`]);
}
