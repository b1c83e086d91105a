import { warnOfNewDefault } from "../../config/check_remote.ts";
import type { PullRequest } from "../../forges/pull_request.ts";
import { wordsOf } from "../../forges/words.ts";
import { askRemote } from "../../git/ask_remote.ts";
import { fetchCommonHistory, fetchRemote } from "../../git/fetch_remote.ts";
import { isFollowed, refspecsOf } from "../../git/followed_branches.ts";
import { tryGit } from "../../git/git.ts";
import { commitOf, listBranchNames, listRemotes } from "../../git/refs.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import { capitalise } from "../../platform/wording.ts";
import { primaryTarget } from "../find_target.ts";
import type { ProjectContext } from "../project_context.ts";

export interface StartPoint {
  sha: string;
  /** The remote branch of the same name to track. Never the base, or a push could land on it. */
  upstream?: string;
  baseBranch: string;
  baseSha: string | undefined;
}

/** A task can start offline, from what the last fetch left. Returns whether it fetched. */
async function fetchIfPossible(context: ProjectContext, remote: string, branches: string[]): Promise<boolean> {
  const { host, repoPath } = context;
  try {
    await fetchRemote(host, repoPath, remote, { branches });
    return true;
  } catch (error) {
    host.warn(`Starting from what is already here. ${summaryOf(error)}`);
    return false;
  }
}

/** The names that a new branch must avoid. A remote whose branches are not all fetched here is asked for them. */
export async function takenBranchNames({ host, project, repoPath }: ProjectContext): Promise<string[]> {
  const { primary_remote: primary } = project.repo;
  const names = await listBranchNames(host, repoPath, ["origin", primary]);
  for (const remote of new Set(["origin", primary]).intersection(new Set(await listRemotes(host, repoPath)))) {
    if (isFollowed(await refspecsOf(host, repoPath, remote), remote, "*")) continue;
    names.push(...await askRemote(host, repoPath, remote).then((asked) => asked.names, () => []));
  }
  return names;
}

/** The primary branch as the remote has it, or the parent of a stack as it is here. It fetches first. */
export async function startOfNewBranch(context: ProjectContext, base: string | undefined): Promise<StartPoint> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const typed = base ?? primary;
  const local = await commitOf(host, repoPath, `refs/heads/${typed}`);
  const baseBranch = !local && typed.startsWith(`${remote}/`) ? typed.slice(remote.length + 1) : typed;
  const isOnline = await fetchIfPossible(context, remote, [primary, baseBranch]);
  if (baseBranch === primary) {
    if (isOnline) await warnOfNewDefault(host, project);
    const { sha, remark } = await primaryTarget(context);
    if (remark) host.warn(capitalise(remark));
    return { sha, baseBranch, baseSha: sha };
  }
  const pushed = await commitOf(host, repoPath, `refs/remotes/${remote}/${baseBranch}`);
  const sha = local ?? pushed;
  if (!sha) {
    throw new PabloError(`Cannot start from "${typed}": neither "${repoPath}" nor ${remote} has that branch`, {
      hint: "Give --base the name of a branch.",
    });
  }
  if (sha !== pushed) {
    const difference = pushed ? `differs from ${remote}/${baseBranch}` : `is not on ${remote}`;
    host.warn(`Starting from the local "${baseBranch}", which ${difference}`);
  }
  return { sha, baseBranch, baseSha: sha };
}

/** The pull request's branch, on whichever remote holds it. */
export async function startOfPullRequest(context: ProjectContext, pr: PullRequest): Promise<StartPoint> {
  const { host, project, repoPath } = context;
  const primary = project.repo.primary_remote;
  const others = (await listRemotes(host, repoPath)).filter((remote) => remote !== primary);
  for (const remote of [primary, ...others]) {
    await fetchIfPossible(context, remote, [pr.headBranch, ...(remote === primary ? [pr.baseBranch] : [])]);
    const upstream = `refs/remotes/${remote}/${pr.headBranch}`;
    const sha = await commitOf(host, repoPath, upstream);
    // A fork's branch may share its name with an unrelated one, so there the commit has to match.
    if (!sha || (sha !== pr.headSha && (pr.forkOwner !== null || remote !== primary))) continue;
    const target = await commitOf(host, repoPath, `refs/remotes/${primary}/${pr.baseBranch}`);
    if (target) await fetchCommonHistory(host, repoPath, primary, { target, tips: [sha] });
    const baseSha = target && await tryGit(host, repoPath, ["merge-base", sha, target]);
    return { sha, upstream, baseBranch: pr.baseBranch, baseSha: baseSha ?? undefined };
  }
  const request = wordsOf(context.project).numbered(pr.number);
  throw new PabloError(`Cannot check out ${request}: no remote has its branch "${pr.headBranch}"`, {
    hint: pr.forkOwner
      ? `Add the fork of ${pr.forkOwner} with git remote add, then try again.`
      : `Check that git fetch ${primary} works, then try again.`,
  });
}
