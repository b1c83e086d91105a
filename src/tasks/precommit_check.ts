import { join } from "node:path";
import type { ForgeName } from "../domain/forge_name.ts";
import type { StateName } from "../domain/state_name.ts";
import { sameHost, sameRepository } from "../forges/pull_request.ts";
import { FORGES } from "../forges/registry.ts";
import { followBranch } from "../git/followed_branches.ts";
import { pushRemoteOf } from "../git/refs.ts";
import { messageOf } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import { baseToShipAgainst } from "./base_to_ship_against.ts";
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
  forge: ForgeName;
  base_branch: string;
  push_remote: string;
  issue_key: string | null;
  /** `host/owner/name`, where the pull request belongs. Left to itself, the forge's tool would open it in a fork or a mirror. */
  repository: string | null;
  /** The branch as that repository names it: `owner:branch` when it is pushed to a fork. */
  head: string;
  /** `host/owner/name` of that fork; null without one. */
  fork: string | null;
  open_pr_url: string | null;
  /** The repository's template for descriptions, as a path in the worktree. */
  description_template: string | null;
}

/** What `/pablo-commit-and-pr` needs to know before it ships a task. */
export async function precommitCheck(context: ProjectContext, task: Task): Promise<PrecommitCheck> {
  const { host, project } = context;
  const pr = await findPullRequest(context, task).catch((error) => {
    host.warn(`${messageOf(error)}; base_branch is the recorded one`);
    return null;
  });
  const pushRemote = await pushRemoteOf(host, project.repo.path, task.branch);
  await followBranch(host, project.repo.path, pushRemote, task.branch);
  const forge = await context.forge();
  const [home, pushedTo] = await Promise.all([
    context.repository().catch(() => null),
    forge.resolveRepository(host, { repoPath: project.repo.path, remote: pushRemote, slug: null }).catch(() => null),
  ]);
  const isFork = home && pushedTo && sameHost(home, pushedTo) && !sameRepository(home, pushedTo);
  return {
    project: task.project,
    branch: task.branch,
    state: task.state,
    allowed: !STATES[task.state].cannotShip,
    pr_description_locale: project.pr_description_locale,
    forge: project.repo.forge,
    base_branch: pr?.state === "open" ? pr.baseBranch : await baseToShipAgainst(context, task),
    push_remote: pushRemote,
    issue_key: task.issue?.key ?? null,
    repository: home && `${home.host}/${home.owner}/${home.name}`,
    head: isFork ? `${pushedTo.owner}:${task.branch}` : task.branch,
    fork: isFork ? `${pushedTo.host}/${pushedTo.owner}/${pushedTo.name}` : null,
    open_pr_url: pr?.state === "open" ? pr.url : null,
    description_template: FORGES[project.repo.forge].descriptionTemplates
      .find((path) => pathExists(join(task.worktree_path, path))) ?? null,
  };
}
