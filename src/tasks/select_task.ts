import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { findCheckout } from "../git/refs.ts";
import { didYouMean } from "../platform/did_you_mean.ts";
import { PabloError, UsageError } from "../platform/errors.ts";
import { realPath } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { type ProjectContext, projectContext } from "./project_context.ts";
import type { Task } from "./task.ts";
import { listTasks, readTask } from "./task_store.ts";

export interface TaskSelector {
  branch?: string;
  project?: string;
  worktree?: string;
}

export interface SelectedTask {
  context: ProjectContext;
  task: Task;
}

export class NoSuchTaskError extends PabloError {}

const LIST_HINT = "See your tasks with: pablo task:list";

/** The task that a command means: by branch, by worktree, or else the one whose worktree is the current folder. */
export async function selectTask(host: Host, config: Config, selector: TaskSelector): Promise<SelectedTask> {
  const { branch, project, worktree } = selector;
  if (worktree !== undefined && (branch ?? project) !== undefined) {
    throw new UsageError("--worktree cannot be combined with a branch or --project", "Give one or the other.");
  }
  if (project !== undefined && branch === undefined) {
    throw new UsageError("--project needs a branch", "Name the task's branch as the last argument.");
  }
  const task = branch === undefined
    ? await taskAt(host, absolutePath(host, worktree ?? "."))
    : await taskNamed(host, config, branch, project);
  return { task, context: projectContext(host, config, config.project(task.project)) };
}

/** Those of the projects whose repository holds the current folder, in any of its worktrees. */
export async function projectsHere(host: Host, projects: readonly Project[]): Promise<Project[]> {
  const here = await findCheckout(host, host.cwd);
  if (!here) return [];
  const checkouts = await Promise.all(projects.map((project) => findCheckout(host, project.repo.path)));
  return projects.filter((_, index) => checkouts[index]?.commonDir === here.commonDir);
}

/** The only candidate, or the only one of the current repository. Otherwise an error that lists them. */
export async function settleProject(host: Host, candidates: readonly Project[], doubt: string): Promise<Project> {
  const [only, ...others] = candidates.length > 1 ? await projectsHere(host, candidates) : candidates;
  if (only && others.length === 0) return only;
  if (candidates.length === 0) {
    throw new PabloError("There is no project yet", { hint: "Run pablo project:new in your repository." });
  }
  throw new PabloError(`${doubt}: ${candidates.map(({ name }) => name).join(", ")}`, {
    hint: "Choose one with --project <name>.",
  });
}

async function taskAt(host: Host, folder: string): Promise<Task> {
  const root = (await findCheckout(host, folder))?.root ?? realPath(folder);
  const tasks = listTasks(host);
  const task = tasks.find((candidate) => realPath(candidate.worktree_path) === root);
  if (task) return task;
  const [newest] = tasks.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  throw new NoSuchTaskError(`"${root}" is not a task's worktree`, {
    hint: newest
      ? `Name the task's branch, such as ${newest.branch}, or go to its worktree. ${LIST_HINT}`
      : "There is no task yet. Start one with: pablo task:start <issue or description>",
  });
}

async function taskNamed(host: Host, config: Config, branch: string, projectName?: string): Promise<Task> {
  const taskOf = (project: string): Task | null => readTask(host, { project, branch });
  const holders = (projectName === undefined ? config.projects : [config.project(projectName)])
    .filter(({ name }) => taskOf(name));
  // A task of a broken project is found too, so that the error is the file's and not "no such task".
  const name = holders.length > 0
    ? (await settleProject(host, holders, `Several projects have a task "${branch}"`)).name
    : projectName ?? listTasks(host).find((task) => task.branch === branch)?.project;
  const task = name === undefined ? null : taskOf(name);
  if (task) return task;
  const numbered = await taskNumbered(host, config, branch, listTasks(host, projectName));
  if (numbered) return numbered;
  const where = projectName === undefined ? "" : ` in project "${projectName}"`;
  const nearest = suggestionFor(branch, listTasks(host, projectName));
  throw new NoSuchTaskError(`There is no task "${branch}"${where}${nearest}`, { hint: LIST_HINT });
}

/** The task whose issue or pull request that is. Among several, the only one of the current repository. */
export async function taskNumbered(
  host: Host,
  config: Config,
  typed: string,
  tasks: readonly Task[],
): Promise<Task | undefined> {
  const key = typed.trim().replace(/^[#!]/, "").toLowerCase();
  const matches = tasks.filter(({ issue, pr_number: number, cached }) =>
    [number?.toString(), cached?.pr?.url, ...typed.startsWith("!") ? [] : [issue?.key, issue?.url]]
      .some((name) => name && name.toLowerCase() === key)
  );
  if (new Set(matches.map(({ project, branch }) => `${project} ${branch}`)).size <= 1) return matches[0];
  const here = await projectsHere(host, config.projects);
  const [only, ...others] = matches.filter(({ project }) => here.some(({ name }) => name === project));
  if (only && others.length === 0) return only;
  const names = matches.map(({ project, branch }) => `${branch} in ${project}`);
  throw new PabloError(`"${typed}" could mean several tasks: ${names.join(", ")}`, { hint: "Name the task's branch." });
}

/** People leave out a branch's prefix. */
function suggestionFor(typed: string, tasks: readonly Task[]): string {
  const meant = tasks.find(({ branch }) => branch.endsWith(`/${typed.toLowerCase()}`));
  return meant ? `; did you mean "${meant.branch}"?` : didYouMean(typed, tasks.map(({ branch }) => branch));
}
