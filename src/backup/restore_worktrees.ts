import { basename, dirname, join, relative } from "node:path";
import { setProjectSetting } from "../config/edit_config.ts";
import { loadConfig } from "../config/load_config.ts";
import type { Project } from "../config/project.ts";
import { addWorktree } from "../git/add_worktree.ts";
import { fetchRemote } from "../git/fetch_remote.ts";
import { worktreeRecordOf } from "../git/forget_worktree.ts";
import { git, runGit, tryGit } from "../git/git.ts";
import { commitOf, findCheckout, listRemotes } from "../git/refs.ts";
import { saveToTrash } from "../git/trash_ref.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { isWorktreeOf } from "../git/worktree_status.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { isInside, listFolder, pathExists, realPath } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { collapseHome, homeFolder } from "../platform/paths.ts";
import { listClosedTasks } from "../tasks/closed_tasks.ts";
import type { Task } from "../tasks/task.ts";
import { listTasks, lockTask, readTask, saveTask } from "../tasks/task_store.ts";
import type { Manifest } from "./archive.ts";
import { registerWithBackend } from "./backend_repositories.ts";

export interface WorktreeRestore {
  manifest: Manifest;
  registers: boolean;
  askCheckout(project: string, suggestion: string): Promise<string>;
  print(line: string): void;
}

type Archived = Manifest["projects"][number];

/** Recreates the checkouts and worktrees of the archive's projects. False if any of them failed. */
export async function restoreWorktrees(host: Host, restore: WorktreeRestore): Promise<boolean> {
  let isWhole = true;
  const tolerating = (what: string, work: Promise<void>): Promise<void> =>
    work.catch((error) => {
      if (error instanceof PabloError && error.exitCode !== 1) throw error;
      host.warn(`Cannot recreate ${what}: ${messageOf(error)}`);
      isWhole = false;
    });
  const restoreProject = async (archived: Archived): Promise<void> => {
    await relocate(host, (await loadConfig(host)).project(archived.name), restore);
    const config = await loadConfig(host);
    const project = config.project(archived.name);
    await ensureCheckout(host, project, archived);
    for (const task of listTasks(host, project.name).filter(({ branch }) => archived.branches.includes(branch))) {
      await tolerating(`the worktree of "${task.branch}"`, recreateWorktree(host, project, task, restore));
    }
    if (restore.registers) await registerWithBackend(host, config, project.repo.path);
  };
  // A closed task needs the checkout too, to be restored.
  const hasTasks = ({ name, branches }: Archived): boolean =>
    branches.length > 0 || listClosedTasks(host, { project: name }).length > 0;
  for (const archived of restore.manifest.projects.filter(hasTasks)) {
    await tolerating(`the checkout of ${archived.name}`, restoreProject(archived));
  }
  return isWhole;
}

/** Points the project's file at this machine's folders. */
async function relocate(host: Host, project: Project, { manifest, askCheckout }: WorktreeRestore): Promise<void> {
  const root = manifest.pablo_root ?? "";
  const oldHome = basename(root) === ".pablo" ? dirname(root) : null;
  const inThisHome = (path: string): string =>
    oldHome && isInside(path, oldHome) && !pathExists(path)
      ? join(homeFolder(host.env), relative(oldHome, path))
      : path;

  const suggestion = collapseHome(inThisHome(project.repo.path), host.env);
  const checkout = absolutePath(host, await askCheckout(project.name, suggestion));
  if (checkout !== project.repo.path) setProjectSetting(project, "repo.path", collapseHome(checkout, host.env));
  const worktrees = inThisHome(project.worktrees_root);
  if (worktrees !== project.worktrees_root && !isInside(project.worktrees_root, homeFolder(host.env))) {
    setProjectSetting(project, "worktrees_root", collapseHome(worktrees, host.env));
  }
}

async function ensureCheckout(host: Host, { repo }: Project, archived: Archived): Promise<void> {
  if (listFolder(repo.path).length === 0) {
    if (!archived.origin_url) {
      throw new PabloError(`"${repo.path}" is missing, and the archive has no address to clone`);
    }
    await git(host, "/", ["clone", "--quiet", "--", archived.origin_url, repo.path]);
  } else if ((await findCheckout(host, repo.path))?.root !== realPath(repo.path)) {
    throw new PabloError(`"${repo.path}" is neither empty nor a git checkout`);
  }
  const remotes = await listRemotes(host, repo.path);
  const wanted = { [repo.primary_remote]: archived.primary_remote_url, origin: archived.origin_url };
  for (const [name, url] of Object.entries(wanted)) {
    if (url && !remotes.includes(name)) await git(host, repo.path, ["remote", "add", "--", name, url]);
    if (url || remotes.includes(name)) await fetchRemote(host, repo.path, name, { branches: archived.branches });
  }
}

async function recreateWorktree(host: Host, project: Project, task: Task, { print }: WorktreeRestore): Promise<void> {
  const { branch, worktree_path: oldPath } = task;
  const repoPath = project.repo.path;
  if (await isWorktreeOf(host, oldPath, repoPath)) return;
  const path = join(project.worktrees_root, branch);
  if (!isInside(path, project.worktrees_root)) throw new PabloError("that is not a branch name");

  const upstream = `refs/remotes/origin/${branch}`;
  // A local branch may be ahead of the remote, so it is checked out as it is.
  const isLocal = await commitOf(host, repoPath, `refs/heads/${branch}`) !== null;
  const isPushed = await commitOf(host, repoPath, upstream) !== null;
  if (!isLocal && !isPushed) host.warn(`Skipped the worktree of "${branch}": origin does not have that branch`);
  else if (!await isWorktreeOf(host, path, repoPath)) {
    for (const place of [oldPath, path]) await forgetUnseen(host, repoPath, branch, place);
    if (!isLocal) await git(host, repoPath, ["branch", "--track", "--", branch, upstream]);
    await addWorktree(host, repoPath, path, branch);
    await updateSubmodules(host, path);
    print(`Recreated ${path}`);
  }
  // Also for a skipped branch: the old path may be someone else's folder here.
  using _lock = await lockTask(host, task);
  const fresh = readTask(host, task);
  if (fresh) saveTask(host, { ...fresh, worktree_path: path });
}

/** Git may still remember a worktree whose folder is gone, and with it the only copy of its staged files. */
async function forgetUnseen(host: Host, repoPath: string, branch: string, path: string): Promise<void> {
  const record = !pathExists(path) && await worktreeRecordOf(host, repoPath, path);
  if (!record) return;
  if (await tryGit(host, record, ["diff-index", "--cached", "--quiet", `refs/heads/${branch}`, "--"]) === null) {
    const [saved] = await saveToTrash(host, { repoPath, worktree: null, record, branch });
    host.warn(`"${path}" cannot be seen. What was staged there is saved as ${saved?.ref}`);
  }
  await runGit(host, repoPath, ["worktree", "remove", "--force", "--", path]);
}
