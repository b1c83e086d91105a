import { dirname, isAbsolute } from "node:path";
import { backendProblem } from "../backends/registry.ts";
import { findCheckout } from "../git/refs.ts";
import { messageOf } from "../platform/errors.ts";
import { pathExists, realPath, targetExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { checkRemote } from "./check_remote.ts";
import { globalSetting, readGlobalFile } from "./global_file.ts";
import type { FileKind } from "./keys.ts";
import { MODEL_TABLES, modelProblems } from "./launch_models.ts";
import { affects, placeOf, type Problem } from "./problem.ts";
import { type ProjectFile, readProjectFiles } from "./project_files.ts";
import { type SettingsFile, whyIgnored } from "./settings_file.ts";
import { toProject } from "./to_project.ts";

export interface FileReport {
  file: string;
  kind: FileKind;
  /** The project's name, when the file could be read that far. */
  name: string | null;
  errors: Problem[];
  warnings: Problem[];
}

type PathCheck = (host: Host, path: string) => Promise<string | false> | string | false;

const PATH_CHECKS: Record<string, PathCheck> = {
  "repo.path": async (host, path) => {
    if (!targetExists(path)) return `"${path}" does not exist`;
    const checkout = await findCheckout(host, path);
    if (!checkout) return `"${path}" is not a git checkout`;
    return checkout.root !== realPath(path) && `"${path}" is not a git checkout, but a folder in "${checkout.root}"`;
  },
  "worktrees_root": (_, path) => !targetExists(dirname(path)) && `its parent folder "${dirname(path)}" does not exist`,
  "teardown_script": (_, path) => isAbsolute(path) && !targetExists(path) && `"${path}" does not exist`,
  "startup_script": (_, path) => isAbsolute(path) && !targetExists(path) && `"${path}" does not exist`,
};

/** One report per file, the global one first. Beyond what loading checks, it looks at paths, remotes and unknown keys. */
export async function validateConfig(host: Host): Promise<FileReport[]> {
  const global = readGlobalFile(host);
  const models = [...global.settings].filter(([key]) =>
    key === "default_model" || MODEL_TABLES.some((table) => key.startsWith(`${table}.`))
  );
  const globalErrors = [...global.errors, ...modelProblems(global, models), ...pairingErrors(host, global)];
  const reports = pathExists(global.file) || globalErrors.length > 0 ? [report(global, "global", globalErrors)] : [];
  const projects = readProjectFiles(host, global).map((project) => projectReport(host, project));
  return [...reports, ...await Promise.all(projects)];
}

async function projectReport(host: Host, project: ProjectFile): Promise<FileReport> {
  const { file, settings } = project;
  const own = project.errors.map((error) => error.file === file ? error : pointerTo(error, file));
  const errors = [...own, ...await pathErrors(host, project)];
  const checked = { ...report(project, "project", errors), name: project.name };
  if (own.length > 0 || errors.some(({ key }) => key === "repo.path")) return checked;
  const misfit = await checkRemote(host, toProject(project).repo);
  if (!misfit) return checked;
  const { key, message, isError } = misfit;
  const line = settings.get(key)?.file === file ? settings.get(key)?.line ?? null : null;
  checked[isError ? "errors" : "warnings"].push({ file, line, key, message });
  return checked;
}

function pairingErrors(host: Host, global: SettingsFile): Problem[] {
  const key = "agent_backend";
  const { file, line = null } = global.settings.get(key) ?? {};
  if (!file || global.errors.some((error) => affects(error, key) || affects(error, "agent_runtime"))) return [];
  const message = backendProblem(globalSetting(host, global, key), globalSetting(host, global, "agent_runtime"));
  return message ? [{ file, line, key, message }] : [];
}

/** A mistake in the global file is spelt out once, there, but a project that it breaks must not look valid. */
function pointerTo(error: Problem, file: string): Problem {
  return { file, line: null, key: error.key, message: `inherits the error at ${placeOf(error)}` };
}

function report({ file, ignored }: SettingsFile, kind: FileKind, errors: Problem[]): FileReport {
  return {
    file,
    kind,
    name: null,
    errors: errors.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    warnings: ignored.map(({ key, line }) => ({ file, line, key, message: whyIgnored(key, kind) })),
  };
}

async function pathErrors(host: Host, { file, settings, errors }: ProjectFile): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [key, check] of Object.entries(PATH_CHECKS)) {
    const setting = settings.get(key);
    if (!setting?.file || errors.some((error) => error.key === key)) continue;
    const message = await Promise.try(check, host, String(setting.value)).catch(messageOf);
    if (message) problems.push({ file, line: setting.line, key, message });
  }
  return problems;
}
