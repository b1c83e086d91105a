import type { Config } from "../../config/config.ts";
import type { StateName } from "../../domain/state_name.ts";
import { followBranch } from "../../git/followed_branches.ts";
import { tryGit } from "../../git/git.ts";
import { currentBranch, findCheckout, pushRemoteOf } from "../../git/refs.ts";
import { timestamp } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { projectsHere, settleProject } from "../select_task.ts";
import type { Task } from "../task.ts";
import { listTasks, lockTask, readTask } from "../task_store.ts";
import { openTask } from "./open_task.ts";

/** Records the current worktree as a task. It launches no agent, and leaves the pull request as it is. */
export async function attachTask(host: Host, config: Config, state: StateName, projectName?: string): Promise<Task> {
  const refuse = (cause: string, hint: string): PabloError => new PabloError(`Cannot attach: ${cause}`, { hint });
  const checkout = await findCheckout(host, host.cwd);
  if (!checkout) throw refuse(`"${host.cwd}" is not in a git worktree`, "Go to the worktree first.");
  const { root } = checkout;
  const matching = await projectsHere(
    host,
    projectName === undefined ? config.projects : [config.project(projectName)],
  );
  if (matching.length === 0) {
    const cause = projectName === undefined ? "no project uses" : `project "${projectName}" does not use`;
    throw refuse(`${cause} this repository`, "Add it by running pablo project:new in its primary checkout.");
  }
  const { name, repo, testing } = await settleProject(host, matching, "Several projects use this repository");
  const branch = await currentBranch(host, root);
  if (root === realPath(repo.path) || checkout.commonDir === `${root}/.git`) {
    throw refuse("this is the primary checkout", "Use pablo task:start, or git worktree add and attach there.");
  }
  if (branch === null) throw refuse("HEAD is detached", "Switch to the task's branch first.");
  if (branch === repo.primary_branch) throw refuse(`"${branch}" is the primary branch`, "Switch to another branch.");
  if (state === "needs-testing" && !testing.enabled) throw refuse(`"${name}" has no QA step`, "Choose another state.");

  const id = { project: name, branch };
  using _lock = await lockTask(host, id);
  const existing = readTask(host, id) ?? listTasks(host).find((task) => realPath(task.worktree_path) === root);
  if (existing) throw refuse(`"${existing.branch}" is already a task`, "Change its state with pablo task:state.");
  await followBranch(host, root, await pushRemoteOf(host, root, branch), branch);
  const primary = `refs/remotes/${repo.primary_remote}/${repo.primary_branch}`;
  return openTask(host, {
    ...id,
    worktree_path: root,
    state,
    summary: await tryGit(host, root, ["log", "-1", "--format=%s", `${primary}..HEAD`, "--"]) || branch,
    // The work is under way already, so the analyst and the startup script count as run. `task:relaunch` runs them on
    // request.
    task_analyst_ran: true,
    startup_script_ran: true,
    needs_testing_entered_at: state === "needs-testing" ? timestamp(host.now()) : null,
    base_branch: repo.primary_branch,
    base_sha: await tryGit(host, root, ["merge-base", "HEAD", primary]) ?? undefined,
  });
}
