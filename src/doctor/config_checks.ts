import { basename } from "node:path";
import { backendProblem, BACKENDS, FALLBACK_BACKEND } from "../backends/registry.ts";
import { fatalProblem, globalSetting, readGlobalFile } from "../config/global_file.ts";
import { affects, CORRECT_IT, describeProblem } from "../config/problem.ts";
import type { SettingsFile } from "../config/settings_file.ts";
import { type FileReport, validateConfig } from "../config/validate_config.ts";
import type { Host } from "../platform/host.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { type Diagnosis, fail, ok, warn } from "./check.ts";

/** `isUsable`: whether the global file is sound enough for the other checks to go by. */
export async function checkConfig(host: Host): Promise<{ findings: Diagnosis[]; isUsable: boolean }> {
  const global = readGlobalFile(host);
  const isUsable = !fatalProblem(global) &&
    !global.errors.some((error) => affects(error, "agent_runtime") || affects(error, "agent_backend"));
  const files = (await validateConfig(host)).flatMap(checkFile);
  return { findings: isUsable ? [checkPair(host, global), ...files] : files, isUsable };
}

function checkPair(host: Host, global: SettingsFile): Diagnosis {
  const runtime = globalSetting(host, global, "agent_runtime");
  const backend = globalSetting(host, global, "agent_backend");
  const problem = backendProblem(backend, runtime);
  const name = "runtime and backend";
  return problem
    ? fail(name, problem, `Run: pablo system:install --backend ${FALLBACK_BACKEND}`)
    : ok(name, `${RUNTIMES[runtime].label}, ${BACKENDS[backend].label}`);
}

function checkFile({ file, errors, warnings }: FileReport): Diagnosis[] {
  const name = basename(file);
  const findings = [
    ...errors.map((problem) => fail(name, describeProblem(problem), CORRECT_IT)),
    ...warnings.map((problem) => warn(name, describeProblem(problem), CORRECT_IT)),
  ];
  return findings.length > 0 ? findings : [ok(name, "valid")];
}
