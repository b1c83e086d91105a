import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { hasHome } from "../platform/paths.ts";
import { RUNTIMES } from "../runtimes/registry.ts";

/** The configured `default_model`, if the built-in runtime is the configured one; null if it is not. */
export async function builtinConfiguration(host: Host): Promise<{ model: string | undefined } | null> {
  if (!hasHome(host.env) || !(host.env.PABLO_AGENT_RUNTIME || pathExists(host.paths.config))) return null;
  const { readGlobalFile, globalSetting, fatalProblem } = await import("../config/global_file.ts");
  const { ConfigError } = await import("../config/problem.ts");
  const file = readGlobalFile(host);
  if (RUNTIMES[globalSetting(host, file, "agent_runtime")] !== RUNTIMES.builtin) return null;
  const problem = fatalProblem(file);
  if (problem) throw new ConfigError(problem);
  const model = file.settings.get("default_model")?.value;
  return { model: typeof model === "string" ? model : undefined };
}
