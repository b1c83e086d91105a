import { dirname, join, relative } from "node:path";
import { isFollowed, refspecsOf } from "../../git/followed_branches.ts";
import { worktreeRecordOf } from "../../git/forget_worktree.ts";
import { git, gitLines, runGit, tryGit } from "../../git/git.ts";
import { shortSha, worktreeOnlyTips } from "../../git/history.ts";
import { holdsWork } from "../../git/holds_work.ts";
import { commitOf, findCheckout, pushRemoteOf } from "../../git/refs.ts";
import { changedFiles, gitDirOf, isWorktreeOf, whyNotOnBranch } from "../../git/worktree_status.ts";
import { PabloError } from "../../platform/errors.ts";
import { isInside, pathExists, readText, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { findPullRequest } from "../task_pull_request.ts";
import { CloseRefusedError } from "./close_refused_error.ts";
import { refuseDormantSubmoduleWork, submoduleBlockers } from "./submodule_work.ts";

export interface Inspection {
  /** What closing would lose, one clause for each file, commit or unfinished operation. */
  blockers: string[];
  /** Null when the folder is gone, or is no longer a worktree. */
  worktree: string | null;
  /** Git's own folder for the worktree, which outlasts it. Null when git has forgotten it. */
  record: string | null;
  /** The branch's tip when it was inspected. */
  tip: string | null;
  /** Whether the primary branch or the merged pull request has all of the branch's commits. */
  isMerged: boolean;
}

const NAMED_IN_SUMMARY = 3;

/** Finds what stands in the way of closing. It changes nothing. `mergedHead` saves asking GitHub for it. */
export async function inspectForClose(context: ProjectContext, task: Task, mergedHead?: string): Promise<Inspection> {
  const { host, project, repoPath } = context;
  if (!await findCheckout(host, repoPath)) {
    throw new PabloError(`Cannot close "${task.branch}": "${repoPath}" is not a git checkout`, {
      hint: `Check repo.path in ${project.file}.`,
    });
  }
  const tip = await commitOf(host, repoPath, `refs/heads/${task.branch}`);
  const worktree = await isWorktreeOf(host, task.worktree_path, repoPath) ? task.worktree_path : null;
  if (worktree) await refuseOtherWorktrees(context, task);
  const record = worktree ? await gitDirOf(host, worktree) : await worktreeRecordOf(host, repoPath, task.worktree_path);
  if (record) {
    refuseLocked(task, record);
    await refuseDormantSubmoduleWork(host, task, { worktree, record });
  }
  const inWorktree = worktree
    ? await worktreeBlockers(host, worktree, task.branch)
    : await whyUnseen(context, task, record);
  const commits = tip ? await unsavedCommits(context, task, tip, mergedHead) : [];
  const ownRefs = record ? await worktreeOnlyTips(host, record) : [];
  const blockers = [
    ...inWorktree,
    ...commits.map((commit) => `commit ${commit} is not pushed`),
    ...ownRefs.map((sha) => `commit ${shortSha(sha)} is held only by a ref in refs/worktree/`),
  ];
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const merged = [`refs/heads/${primary}`, `refs/remotes/${remote}/${primary}`, ...(mergedHead ? [mergedHead] : [])];
  const unmerged = tip &&
    await git(host, repoPath, ["rev-list", "-1", "--ignore-missing", tip, "--not", ...merged, "--"]);
  return { worktree, record, tip, blockers, isMerged: !unmerged };
}

export function summariseBlockers(blockers: readonly string[]): string {
  const others = blockers.length - NAMED_IN_SUMMARY;
  return blockers.slice(0, NAMED_IN_SUMMARY).join("; ") + (others > 0 ? `; and ${others} more` : "");
}

async function worktreeBlockers(host: Host, worktree: string, branch: string): Promise<string[]> {
  const offBranch = await whyNotOnBranch(host, worktree, branch);
  return [
    ...(offBranch ? [offBranch] : []),
    ...(await changedFiles(host, worktree)).map(({ path, kind }) => `${path} is ${kind}`),
    ...await submoduleBlockers(host, worktree),
  ];
}

/** Empty only when the worktree was removed through git. A deleted folder looks just like an unmounted one. */
async function whyUnseen({ host, repoPath }: ProjectContext, task: Task, record: string | null): Promise<string[]> {
  const path = task.worktree_path;
  if (pathExists(path)) return [`git cannot read "${path}" as its worktree: try git worktree repair`];
  const elsewhere = await git(host, repoPath, [
    "for-each-ref",
    "--format=%(worktreepath)",
    `refs/heads/${task.branch}`,
  ]);
  if (!record && elsewhere && realPath(elsewhere) !== realPath(repoPath)) {
    return [`its worktree has moved to "${elsewhere}": move it back with git worktree move`];
  }
  if (!record && pathExists(dirname(path))) return [];
  return [`its worktree "${path}" cannot be seen: mount its disk or, if you deleted it, run git worktree remove on it`];
}

function refuseLocked(task: Task, record: string): void {
  const reason = readText(join(record, "locked"))?.trim();
  if (reason === undefined) return;
  const unlock = shellQuote("git", "worktree", "unlock", task.worktree_path);
  throw new CloseRefusedError(task, `its worktree is locked${reason && ` (${reason})`}`, `To unlock it: ${unlock}`);
}

async function unsavedCommits(context: ProjectContext, task: Task, tip: string, knownHead?: string): Promise<string[]> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const beyond = async (...safe: string[]): Promise<string[]> => {
    const range = ["--ignore-missing", tip, "--not", "--remotes", `refs/heads/${primary}`, ...safe, "--"];
    return await gitLines(host, repoPath, ["log", "--no-show-signature", '--format=%h "%s"', ...range]);
  };
  if ((await beyond()).length === 0) return [];
  const pushed = await unfollowedCopy(context, task);
  const commits = await beyond(...pushed);
  if (commits.length === 0) return [];

  // After a squash merge and the branch's deletion, the commits live on only in the pull request.
  const pr = knownHead ? null : await findPullRequest(context, task).catch(() => null);
  const mergedHead = knownHead ?? (pr?.state === "merged" ? pr.headSha : task.merged ? task.head_sha : undefined);
  if (!mergedHead) return await holdsWork(host, repoPath, `refs/remotes/${remote}/${primary}`, tip) ? [] : commits;
  const number = pr?.number ?? task.pr_number;
  if (number !== null && !await commitOf(host, repoPath, mergedHead)) {
    await runGit(host, repoPath, ["fetch", "--quiet", "--", remote, (await context.forge()).headRef(number)]);
  }
  // The branch may have been rebased on the forge before its merge.
  return await holdsWork(host, repoPath, mergedHead, tip) ? [] : await beyond(mergedHead, ...pushed);
}

