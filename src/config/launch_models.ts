import type { AgentName } from "../domain/agent_name.ts";
import { RUNTIME_NAMES, RUNTIMES } from "../runtimes/registry.ts";
import type { RuntimeInfo } from "../runtimes/runtime.ts";
import { affects, type Problem } from "./problem.ts";
import type { PlacedValue, SettingsFile } from "./settings_file.ts";

/** The keys of the global file that hold a model per project type, in the order they are tried. */
export const MODEL_TABLES = ["models", "default_model_by_type"];

/** The model that an agent launches with in a project, and the key that gave it. */
export function launchModel(global: SettingsFile, project: SettingsFile, agent: AgentName): [string, PlacedValue] {
  const type = project.settings.get("type")?.value;
  const candidates: [SettingsFile, string][] = [
    [project, `models.${agent}`],
    [project, "default_model"],
    ...MODEL_TABLES.flatMap((table) =>
      [agent, "default"].map((entry): [SettingsFile, string] => [global, `${table}.${type}.${entry}`])
    ),
    [global, "default_model"],
  ];
  for (const [{ settings }, key] of candidates) {
    const setting = settings.get(key);
    if (setting?.value) return [key, setting];
  }
  return ["default_model", { value: runtimeOf(global)?.defaultModel ?? null, file: null, line: null }];
}

/** A problem for each of these models that the configured runtime cannot take. */
export function modelProblems(global: SettingsFile, models: [string, PlacedValue][]): Problem[] {
  const runtime = runtimeOf(global);
  return [...new Map(models)].flatMap(([key, { value, file, line }]) => {
    const cause = file !== null && typeof value === "string" && runtime?.modelProblem(value);
    return cause ? [{ file, line, key, message: `cannot use "${value}": ${cause}` }] : [];
  });
}

/** Null when `agent_runtime` is invalid, which is to stop only what reads that key. */
function runtimeOf(global: SettingsFile): RuntimeInfo | null {
  if (global.errors.some((error) => affects(error, "agent_runtime"))) return null;
  const name = RUNTIME_NAMES.find((name) => name === global.settings.get("agent_runtime")?.value);
  return name ? RUNTIMES[name] : null;
}
