import type { PullRequest } from "../../forges/pull_request.ts";
import { git, tryGit } from "../../git/git.ts";
import { commitOf, listRemotes } from "../../git/refs.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import type { ProjectContext } from "../project_context.ts";

export interface StartPoint {
  sha: string;
  /** The remote branch of the same name to track. Never the base, or a push could land on it. */
  upstream?: string;
  baseBranch: string;
  baseSha: string | undefined;
}

/** A task can start offline, from what the last fetch left. */
export async function fetchIfPossible({ host, repoPath }: ProjectContext, remote: string): Promise<void> {
  await git(host, repoPath, ["fetch", "--quiet", "--no-prune", "--", remote]).catch((error) =>
    host.warn(`Starting from what is already here. ${summaryOf(error)}`)
  );
}

/** The primary branch as the remote has it, or the parent of a stack as it is here. */
export async function startOfNewBranch(context: ProjectContext, base: string | undefined): Promise<StartPoint> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const typed = base ?? primary;
  const isLocal = await commitOf(host, repoPath, `refs/heads/${typed}`) !== null;
  const baseBranch = !isLocal && typed.startsWith(`${remote}/`) ? typed.slice(remote.length + 1) : typed;
  const refs = [`refs/remotes/${remote}/${baseBranch}`, `refs/heads/${baseBranch}`];
  for (const ref of typed === primary || !isLocal ? refs : refs.reverse()) {
    const sha = await commitOf(host, repoPath, ref);
    if (sha) return { sha, baseBranch, baseSha: sha };
  }
  throw new PabloError(`Cannot start from "${typed}": neither "${repoPath}" nor ${remote} has that branch`, {
    hint: base === undefined ? `Check repo.primary_branch in ${project.file}.` : "Give --base the name of a branch.",
  });
}

/** The pull request's branch, on whichever remote holds it. */
export async function startOfPullRequest(context: ProjectContext, pr: PullRequest): Promise<StartPoint> {
  const { host, project, repoPath } = context;
  const primary = project.repo.primary_remote;
  const others = (await listRemotes(host, repoPath)).filter((remote) => remote !== primary);
  for (const remote of [primary, ...others]) {
    if (remote !== primary) await fetchIfPossible(context, remote);
    const upstream = `refs/remotes/${remote}/${pr.headBranch}`;
    const sha = await commitOf(host, repoPath, upstream);
    // A fork's branch may share its name with an unrelated one, so there the commit has to match.
    if (!sha || (sha !== pr.headSha && (pr.forkOwner !== null || remote !== primary))) continue;
    const baseSha = await tryGit(host, repoPath, ["merge-base", sha, `refs/remotes/${primary}/${pr.baseBranch}`]);
    return { sha, upstream, baseBranch: pr.baseBranch, baseSha: baseSha ?? undefined };
  }
  throw new PabloError(`Cannot check out pull request #${pr.number}: no remote has its branch "${pr.headBranch}"`, {
    hint: pr.forkOwner
      ? `Add the fork of ${pr.forkOwner} with git remote add, then try again.`
      : `Check that git fetch ${primary} works, then try again.`,
  });
}
