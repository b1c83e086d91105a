import { RESOLVER } from "../domain/agent_name.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { fireLaunch, noteLaunch } from "../tasks/launch.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { saveTask, type TaskId, withTaskIfPresent } from "../tasks/task_store.ts";
import { rewriteOf } from "./apply_plan.ts";
import type { SyncPlan } from "./plan.ts";

/** Starts the resolver on a plan that ran into conflicts. False if the task is gone, or another sync got there first. */
export async function launchResolver(
  context: ProjectContext,
  id: TaskId,
  plan: SyncPlan,
  files: string[],
): Promise<boolean> {
  return await withTaskIfPresent(context.host, id, (task) => {
    if (task.rewrite) return false;
    const { run_id } = noteLaunch(context, task, RESOLVER);
    task.resolver_tried = { branch_sha: plan.tip, target_sha: plan.target.sha };
    task.rewrite = { ...rewriteOf(plan), run_id, conflict_files: files };
    saveTask(context.host, task);
    fireLaunch(context, task, RESOLVER, { prompt: resolverPrompt(context, task.branch, plan, files) });
    return true;
  }) ?? false;
}

function resolverPrompt({ project }: ProjectContext, branch: string, plan: SyncPlan, files: string[]): string {
  const { target, remote, copy, steps, whyMerge } = plan;
  const { primary_branch: primary, primary_remote: primaryRemote } = project.repo;
  return [
    "Bringing this branch up to date ran into conflicts. Redo it and resolve them.",
    "",
    `Branch: ${branch}, at ${plan.tip}`,
    `Target: ${target.name}, at ${target.sha}`,
    `Strategy: ${whyMerge ? `merge, since ${whyMerge}` : project.sync.strategy}`,
    `Primary remote: ${primaryRemote}`,
    copy ? `Remote copy: ${remote}/${branch}` : "The branch has no remote copy.",
    ...project.verify_command ? [`The result must pass: ${project.verify_command}`] : [],
    ...(target.branch === primary
      ? []
      : [`This branch is stacked on ${target.branch}. Keep it there: do not move it onto ${primary}.`]),
    "",
    "Run exactly these commands, finishing each before the next:",
    ...steps.map(({ args }) => `  ${shellQuote("git", ...args)}`),
    "",
    "Conflicting files at the first stop:",
    ...files.map((file) => `  ${shellQuote(file)}`),
  ].join("\n");
}
