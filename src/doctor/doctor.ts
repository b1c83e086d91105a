import { loadConfig } from "../config/load_config.ts";
import { hintOf, summaryOf } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { hasHome } from "../platform/paths.ts";
import { checkAgents } from "./agent_checks.ts";
import { type Diagnosis, type DoctorCheck, fail, MEND_AND_RECHECK } from "./check.ts";
import { checkConfig } from "./config_checks.ts";
import type { DoctorOptions, Examination } from "./examination.ts";
import { checkForgeAccess } from "./forge_checks.ts";
import { checkGuard } from "./guard_checks.ts";
import { checkHarnesses } from "./harness_checks.ts";
import { checkRepository } from "./repository_checks.ts";
import { checkSandbox } from "./sandbox_checks.ts";
import { checkScheduler } from "./scheduler_checks.ts";
import { checkTools, readRuntimeVersion } from "./tool_checks.ts";

/** The groups of checks that follow the configuration's, in the order shown. A new group is one line here. */
const GROUPS: Record<string, (examination: Examination) => Promise<Diagnosis[]> | Diagnosis[]> = {
  cli: checkTools,
  forge: checkForgeAccess,
  agents: checkAgents,
  hooks: checkGuard,
  sandbox: checkSandbox,
  harnesses: checkHarnesses,
  scheduler: checkScheduler,
};

/** The repository around the working directory, if it has sources, and the installation, if this user wants one. */
export async function examineEverything(host: Host, options: DoctorOptions): Promise<DoctorCheck[]> {
  const group = "repository";
  const findings = await checkRepository(host).catch((error) => [asFailure(group, error)]);
  const hasTaskLoop = hasHome(host.env) && pathExists(host.paths.root);
  const installation = findings.length === 0 || hasTaskLoop || options.provider ? await runDoctor(host, options) : [];
  return [...installation, ...findings.map((finding) => ({ group, ...finding }))];
}

/** Examines the installation and changes nothing. */
export async function runDoctor(host: Host, options: DoctorOptions): Promise<DoctorCheck[]> {
  const { findings, isUsable } = await checkConfig(host);
  const configChecks = findings.map((finding) => ({ group: "config", ...finding }));
  if (!isUsable) return configChecks;
  const config = await loadConfig(host);
  const examination = { ...options, host, config, runtimeVersion: readRuntimeVersion(host, config) };
  const groups = Object.entries(GROUPS).map(async ([group, check]) => {
    const found = await Promise.try(check, examination).catch((error) => [asFailure(group, error)]);
    return found.map((finding) => ({ group, ...finding }));
  });
  return [...configChecks, ...(await Promise.all(groups)).flat()];
}

function asFailure(name: string, error: unknown): Diagnosis {
  const hint = hintOf(error);
  return fail(name, summaryOf(error), hint ?? MEND_AND_RECHECK);
}

/** Whether what installing is there to set up has failed, as opposed to a tool, a login or a project. */
export function isBrokenInstallation(checks: readonly DoctorCheck[]): boolean {
  return checks.some(({ group, status }) => status === "fail" && (group === "agents" || group === "hooks"));
}
