import { parse } from "node:path";
import { didYouMean } from "../platform/did_you_mean.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Config } from "./config.ts";
import { fatalProblem, globalSetting, readGlobalFile } from "./global_file.ts";
import { ConfigError, describeProblem } from "./problem.ts";
import { type ProjectFile, readProjectFiles } from "./project_files.ts";
import { toProject } from "./to_project.ts";

/**
 * Reads the global file and every project's. Having none is fine, and a broken project is set aside; only a global file
 * that is unreadable, or wrong in an inherited key, rejects. It starts no program and checks no path.
 */
export function loadConfig(host: Host): Promise<Config> {
  return Promise.try(() => {
    const global = readGlobalFile(host);
    const fatal = fatalProblem(global);
    if (fatal) throw new ConfigError(fatal);
    const files = readProjectFiles(host, global);
    return {
      projects: files.filter(({ errors }) => errors.length === 0).map(toProject)
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
      broken: files.flatMap(({ file, name, errors: [first] }) =>
        first ? [{ file, name, error: describeProblem(first) }] : []
      ),
      setting: (key) => globalSetting(host, global, key),
      project: (name) => toProject(workingProjectFile(files, name)),
    };
  });
}

/** For listings, which would otherwise look complete. */
export function warnOfBrokenProjects(host: Host, config: Config): void {
  for (const { file, name, error } of config.broken) {
    host.warn(`Project "${name ?? parse(file).name}" is left out: ${error}`);
  }
}

/** Throws the file's own error for a broken project, and lists the known names for an unknown one. */
export function workingProjectFile(files: ProjectFile[], name: string): ProjectFile {
  const found = files.find((project) => project.name?.normalize() === name.normalize()) ??
    files.find((project) => project.name === null && parse(project.file).name === name);
  if (found?.errors[0]) throw new ConfigError(found.errors[0]);
  if (found) return found;
  const names = files.map((project) => project.name ?? parse(project.file).name).sort();
  const known = names.length > 0
    ? `Projects: ${names.join(", ")}`
    : "There is none yet. Add one with: pablo project:new";
  const nameless = files.flatMap(({ name, errors: [first] }) =>
    name === null && first ? [`It may be in a file that cannot be read: ${describeProblem(first)}`] : []
  );
  throw new PabloError(`Cannot find project "${name}"${didYouMean(name, names)}`, {
    hint: [known, ...nameless].join("\n"),
  });
}
