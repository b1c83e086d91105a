import { wordsOfLink } from "../../forges/words.ts";
import { git } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import type { ProjectContext } from "../../tasks/project_context.ts";
import type { Task } from "../../tasks/task.ts";
import { readTask } from "../../tasks/task_store.ts";
import { paragraphs, section, truncate } from "./bounded_text.ts";

const FILES_LIMIT = 1500;
const REQUEST_LIMIT = 600;

/** The files that `head` changes since it left `base`. The worktree's own commit stands in for one that is not here. */
export async function describeChanges(
  { host, project }: ProjectContext,
  task: Task,
  { base, head }: { base: string; head: string },
): Promise<string> {
  const cwd = task.worktree_path;
  // A narrow clone has no ref for the base.
  const from = await commitOf(host, cwd, `refs/remotes/${project.repo.primary_remote}/${base}`) ??
    (task.base_branch === base ? task.base_sha : undefined);
  if (!from) throw new Error(`the base branch "${base}" has not been fetched`);
  const to = await commitOf(host, cwd, head);
  const diff = ["-c", "core.quotePath=false", "diff", "--name-status", "--no-color", "--end-of-options"];
  const files = await git(host, cwd, [...diff, `${from}...${to ?? "HEAD"}`, "--"]);
  const title = `Files that ${task.branch} changes against ${base}${to ? "" : " (at the worktree's own commit)"}`;
  return section(title, truncate(files, FILES_LIMIT) || "(none)");
}

/** What a stacked task builds on; nothing for a task on the primary branch. */
export async function describeParent(context: ProjectContext, task: Task): Promise<string> {
  const { host, project } = context;
  const { base_branch: branch, base_sha: head } = task;
  if (!branch || branch === project.repo.primary_branch) return "";
  const parent = readTask(host, { project: task.project, branch });
  const facts = Object.entries({
    Branch: branch,
    State: parent?.state,
    Issue: parent?.issue && `${parent.issue.key}, ${parent.issue.title}, ${parent.issue.url}`,
    Request: parent?.prompt,
    "Pull request": parent?.pr_number && wordsOfLink(parent.cached?.pr?.url).reference(parent.pr_number),
  }).flatMap(([name, value]) => value ? `${name}: ${truncate(String(value), REQUEST_LIMIT)}` : []);
  const described = section("The parent that this task is stacked on", facts.join("\n"));
  if (!parent || !head) return described;
  const base = parent.base_branch ?? project.repo.primary_branch;
  // The facts are worth having without the files.
  const changes = await describeChanges(context, { ...parent, worktree_path: task.worktree_path }, { base, head })
    .catch(() => "");
  return paragraphs(described, changes);
}
