import { join } from "node:path";
import { stringify } from "yaml";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { PabloError } from "../platform/errors.ts";
import { pathExists, realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { collapseHome } from "../platform/paths.ts";
import { readGlobalFile } from "./global_file.ts";
import { type KeyName, keysOf } from "./keys.ts";
import { nestKeys } from "./nest_keys.ts";
import { describeProblem } from "./problem.ts";
import type { Project } from "./project.ts";
import { foldName, readProjectFiles, resolveProject } from "./project_files.ts";
import { checkValue, parseSettings } from "./settings_file.ts";
import { toProject } from "./to_project.ts";

/** The values of a new project's file. Empty ones are left out of it. */
export type ProjectAnswers = Partial<Record<KeyName, string | boolean>> & { "name": string; "repo.path": string };

export interface ProjectDraft {
  file: string;
  text: string;
}

/** People paste addresses from the browser, where only a host or a repository's name is wanted. */
const FROM_ADDRESS: Partial<Record<KeyName, (text: string, hasSubgroups: boolean) => string>> = {
  "issue_tracker.site": (text) => text.replace(/^https?:\/\//i, "").replace(/\/.*/, ""),
  "issue_tracker.repo": (text, hasSubgroups) =>
    text.replace(
      hasSubgroups ? /^https?:\/\/(.+?)(\/-\/.*|\/?([?#].*)?)$/i : /^https?:\/\/([^/]+\/[^/]+\/[^/?#]+).*/i,
      "$1",
    ).replace(/^git@([^:]+):/, "$1/").replace(/\.git$/, ""),
};

export function tidyAnswer(name: KeyName, text: string, hasSubgroups = false): string {
  return FROM_ADDRESS[name]?.(text.trim(), hasSubgroups) ?? text.trim();
}

/** Why a new project cannot take this value for the key; undefined when it can. */
export function answerProblem(host: Host, name: KeyName, text: string): string | undefined {
  const key = keysOf("project").find((key) => key.name === name);
  if (!key || text === "") return key?.required && "it may not be empty";
  const checked = checkValue(key, text);
  if ("message" in checked) return checked.message;
  return name === "name" ? nameProblem(host, text) : undefined;
}

/** What a project that does not say otherwise would get. */
export function inheritedValue(host: Host, name: KeyName): unknown {
  return readGlobalFile(host).settings.get(name)?.value;
}

export function draftProject(host: Host, answers: ProjectAnswers): ProjectDraft {
  // Git reports real paths, and the home folder may be reached through a link.
  const path = collapseHome(answers["repo.path"], { HOME: host.env.HOME && realPath(host.env.HOME) });
  const values: ProjectAnswers = { ...answers, "repo.path": path };
  const entries = keysOf("project").map(({ name }) => [name, values[name as KeyName] ?? ""] as const);
  const body = stringify(nestKeys(entries.filter(([, value]) => value !== "")), { lineWidth: 0 });
  return { file: fileFor(host, answers.name), text: `# See every setting with: pablo config explain <name>\n${body}` };
}

/** Writes the draft only if it loads, and never over another file. */
export function createProject(host: Host, { file, text }: ProjectDraft): Project {
  const project = resolveProject(host, readGlobalFile(host), parseSettings(file, "project", text));
  const cause = project.errors[0] ? describeProblem(project.errors[0]) : nameProblem(host, project.name ?? "");
  if (cause) throw new PabloError(`Cannot add project "${project.name}": ${cause}`, { hint: "Nothing was written." });
  writeFileAtomically(file, text);
  return toProject(project);
}

function nameProblem(host: Host, name: string): string | undefined {
  if (/\s/.test(name)) return "a name may not hold spaces";
  const namesake = readProjectFiles(host, readGlobalFile(host))
    .find((project) => foldName(project.name ?? "") === foldName(name));
  if (namesake) return `that name is already used by ${namesake.file}`;
  return pathExists(fileFor(host, name)) ? `${fileFor(host, name)} already exists` : undefined;
}

function fileFor(host: Host, name: string): string {
  return join(host.paths.projects, `${name}.yaml`);
}
