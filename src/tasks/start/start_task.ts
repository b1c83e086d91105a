import type { Config } from "../../config/config.ts";
import type { LaunchName } from "../../domain/agent_name.ts";
import { reachForge } from "../../forges/forge.ts";
import { wordsOf } from "../../forges/words.ts";
import { followBranch } from "../../git/followed_branches.ts";
import { pushRemoteOf } from "../../git/refs.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { nameWorkspaceLater } from "../agents/name_workspace.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { listTasks, lockTask } from "../task_store.ts";
import { transition } from "../transition.ts";
import { branchName, slugOf, summaryOfPrompt } from "./branch_name.ts";
import { createWorktree, lockStarts, recoverInterruptedStart } from "./create_worktree.ts";
import { copyIncludedFiles } from "./included_files.ts";
import { openTask } from "./open_task.ts";
import { type Origin, resolveInput } from "./resolve_input.ts";
import { startOfNewBranch, startOfPullRequest, type StartPoint, takenBranchNames } from "./start_point.ts";

export interface StartRequest {
  /** An issue link, number or key; a pull request's link; or a prompt. */
  input: string;
  project?: string;
  /** The branch to stack on. */
  base?: string;
  withoutAnalyst?: boolean;
  /** Absent, it is left to the project. */
  yolo?: boolean;
}

export interface Started {
  task: Task;
  /** A task already had that issue or pull request, and was left as it is. */
  reused: boolean;
  launched: LaunchName[];
}

interface Blueprint {
  branch: string;
  start: StartPoint;
  fields: Partial<Task>;
}

export async function startTask(host: Host, config: Config, request: StartRequest): Promise<Started> {
  const { context, origin } = await resolveInput(host, config, request.input, request.project);
  const { project, repoPath } = context;
  // Read now, so that a bad value stops the start before anything is created.
  if (!request.withoutAnalyst) (["agent_runtime", "agent_backend"] as const).forEach((key) => config.setting(key));

  using _starting = await lockStarts(context);
  await recoverInterruptedStart(context);
  const tasks = listTasks(host, project.name);
  const existing = tasks.find((task) => isFor(task, origin));
  if (existing) return { task: existing, reused: true, launched: [] };

  const blueprint = origin.kind === "pull-request"
    ? await planCheckout(context, origin.number, request)
    : await planNewBranch(context, origin, request, tasks);
  const holder = tasks.find((task) => task.branch === blueprint.branch);
  if (holder) return { task: holder, reused: true, launched: [] };

  const id = { project: project.name, branch: blueprint.branch };
  using _task = await lockTask(host, id);
  const task = await createWorktree(context, blueprint, async (path) =>
    openTask(host, {
      ...id,
      ...blueprint.fields,
      ...request.yolo === undefined ? {} : { yolo: request.yolo },
      worktree_path: path,
      task_analyst_ran: request.withoutAnalyst ?? false,
      base_branch: blueprint.start.baseBranch,
      base_sha: blueprint.start.baseSha,
      included_files: await copyIncludedFiles(host, repoPath, path),
    }));
  // The first sync or shipping does this too, so a failure need not undo the start.
  await followBranch(host, repoPath, await pushRemoteOf(host, repoPath, task.branch), task.branch).catch(() => {});
  nameWorkspaceLater(context, task);
  if (task.state !== "in-progress") return { task, reused: false, launched: [] };
  return { ...await transition(context, task, "in-progress", { by: "command" }), reused: false };
}

function isFor(task: Task, origin: Origin): boolean {
  if (origin.kind === "pull-request") return task.pr_number === origin.number;
  return origin.kind === "issue" && task.issue?.key.toUpperCase() === origin.key.toUpperCase();
}

async function planNewBranch(
  context: ProjectContext,
  origin: Exclude<Origin, { kind: "pull-request" }>,
  { base }: StartRequest,
  tasks: readonly Task[],
): Promise<Blueprint> {
  const { project, projectKey, tracker } = context;
  let fields: Partial<Task>;
  let nameParts: string[];
  if (origin.kind === "issue") {
    const { key, url, title, status } = await tracker.fetchIssue(context, origin.key);
    const issue = { provider: project.issue_tracker.provider, key, url, title, project_key: projectKey, status };
    fields = { issue, prompt: origin.instructions };
    nameParts = tracker.keyStyle === "number" ? [projectKey, key] : [key];
  } else {
    const summary = summaryOfPrompt(origin.prompt);
    fields = { summary, prompt: origin.prompt };
    nameParts = [projectKey, slugOf(summary)];
  }
  const start = await startOfNewBranch(context, base);
  const branches = await takenBranchNames(context);
  const branch = branchName(project.branch_prefix, nameParts, [...branches, ...tasks.map((task) => task.branch)]);
  return { branch, fields, start };
}

async function planCheckout(context: ProjectContext, number: number, { base }: StartRequest): Promise<Blueprint> {
  const { project } = context;
  const { request, numbered } = wordsOf(context.project);
  if (base !== undefined) throw new UsageError(`--base does not apply to a ${request}, which has its own base`);
  const { forge, at } = await reachForge(context);
  const pr = await forge.fetchPullRequest(at, number);
  const refusal = `Cannot start from ${numbered(number)}`;
  if (pr.state !== "open") {
    throw new PabloError(`${refusal}: it is ${pr.state}`, { hint: "Start from its issue or from a prompt instead." });
  }
  if (pr.headBranch === project.repo.primary_branch) {
    throw new PabloError(`${refusal}: its branch is named "${pr.headBranch}", like the primary branch`, {
      hint: "Check it out under another name with git worktree add, then run pablo task:attach there.",
    });
  }
  const start = await startOfPullRequest(context, pr);
  return { branch: pr.headBranch, start, fields: { state: "draft", pr_number: number, summary: pr.title } };
}
