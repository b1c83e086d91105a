import { compareVersions } from "compare-versions";
import { BACKENDS } from "../backends/registry.ts";
import type { Config } from "../config/config.ts";
import { readGlobalFile } from "../config/global_file.ts";
import { readProjectFiles } from "../config/project_files.ts";
import { toProject } from "../config/to_project.ts";
import { type Probe, probeTools } from "../dispatch/tool_probes.ts";
import { isForgeName } from "../domain/forge_name.ts";
import { forgeOfHost } from "../forges/detect_forge.ts";
import { locateRemote } from "../forges/locate_repository.ts";
import { FORGES } from "../forges/registry.ts";
import type { Host } from "../platform/host.ts";
import { findProgram } from "../platform/program.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { checkBackendSetUp } from "./backend_checks.ts";
import { type Diagnosis, fail, MEND_AND_RECHECK, ok, warn } from "./check.ts";
import type { Examination } from "./examination.ts";
import { checkForgeToolVersions, checkGit, readVersion } from "./version_checks.ts";

export async function checkTools(examination: Examination): Promise<Diagnosis[]> {
  const { host, config } = examination;
  const [git, probes, ...others] = await Promise.all([
    checkGit(host),
    probeTools(host, config, config.projects),
    checkForgeToolVersions(examination),
    checkForgeChoices(host),
    checkBackendSetUp(examination),
    checkRuntimeVersion(examination),
    checkProvider(examination),
  ]);
  return [git, ...probes.map((probe) => toFinding(examination, probe)), ...others.flat()];
}

/** Loading guesses a forge without git's help, and takes a remote elsewhere for a mirror. Either may be wrong. */
async function checkForgeChoices(host: Host): Promise<Diagnosis[]> {
  const guessed = readProjectFiles(host, readGlobalFile(host))
    .filter(({ errors, settings }) => errors.length === 0 && !settings.get("repo.forge")?.file).map(toProject)
    .filter((project) => !isForgeName(project.issue_tracker.provider));
  const findings = await Promise.all(guessed.map(async ({ name, file, repo }) => {
    const remote = await locateRemote(host, { repoPath: repo.path, remote: repo.primary_remote }).catch(() => null);
    const found = remote ? forgeOfHost(host.env, remote.hostname) : repo.forge;
    if (found === repo.forge) return [];
    const message = `taken to be ${FORGES[repo.forge].label}, but its remote looks like ${FORGES[found].label}`;
    return [warn(`forge of ${name}`, message, `Set repo.forge to ${found} or ${repo.forge} in ${file}.`)];
  }));
  return findings.flat();
}

export async function readRuntimeVersion(host: Host, config: Config): Promise<string | null> {
  const { program } = RUNTIMES[config.setting("agent_runtime")];
  return program ? await readVersion(host, program) : null;
}

function toFinding({ host, config }: Examination, { name, ok: isOk, message, hint, projects }: Probe): Diagnosis {
  if (isOk) return ok(name, message);
  const advice = hint ?? MEND_AND_RECHECK;
  const isBackend = name === BACKENDS[config.setting("agent_backend")].probe(host.env)?.name;
  // Nobody asked for the default backend, so doing without it is no fault.
  if (isBackend && !readGlobalFile(host).settings.get("agent_backend")?.file) {
    return warn(name, `${message}; agents run headless`, advice);
  }
  return fail(name, projects.length > 0 ? `${message} (needed by ${projects.join(", ")})` : message, advice);
}

async function checkRuntimeVersion({ host, config, runtimeVersion }: Examination): Promise<Diagnosis[]> {
  const { program, minimumVersion, agentHookVersion, loadInstallation } = RUNTIMES[config.setting("agent_runtime")];
  if (!program || !minimumVersion || !loadInstallation || !findProgram(host, program)) return [];
  const name = `${program} version`;
  const [version, { updateHint }] = await Promise.all([runtimeVersion, loadInstallation()]);
  if (!version) return [warn(name, `unknown; PABLO needs ${minimumVersion} or later`, updateHint)];
  if (compareVersions(version, minimumVersion) < 0) {
    return [fail(name, `${version} is too old; PABLO needs ${minimumVersion} or later`, updateHint)];
  }
  if (agentHookVersion && compareVersions(version, agentHookVersion) < 0) {
    const risk = `before ${agentHookVersion} an agent picked by hand may run without the guard, and can then write`;
    return [warn(name, `${version} runs PABLO's launches, but ${risk}`, updateHint)];
  }
  return [ok(name, version)];
}

async function checkProvider({ host, config, provider }: Examination): Promise<Diagnosis[]> {
  const configured = RUNTIMES[config.setting("agent_runtime")];
  const check = (provider ? Object.values(RUNTIMES) : [configured]).find((one) => one.checkProvider)?.checkProvider;
  if (!check) return [];
  // The configured model belongs to the configured runtime and its provider.
  const isConfigured = configured.checkProvider && !provider?.provider && !provider?.baseUrl;
  const setting = isConfigured && readGlobalFile(host).settings.get("default_model")?.value;
  const model = typeof setting === "string" ? setting : undefined;
  const { ok: isOk, message, hint } = await check(host, { contact: false, ...provider, model });
  return [isOk ? ok("provider", message) : fail("provider", message, hint ?? "Run: pablo doctor --probe provider")];
}
