import { loadConfig } from "../../config/load_config.ts";
import { didYouMean } from "../../platform/did_you_mean.ts";
import { EXIT_FAILURE, PabloError } from "../../platform/errors.ts";
import { abridged } from "../../platform/wording.ts";
import { restoreTask } from "../../tasks/close/restore_task.ts";
import { listClosedTasks } from "../../tasks/closed_tasks.ts";
import { projectContext } from "../../tasks/project_context.ts";
import { settleProject } from "../../tasks/select_task.ts";
import { readTask } from "../../tasks/task_store.ts";
import { branchMeant } from "../branch_meant.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

const NAMED_TASKS = 5;

export async function run(call: Call): Promise<number | void> {
  const { host, terminal, text } = call;
  const config = await loadConfig(host);
  const { branch, project: only } = await branchMeant(call, config);
  const projects = only === undefined ? config.projects : [config.project(only)];
  const closedIn = projects.filter(({ name }) => listClosedTasks(host, { project: name, branch }).length > 0);
  const holders = closedIn.length > 0
    ? closedIn
    : projects.filter(({ name }) => readTask(host, { project: name, branch }));
  if (holders.length === 0) {
    const branches = [...new Set(listClosedTasks(host, { project: only }).map(({ task }) => task.branch))];
    throw new PabloError(`There is no closed task "${branch}"${didYouMean(branch, branches)}`, {
      hint: branches.length > 0 ? `The latest are: ${abridged(branches, NAMED_TASKS)}` : "None is on record.",
    });
  }
  const project = await settleProject(host, holders, `Several projects have closed a task "${branch}"`);
  const restore = (): ReturnType<typeof restoreTask> =>
    restoreTask(projectContext(host, config, project), branch, text("from"));
  const { task, notes, isWhole } = await withProgress(terminal, "Restoring the task", restore);
  terminal.print(`${isWhole ? "Restored" : "Partly restored"} ${task.branch} in ${task.worktree_path}`);
  for (const note of notes) terminal.print(note);
  if (!isWhole) return EXIT_FAILURE;
}
