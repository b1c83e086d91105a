import type { Config } from "../config/config.ts";
import type { ProjectType } from "../domain/project_type.ts";
import { DAY_MS } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { type Log, loggedProjects, readLog, type TaskLog } from "./read_log.ts";

export interface LogSelection {
  /** 0 or absent means all time. */
  days?: number;
  project?: string;
  type?: ProjectType;
  /** Narrows the runs only. */
  agent?: string;
  branch?: string;
}

/** Reads the part of the log that a report asks for. */
export function selectLog(host: Host, config: Config, selection: LogSelection): Log & { since: Date | undefined } {
  const { days, agent, branch } = selection;
  const since = days ? new Date(Math.max(0, host.now().getTime() - days * DAY_MS)) : undefined;
  const log = readLog(host, { projects: selectProjects(host, config, selection), since, branch });
  if (agent) {
    for (const task of log.tasks) {
      task.events = task.events.filter((event) => !("agent" in event) || event.agent === agent);
    }
  }
  return { ...log, since };
}

function selectProjects(host: Host, config: Config, { project, type }: LogSelection): string[] {
  const logged = loggedProjects(host);
  // This throws for a name that is neither logged nor configured.
  if (project !== undefined && !logged.includes(project)) config.project(project);
  return logged.filter((name) => name === (project ?? name))
    .filter((name) => !type || config.projects.some((known) => known.name === name && known.type === type));
}

/** The one task logged under this branch name. */
export function onlyTask({ tasks }: Log, branch: string): TaskLog {
  const [task, ...others] = tasks;
  if (!task) {
    throw new PabloError(`Cannot show the history of "${branch}": nothing is logged for that branch`, {
      hint: "List the open tasks with: pablo task:list",
    });
  }
  if (others.length === 0) return task;
  const projects = tasks.map(({ project }) => project).join(", ");
  throw new PabloError(`Cannot show the history of "${branch}": it exists in several projects (${projects})`, {
    hint: "Choose one with --project.",
  });
}
