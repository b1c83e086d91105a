import type { StateName } from "../domain/state_name.ts";
import { pushRemoteOf } from "../git/refs.ts";
import { messageOf } from "../platform/errors.ts";
import type { ProjectContext } from "./project_context.ts";
import { STATES } from "./states.ts";
import type { Task } from "./task.ts";
import { findPullRequest } from "./task_pull_request.ts";

export interface PrecommitCheck {
  project: string;
  branch: string;
  state: StateName;
  allowed: boolean;
  pr_description_locale: string;
  forge: "github";
  base_branch: string;
  push_remote: string;
  issue_key: string | null;
}

/** What `/pablo-commit-and-pr` needs to know before it ships a task. */
export async function precommitCheck(context: ProjectContext, task: Task): Promise<PrecommitCheck> {
  const { host, project } = context;
  const pr = await findPullRequest(context, task).catch((error) => {
    host.warn(`${messageOf(error)}; base_branch is the recorded one`);
    return null;
  });
  return {
    project: task.project,
    branch: task.branch,
    state: task.state,
    allowed: !STATES[task.state].cannotShip,
    pr_description_locale: project.pr_description_locale,
    forge: "github",
    base_branch: pr?.state === "open" ? pr.baseBranch : task.base_branch ?? project.repo.primary_branch,
    push_remote: await pushRemoteOf(host, project.repo.path, task.branch),
    issue_key: task.issue?.key ?? null,
  };
}
