import { dirname, join } from "node:path";
import * as z from "zod";
import { addWorktree } from "../../git/add_worktree.ts";
import { git, runGit, tryGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { updateSubmodules } from "../../git/update_submodules.ts";
import { writeJsonAtomically } from "../../platform/atomic_file.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { isDirectory, isInside, listFolder, pathExists, readJson, realPath, removePath } from "../../platform/files.ts";
import { acquireLock, type Lock } from "../../platform/lock.ts";
import { sha256 } from "../../platform/sha256.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { ProjectContext } from "../project_context.ts";
import { listTasks, readTask } from "../task_store.ts";
import type { StartPoint } from "./start_point.ts";

/** What a start is about to create. It stays on disk until the task is saved, so that a killed start can be undone. */
const intentSchema = z.object({ branch: z.string(), path: z.string(), sha: z.string(), isNewBranch: z.boolean() });

type Intent = z.infer<typeof intentSchema>;

interface WorktreeRequest {
  /** For messages. */
  verb?: "start" | "restore";
  branch: string;
  start: Pick<StartPoint, "sha" | "upstream">;
  /** In place of the usual one under `worktrees_root`. */
  path?: string;
}

/** One start at a time per repository, which projects may share: two would pick the same name, or take the same issue. */
export async function lockStarts({ host, project, repoPath }: ProjectContext): Promise<Lock> {
  const commonDir = await tryGit(host, "/", [
    "-C",
    repoPath,
    "rev-parse",
    "--path-format=absolute",
    "--git-common-dir",
  ]);
  if (commonDir === null) {
    throw new PabloError(`Cannot open a task: "${repoPath}" is not a git checkout`, {
      hint: `Check repo.path in ${project.file}.`,
    });
  }
  const name = `.start-${sha256(realPath(commonDir)).slice(0, 12)}.lock`;
  return await acquireLock(host, join(host.paths.stamps, name), 20 * MINUTE_MS);
}

/**
 * Creates the branch's worktree and calls `finish`, which saves the task. If anything fails, what was created here is
 * removed again, and nothing else. The caller holds {@link lockStarts}.
 */
export async function createWorktree<T>(
  context: ProjectContext,
  request: WorktreeRequest,
  finish: (path: string) => Promise<T>,
): Promise<T> {
  const { host, repoPath } = context;
  const { verb = "start", branch, start } = request;
  const path = await freePathFor(context, request);
  const isNewBranch = await commitOf(host, repoPath, `refs/heads/${branch}`) === null;
  const intent: Intent = { branch, path, sha: start.sha, isNewBranch };
  writeJsonAtomically(intentFile(context), intent);
  // Making the folder or the branch fails if it is there by now, so each is ours only from then on.
  const made = { folder: false, branch: false };
  let result: T;
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.mkdirSync(path);
    made.folder = true;
    if (isNewBranch) {
      await git(host, repoPath, [
        "branch",
        start.upstream ? "--track" : "--no-track",
        "--",
        branch,
        start.upstream ?? start.sha,
      ]);
      made.branch = true;
    }
    await addWorktree(host, repoPath, path, branch);
    await updateSubmodules(host, path);
    result = await finish(path);
  } catch (error) {
    if (made.folder) await undo(context, { ...intent, isNewBranch: made.branch });
    else removePath(intentFile(context));
    throw new PabloError(`Cannot ${verb} "${branch}": ${messageOf(error)}`, {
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
  // Another project may have started a task at that path since.
  const isTask = readTask(host, { project: project.name, branch: intent.branch }) ||
    listTasks(host).some((task) => realPath(task.worktree_path) === realPath(intent.path));
  if (isTask) return removePath(intentFile(context));
  if (await isUntouched(context, intent)) return await undo(context, intent);
  host.warn(
    `An interrupted start left the worktree "${intent.path}", which has changed since. To make it a task: ` +
      `cd ${shellQuote(intent.path)} && pablo task:attach in-progress`,
  );
  removePath(intentFile(context));
}

async function freePathFor({ host, project, repoPath }: ProjectContext, request: WorktreeRequest): Promise<string> {
  const { verb = "start", branch } = request;
  const usual = join(project.worktrees_root, branch);
  const isValid = await tryGit(host, repoPath, ["check-ref-format", `refs/heads/${branch}`]) !== null;
  if (!isValid || branch.startsWith("-") || !isInside(usual, project.worktrees_root)) {
    throw new PabloError(`Cannot ${verb} "${branch}": git does not accept that branch name`, {
      hint: `Check branch_prefix in ${project.file} and ${host.paths.config}.`,
    });
  }
  const path = request.path ?? usual;
  if (!pathExists(path)) return path;
  throw new PabloError(`Cannot ${verb} "${branch}": "${path}" already exists`, {
    hint: "Move that folder away or, if it is a worktree, run pablo task:attach in it.",
  });
}

async function isUntouched({ host }: ProjectContext, { path, sha }: Intent): Promise<boolean> {
  if (!pathExists(path) || isEmptyFolder(path)) return true;
  if (!pathExists(join(path, ".git")) || await commitOf(host, path, "HEAD") !== sha) return false;
  return await tryGit(host, path, ["status", "--porcelain", "--untracked-files=all", "--ignored"]) === "";
}

async function undo(context: ProjectContext, { branch, path, sha, isNewBranch }: Intent): Promise<void> {
  const { host, repoPath } = context;
  // Forced twice, since git locks a worktree while it sets it up.
  await runGit(host, repoPath, ["worktree", "remove", "--force", "--force", "--", path]);
  if (isEmptyFolder(path)) Deno.removeSync(path);
  // Only while the branch is where it was created; git also refuses if another worktree has taken it.
  if (isNewBranch && await commitOf(host, repoPath, `refs/heads/${branch}`) === sha) {
    await runGit(host, repoPath, ["branch", "--delete", "--force", "--", branch]);
  }
  removePath(intentFile(context));
}

function isEmptyFolder(path: string): boolean {
  return isDirectory(path) && listFolder(path).length === 0;
}

function intentFile({ host, project }: ProjectContext): string {
  return join(host.paths.state, project.name, ".starting");
}
