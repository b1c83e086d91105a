import { fetchRemote } from "../git/fetch_remote.ts";
import { messageOf } from "../platform/errors.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { fetchStacks } from "./fetch_stacks.ts";
import { findTarget, possibleTargets } from "./find_target.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Task } from "./task.ts";

/** The base of a new pull request. A stacked task's parent may have been merged since the last sync. */
export async function baseToShipAgainst(context: ProjectContext, task: Task): Promise<string> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const recorded = task.base_branch ?? primary;
  if (recorded === primary) return primary;
  const unpinned = { ...task, pr_number: null };
  const stack = (await fetchStacks(context, [unpinned]))(unpinned);
  await fetchRemote(host, repoPath, remote, { branches: possibleTargets(context, task, stack) })
    .catch((error) => host.warn(`The base is chosen by the last fetch. ${messageOf(error)}`));
  const { branch, remark } = await findTarget(context, task, stack);
  if (branch !== recorded) {
    const sync = shellQuote("pablo", "sync:run", project.name, "--task", task.branch, "--apply");
    host.warn(`The base has changed from ${recorded} to ${branch}. Move the branch onto it with: ${sync}`);
  } else if (remark) host.warn(`Push the base first: ${remark}`);
  return branch;
}
