import type { Config } from "../config/config.ts";
import { loadConfig, warnOfBrokenProjects } from "../config/load_config.ts";
import type { Project } from "../config/project.ts";
import type { Call } from "./command.ts";

export interface ChosenProjects {
  config: Config;
  projects: readonly Project[];
  /** One for each project file that was meant and cannot be loaded. The command adds its own. */
  failures: string[];
}

/** The project that a command's `[project]` names, or all of them. */
export async function chosenProjects({ host, terminal, text }: Call): Promise<ChosenProjects> {
  const config = await loadConfig(host);
  const only = text("project");
  if (only !== undefined) return { config, projects: [config.project(only)], failures: [] };
  warnOfBrokenProjects(host, config);
  const failures = config.broken.map(({ file }) => `"${file}" cannot be loaded`);
  if (config.projects.length + failures.length === 0) {
    terminal.note("There is no project yet. Add one with: pablo project:new");
  }
  return { config, projects: config.projects, failures };
}
