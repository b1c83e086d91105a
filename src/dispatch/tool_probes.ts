import { BACKENDS } from "../backends/registry.ts";
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { FORGE_NAMES } from "../domain/forge_name.ts";
import { FORGES } from "../forges/registry.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { complaintOf, findProgram, type ProgramResult } from "../platform/program.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import type { ProbeVerdict, ToolProbe } from "../platform/tool_probe.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { CONFLUENCE_PROBE, TRACKER_PROBES } from "../trackers/probes.ts";

export const PROBE_LIMIT_MS = 30 * SECOND_MS;

export interface Probe extends ProbeVerdict {
  name: string;
  /** Whether a failure stops the whole dispatch. */
  hard: boolean;
  /** The projects that a soft failure affects. The backend's affects none, since runs fall back to headless. */
  projects: string[];
}

/** Checks, all at once, the tools that these projects need: the forges', the runtime, the backend and the trackers' own. */
export async function probeTools(host: Host, config: Config, projects: readonly Project[]): Promise<Probe[]> {
  const runtimeProbe = (await RUNTIMES[config.setting("agent_runtime")].loadInstallation?.())?.probe;
  const backendProbe = BACKENDS[config.setting("agent_backend")].probe(host.env);
  const trackerUses = projects.flatMap(({ name, repo, issue_tracker, confluence }) =>
    [TRACKER_PROBES[issue_tracker.provider]?.(repo.path), confluence.space ? CONFLUENCE_PROBE : null]
      .flatMap((probe) => probe ? [{ probe, project: name }] : [])
  );
  const probes = await Promise.all([
    probeForges(host, projects),
    runtimeProbe ? runProbe(host, runtimeProbe).then((probe) => ({ ...probe, hard: true })) : [],
    backendProbe ? runProbe(host, backendProbe) : [],
    probeEachOnce(host, trackerUses),
  ]);
  return probes.flat();
}

/** While one host answers, another that does not (behind a VPN, say) holds up only its own projects. */
async function probeForges(host: Host, projects: readonly Project[]): Promise<Probe[]> {
  const uses = await Promise.all(
    projects.map(async ({ name, repo, issue_tracker }) => {
      const forge = await FORGES[repo.forge].load();
      const source = { repoPath: repo.path, remote: repo.primary_remote, slug: issue_tracker.repo };
      return await forge.resolveRepository(host, source).then(
        (repository) => [{ probe: forge.probe(host.env, repository.host), project: name }],
        // The project's own jobs report this.
        () => [],
      );
    }),
  );
  const probes = await probeEachOnce(host, uses.flat());
  if (probes.length === 0) {
    const forge = await FORGES[projects[0]?.repo.forge ?? FORGE_NAMES[0]].load();
    probes.push(await runProbe(host, forge.probe(host.env, null)));
  }
  const noneWorks = probes.every(({ ok }) => !ok);
  return probes.map((probe) => ({ ...probe, hard: probe.ok || noneWorks }));
}

function probeEachOnce(host: Host, uses: readonly { probe: ToolProbe; project: string }[]): Promise<Probe[]> {
  const groups = Map.groupBy(uses, ({ probe }) => JSON.stringify([probe.argv, probe.cwd]));
  return Promise.all(
    [...groups.values()].flatMap((group) =>
      group.slice(0, 1).map(({ probe }) => runProbe(host, probe, group.map(({ project }) => project)))
    ),
  );
}

async function runProbe(host: Host, probe: ToolProbe, projects: string[] = []): Promise<Probe> {
  const { ok, message, hint } = await verdictOf(host, probe);
  return { name: probe.name, hard: false, ok, message: summaryOf(message), hint, projects };
}

async function verdictOf(host: Host, probe: ToolProbe): Promise<ProbeVerdict> {
  const { argv, cwd = "/", env } = probe;
  if (!findProgram(host, argv[0])) {
    return { ok: false, message: `${argv[0]} is not installed, or not on PATH`, hint: probe.installHint };
  }
  const tryByHand = `Try it by hand: ${shellQuote(...argv)}`;
  let result: ProgramResult;
  try {
    result = await runInGroup(host, argv, { cwd, env, timeoutMs: PROBE_LIMIT_MS, graceMs: SECOND_MS });
  } catch (error) {
    host.signal?.throwIfAborted();
    return { ok: false, message: summaryOf(error), hint: tryByHand };
  }
  const verdict = probe.judge?.(result);
  if (verdict) return verdict;
  if (result.code === 0) return { ok: true, message: "ready", hint: null };
  // These tools fail alike when logged out and when their service is down, so only their own words are passed on.
  const hint = probe.loginCommand ? `If this is about the login, run: ${probe.loginCommand}` : tryByHand;
  return { ok: false, message: complaintOf(result), hint };
}
