import type { Config } from "../config/config.ts";
import { ConfigError } from "../config/problem.ts";
import type { Project } from "../config/project.ts";
import { hintOf, PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Task } from "../tasks/task.ts";
import { listTasks } from "../tasks/task_store.ts";

/** What a page or an action is given for one request. */
export interface Visit {
  host: Host;
  /** Read anew for each request. */
  config: Config;
  /** What `host.warn` has been told so far. */
  warnings: readonly string[];
  /** The query string, and the fields of a posted form. */
  query: Readonly<Record<string, string | undefined>>;
}

export class NotFoundError extends PabloError {}

/** Turns a name from an address into a project, before it gets anywhere near a path. */
export function requireProject({ config }: Visit, name: string): Project {
  try {
    return config.project(name);
  } catch (error) {
    if (error instanceof ConfigError) throw error;
    throw new NotFoundError(`There is no project "${name}"`, { hint: hintOf(error) });
  }
}

export function findTask({ host }: Visit, project: Project, branch: string): Task | undefined {
  return listTasks(host, project.name).find((task) => task.branch === branch);
}
