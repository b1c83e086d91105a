import { compareVersions } from "compare-versions";
import { PROBE_LIMIT_MS } from "../dispatch/tool_probes.ts";
import { FORGES } from "../forges/registry.ts";
import type { Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import { runInGroup } from "../platform/process_group.ts";
import { findProgram } from "../platform/program.ts";
import { type Diagnosis, fail, ok, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const OLDEST_GIT = "2.31.0";
const GET_GIT = "Install git: https://git-scm.com/downloads";

/** Null when the program is missing, hangs or does not say. Its own probe reports the first two. */
export async function readVersion(host: Host, program: string, env?: Environment): Promise<string | null> {
  const result = await runInGroup(host, [program, "--version"], { cwd: "/", env, timeoutMs: PROBE_LIMIT_MS })
    .catch(() => null);
  return result?.code === 0 ? /\d+\.\d+\.\d+/.exec(result.stdout)?.[0] ?? null : null;
}

export async function checkGit(host: Host): Promise<Diagnosis> {
  if (!findProgram(host, "git")) return fail("git", "git is not installed, or not on PATH", GET_GIT);
  const version = await readVersion(host, "git");
  return version && compareVersions(version, OLDEST_GIT) < 0
    ? fail("git", `${version} is too old; PABLO needs ${OLDEST_GIT} or later`, GET_GIT)
    : ok("git", "ready");
}

export async function checkForgeToolVersions({ host, config }: Examination): Promise<Diagnosis[]> {
  const forges = new Set(config.projects.map(({ repo }) => FORGES[repo.forge]));
  const findings = await Promise.all([...forges].map(async ({ program, oldestVersion, unattended }) => {
    // A build from source may print the version of its compiler alone, which is never too old.
    const version = await readVersion(host, program, unattended);
    if (!version || compareVersions(version, oldestVersion) >= 0) return [];
    const message = `${version} is too old; PABLO is known to work from ${oldestVersion} on`;
    return [warn(`${program} version`, message, `Update ${program}.`)];
  }));
  return findings.flat();
}
