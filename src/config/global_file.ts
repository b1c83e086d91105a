import { BACKEND_NAMES, BACKENDS, FALLBACK_BACKEND } from "../backends/registry.ts";
import type { Host } from "../platform/host.ts";
import { expandHome } from "../platform/paths.ts";
import { findProgram } from "../platform/program.ts";
import { type GlobalSettings, KEYS, keysOf } from "./keys.ts";
import { affects, ConfigError, type Problem } from "./problem.ts";
import { checkValue, readSettingsFile, type SettingsFile } from "./settings_file.ts";

/** The global file, with the environment's overrides laid over it and defaults for what is left. */
export function readGlobalFile(host: Host): SettingsFile {
  const global = readSettingsFile(host.paths.config, "global");
  if (!global.settings.has("agent_backend") && !findProgram(host, BACKENDS[BACKEND_NAMES[0]].program(host.env) ?? "")) {
    global.settings.set("agent_backend", { value: FALLBACK_BACKEND, file: null, line: null });
  }
  for (const key of keysOf("global")) {
    const override = key.variable && host.env[key.variable]?.trim();
    if (key.variable && override) {
      const checked = checkValue(key, override);
      const place = { file: key.variable, line: null };
      global.errors = global.errors.filter((error) => error.key !== key.name);
      if ("message" in checked) global.errors.push({ ...place, key: key.name, message: checked.message });
      else global.settings.set(key.name, { ...place, value: checked.value });
    }
    if (!key.levels && !global.settings.has(key.name)) {
      global.settings.set(key.name, { value: structuredClone(key.default ?? null), file: null, line: null });
    }
  }
  return global;
}

/** The problem that stops every command, if any: the file is unreadable, or what projects inherit is wrong. */
export function fatalProblem(global: SettingsFile): Problem | undefined {
  return global.errors.find((error) => KEYS.some(({ name, scope }) => scope === "inherited" && affects(error, name)));
}

export function globalSetting<Name extends keyof GlobalSettings>(
  host: Host,
  global: SettingsFile,
  name: Name,
): GlobalSettings[Name] {
  const problem = global.errors.find((error) => affects(error, name));
  if (problem) throw new ConfigError(problem);
  const value = global.settings.get(name)?.value;
  const isFolders = name === "scheduler.path" && Array.isArray(value);
  return (isFolders ? value.map((folder) => expandHome(folder, host.env)) : value) as GlobalSettings[Name];
}
