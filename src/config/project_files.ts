import { basename, dirname, join, resolve } from "node:path";
import { AGENT_NAMES } from "../domain/agent_name.ts";
import { isForgeName } from "../domain/forge_name.ts";
import { detectForge } from "../forges/detect_forge.ts";
import { messageOf, systemMessageOf } from "../platform/errors.ts";
import { listFolder } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { expandHome } from "../platform/paths.ts";
import { keysOf } from "./keys.ts";
import { launchModel, MODEL_TABLES, modelProblems } from "./launch_models.ts";
import { affects, ConfigError, type Problem } from "./problem.ts";
import { readSettingsFile, type Settings, type SettingsFile } from "./settings_file.ts";

/** A project's file with its effective settings: inheritance, defaults and models applied, and paths expanded. */
export interface ProjectFile extends SettingsFile {
  name: string | null;
}

/** Every project file, by file name, each with all that keeps it from loading. */
export function readProjectFiles(host: Host, global: SettingsFile): ProjectFile[] {
  const projects = listProjectFiles(host).map((file) =>
    resolveProject(host, global, readSettingsFile(file, "project"))
  );
  const named = projects.filter((project) => project.name !== null);
  for (const namesakes of Map.groupBy(named, ({ name }) => foldName(name ?? "")).values()) {
    for (const { file, name, settings, errors } of namesakes.length > 1 ? namesakes : []) {
      const others = namesakes.map((other) => other.file).filter((other) => other !== file).join(", ");
      const line = settings.get("name")?.line ?? null;
      errors.push({ file, line, key: "name", message: `"${name}" is also the name in ${others}` });
    }
  }
  return projects;
}

/** Names that differ only in letter case or in how an accent is encoded would share a folder on macOS. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

export function resolveProject(host: Host, global: SettingsFile, own: SettingsFile): ProjectFile {
  const settings = inherit(global, own);
  const errors = [...own.errors];
  for (const key of ["repo.path", "worktrees_root", "startup_script", "teardown_script"]) {
    const setting = settings.get(key);
    if (typeof setting?.value !== "string") continue;
    try {
      const path = expandHome(setting.value, host.env);
      settings.set(key, { ...setting, value: key.endsWith("_script") ? path : resolve(dirname(own.file), path) });
    } catch (error) {
      errors.push({ file: own.file, line: setting.line, key, message: messageOf(error) });
    }
  }
  if (!own.settings.has("worktrees_root")) {
    const value = join(host.paths.worktrees, basename(String(settings.get("repo.path")?.value)));
    settings.set("worktrees_root", { value, file: null, line: null });
  }
  errors.push(...settleForge(host, own.file, settings));
  for (const agent of AGENT_NAMES) settings.set(`models.${agent}`, launchModel(global, own, agent)[1]);
  errors.push(
    ...modelProblems(global, AGENT_NAMES.map((agent) => launchModel(global, own, agent))),
    ...global.errors.filter((error) => MODEL_TABLES.some((table) => affects(error, table))),
  );
  const name = own.settings.get("name")?.value;
  return { ...own, settings, errors, name: typeof name === "string" ? name : null };
}

/** Fills in `repo.forge` where the file leaves it out. A forge's issues are read from the forge's own repository. */
function settleForge(host: Host, file: string, settings: Settings): Problem[] {
  const text = (key: string): string => String(settings.get(key)?.value ?? "");
  const tracker = text("issue_tracker.provider");
  const forge = text("repo.forge");
  if (!forge) {
    const slug = text("issue_tracker.repo") || null;
    const value = detectForge(host.env, tracker, {
      repoPath: text("repo.path"),
      remote: text("repo.primary_remote"),
      slug,
    });
    settings.set("repo.forge", { value, file: null, line: null });
  }
  if (!forge || !isForgeName(tracker) || tracker === forge) return [];
  const message = `"${forge}" cannot be used with issue_tracker.provider "${tracker}": a forge's issues and its ` +
    "pull requests must be in one repository";
  return [{ file, line: settings.get("repo.forge")?.line ?? null, key: "repo.forge", message }];
}

function inherit(global: SettingsFile, own: SettingsFile): Settings {
  const settings: Settings = new Map();
  for (const key of keysOf("project")) {
    for (const name of key.levels?.[0]?.map((entry) => `${key.name}.${entry}`) ?? [key.name]) {
      const inherited = key.scope === "inherited" ? global.settings.get(name) : undefined;
      const setting = own.settings.get(name) ?? inherited;
      if (setting) settings.set(name, setting);
      else if (!key.levels) settings.set(name, { value: key.default ?? null, file: null, line: null });
    }
  }
  return settings;
}

function listProjectFiles(host: Host): string[] {
  const folder = host.paths.projects;
  try {
    // Editors and macOS leave hidden files beside the real ones.
    return listFolder(folder).filter(({ name }) => /^[^.].*\.ya?ml$/i.test(name)).map(({ name }) => join(folder, name));
  } catch (error) {
    throw new ConfigError({
      file: folder,
      line: null,
      key: null,
      message: `cannot be read: ${systemMessageOf(error)}`,
    });
  }
}
