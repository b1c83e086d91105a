import { join } from "node:path";
import * as z from "zod";
import { git, runGit, tryGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { updateSubmodules } from "../../git/update_submodules.ts";
import { writeJsonAtomically } from "../../platform/atomic_file.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { isInside, pathExists, readJson, removePath } from "../../platform/files.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { ProjectContext } from "../project_context.ts";
import { readTask } from "../task_store.ts";
import type { StartPoint } from "./start_point.ts";

/** What a start is about to create. It stays on disk until the task is saved, so that a killed start can be undone. */
const intentSchema = z.object({ branch: z.string(), path: z.string(), sha: z.string(), isNewBranch: z.boolean() });

type Intent = z.infer<typeof intentSchema>;

/**
 * Creates the branch's worktree and calls `finish`, which saves the task. If anything fails, the worktree and a branch
 * created here are removed again. The caller holds the project's start lock.
 */
export async function createWorktree<T>(
  context: ProjectContext,
  { branch, start }: { branch: string; start: StartPoint },
  finish: (path: string) => Promise<T>,
): Promise<T> {
  const { host, repoPath } = context;
  const path = await freePathFor(context, branch);
  const isNewBranch = await commitOf(host, repoPath, `refs/heads/${branch}`) === null;
  const intent: Intent = { branch, path, sha: start.sha, isNewBranch };
  const newBranch = [start.upstream ? "--track" : "--no-track", "-b", branch, "--", path, start.upstream ?? start.sha];
  writeJsonAtomically(intentFile(context), intent);
  let result: T;
  try {
    await git(host, repoPath, ["worktree", "add", "--quiet", ...(isNewBranch ? newBranch : ["--", path, branch])]);
    await updateSubmodules(host, path);
    result = await finish(path);
  } catch (error) {
    await undo(context, intent);
    throw new PabloError(`Cannot start "${branch}": ${messageOf(error)}`, {
      hint: "Nothing was created. Mend the cause and run the command again.",
      cause: error,
    });
  }
  removePath(intentFile(context));
  return result;
}

/** Clears up after a start that was killed. A worktree that holds anything of the user's is left, with advice. */
export async function recoverInterruptedStart(context: ProjectContext): Promise<void> {
  const { host, project } = context;
  const intent = intentSchema.safeParse(readJson(intentFile(context))).data;
  if (!intent) return;
  if (readTask(host, { project: project.name, branch: intent.branch })) return removePath(intentFile(context));
  if (await isUntouched(context, intent)) return await undo(context, intent);
  host.warn(
    `An interrupted start left the worktree "${intent.path}", which has changed since. To make it a task: ` +
      `cd ${shellQuote(intent.path)} && pablo task:attach in-progress`,
  );
  removePath(intentFile(context));
}

async function freePathFor({ host, project, repoPath }: ProjectContext, branch: string): Promise<string> {
  const path = join(project.worktrees_root, branch);
  const isValid = await tryGit(host, repoPath, ["check-ref-format", `refs/heads/${branch}`]) !== null;
  if (!isValid || branch.startsWith("-") || !isInside(path, project.worktrees_root)) {
    throw new PabloError(`Cannot start "${branch}": git does not accept that branch name`, {
      hint: `Check branch_prefix in ${project.file} and ${host.paths.config}.`,
    });
  }
  if (!pathExists(path)) return path;
  throw new PabloError(`Cannot start "${branch}": "${path}" already exists`, {
    hint: "Move that folder away or, if it is a worktree, run pablo task:attach in it.",
  });
}

async function isUntouched({ host }: ProjectContext, { path, sha }: Intent): Promise<boolean> {
  if (!pathExists(path)) return true;
  if (!pathExists(join(path, ".git")) || await commitOf(host, path, "HEAD") !== sha) return false;
  return await tryGit(host, path, ["status", "--porcelain", "--untracked-files=all", "--ignored"]) === "";
}

async function undo(context: ProjectContext, { branch, path, sha, isNewBranch }: Intent): Promise<void> {
  const { host, repoPath } = context;
  // Forced twice, since git locks a worktree while it sets it up.
  await runGit(host, repoPath, ["worktree", "remove", "--force", "--force", "--", path]);
  // Only while the branch is where it was created; git also refuses if another worktree has taken it.
  if (isNewBranch && await commitOf(host, repoPath, `refs/heads/${branch}`) === sha) {
    await runGit(host, repoPath, ["branch", "--delete", "--force", "--", branch]);
  }
  removePath(intentFile(context));
}

function intentFile({ host, project }: ProjectContext): string {
  return join(host.paths.state, project.name, ".starting");
}
