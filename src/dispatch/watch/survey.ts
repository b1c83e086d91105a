import { loadConfig } from "../../config/load_config.ts";
import type { Project } from "../../config/project.ts";
import type { Forge } from "../../forges/forge.ts";
import type { Repository } from "../../forges/pull_request.ts";
import { FORGES } from "../../forges/registry.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import { createHost, type Host } from "../../platform/host.ts";
import { projectContext } from "../../tasks/project_context.ts";
import type { Task } from "../../tasks/task.ts";
import { listTasks } from "../../tasks/task_store.ts";

/** Finding a repository starts git, and a remote seldom changes. */
const REPOSITORY_KEPT_MS = 10 * MINUTE_MS;

export interface WatchedProject {
  project: Project;
  forge: Forge;
  repository: Repository;
  /** Those that have a pull request, and that a poll may move. */
  tasks: Task[];
}

/** Reads the settings and the records afresh each time, so that an edit needs no restart. */
export function surveyor(caller: Host): () => Promise<{ projects: WatchedProject[]; problems: string[] }> {
  // The dispatcher and task:list report broken files. Here the same warning would repeat all day.
  const host = createHost({ ...caller, warn: () => {} });
  const repositories = new Map<string, { repository: Repository; at: number }>();
  return async () => {
    const config = await loadConfig(host);
    const now = host.monotonicMs();
    for (const [key, { at }] of repositories) if (now - at > REPOSITORY_KEPT_MS) repositories.delete(key);
    const projects: WatchedProject[] = [];
    const problems: string[] = [];
    for (const project of config.projects.filter(({ state_polling }) => state_polling.watch)) {
      try {
        const tasks = listTasks(host, project.name).filter((task) => task.pr_number !== null && !task.unreadable);
        const forge = tasks.length > 0 ? await FORGES[project.repo.forge].load() : null;
        if (!forge?.glance) continue;
        const key = JSON.stringify([project.repo, project.issue_tracker]);
        const found = repositories.get(key) ??
          { repository: await projectContext(host, config, project).repository(), at: now };
        repositories.set(key, found);
        projects.push({ project, forge, repository: found.repository, tasks });
      } catch (error) {
        problems.push(`${project.name}: ${summaryOf(error)}`);
      }
    }
    return { projects, problems };
  };
}