/** A narrow clone keeps no record of a push, so there the remote is asked for the branch's tip. */
async function unfollowedCopy({ host, repoPath }: ProjectContext, { branch }: Task): Promise<string[]> {
  const remote = await pushRemoteOf(host, repoPath, branch);
  const isKnown = isFollowed(await refspecsOf(host, repoPath, remote), remote, "*") ||
    await commitOf(host, repoPath, `refs/remotes/${remote}/${branch}`);
  if (isKnown) return [];
  return (await tryGit(host, repoPath, ["ls-remote", "--", remote, `refs/heads/${branch}`]))?.match(/^\w+/) ?? [];
}

/** No flag overrides these: what would be removed is not the task's. */
async function refuseOtherWorktrees({ host, repoPath }: ProjectContext, task: Task): Promise<void> {
  const own = realPath(task.worktree_path);
  const lines = await gitLines(host, repoPath, ["worktree", "list", "--porcelain"]);
  const all = lines.filter((line) => line.startsWith("worktree ")).map((line) =>
    realPath(line.slice("worktree ".length))
  );
  if (own === realPath(repoPath) || own === all[0]) {
    throw new PabloError(`Cannot close "${task.branch}": its worktree is the primary checkout`, {
      hint: "Correct worktree_path in its record; pablo task:info shows it.",
    });
  }
  const inner = all.find((path) => path !== own && isInside(path, own));
  if (!inner) return;
  throw new CloseRefusedError(
    task,
    `another worktree lies inside it, at ${relative(own, inner)}`,
    "Move or remove that one first, with git worktree move or git worktree remove.",
  );
}
