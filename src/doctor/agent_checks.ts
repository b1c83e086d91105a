import { generateAgents } from "../compiler/generate.ts";
import type { GenerationReport } from "../compiler/report.ts";
import { sectionsInUse } from "../config/config.ts";
import { PROBE_LIMIT_MS } from "../dispatch/tool_probes.ts";
import { AGENT_NAMES, isYoloAgent } from "../domain/agent_name.ts";
import { linkState, type Symlink, wantedLinks } from "../install/links.ts";
import type { Host } from "../platform/host.ts";
import { collapseHome } from "../platform/paths.ts";
import { abridged } from "../platform/wording.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { runtimeAgentName } from "../runtimes/shared/guard_contract.ts";
import { type Diagnosis, fail, hasFailed, MOVE_AND_REINSTALL, ok, REINSTALL, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const SHOWN_PATHS = 3;

/** Compares the generated files with a fresh render, follows the links, then asks the runtime what it has loaded. */
export async function checkAgents(examination: Examination): Promise<Diagnosis[]> {
  const { host, config } = examination;
  const runtime = config.setting("agent_runtime");
  const report = await generateAgents(host, { runtimes: [runtime], ...sectionsInUse(config), check: true });
  if (report.files.length === 0) return [ok("agent files", "the templates compile; this runtime needs no files")];
  const findings = [checkFiles(host, report), ...checkLinks(host, await wantedLinks(host, runtime, report))];
  return hasFailed(findings) ? findings : [...findings, ...await checkLoaded(examination)];
}

function checkFiles(host: Host, { files }: GenerationReport): Diagnosis {
  const name = "agent files";
  const missing = files.filter(({ status }) => status === "missing");
  const stale = files.filter(({ status }) => status === "stale" || status === "leftover");
  if (missing.length > 0) return fail(name, `missing: ${listed(host, missing)}`, REINSTALL);
  if (stale.length > 0) return warn(name, `out of date: ${listed(host, stale)}`, "Run: pablo system:generate-agents");
  return ok(name, `${files.length} up to date`);
}

function checkLinks(host: Host, links: readonly Symlink[]): Diagnosis[] {
  const name = "agent links";
  const { missing, outdated, foreign } = Object.groupBy(links, (link) => linkState(host, link));
  const findings = [
    missing && fail(name, `missing: ${listed(host, missing)}`, REINSTALL),
    outdated && fail(name, `leading elsewhere: ${listed(host, outdated)}`, REINSTALL),
    foreign && fail(name, `not PABLO's: ${listed(host, foreign)}`, MOVE_AND_REINSTALL),
  ].filter((finding) => finding !== undefined);
  return findings.length > 0 ? findings : [ok(name, `${links.length} in place`)];
}

async function checkLoaded({ host, config, runtimeVersion }: Examination): Promise<Diagnosis[]> {
  const { label, loadInstallation } = RUNTIMES[config.setting("agent_runtime")];
  const [version, installation] = await Promise.all([runtimeVersion, loadInstallation?.()]);
  if (!version || !installation) return [];
  const name = "agents loaded";
  // In an empty folder, so that no repository's own agents or plugins take part.
  const cwd = await Deno.makeTempDir({ dir: host.env.TMPDIR || undefined, prefix: "pablo-doctor-" });
  const loaded = await installation.loadedAgents(host, { cwd, timeoutMs: PROBE_LIMIT_MS }, version).catch(() => null);
  await Deno.remove(cwd, { recursive: true });
  if (!loaded) return [warn(name, `${label} did not list its agents`, `Start ${label} once, then run: pablo doctor`)];
  // Nobody picks the agents of yolo by hand, so an installation from before them is no fault.
  const expected = AGENT_NAMES.filter((agent) => !isYoloAgent(agent));
  const absent = expected.map(runtimeAgentName).filter((agent) => !loaded.includes(agent));
  return absent.length === 0
    ? [ok(name, `${label} lists all ${expected.length}`)]
    : [fail(name, `${label} does not list ${absent.join(", ")}`, `${REINSTALL}, and check ${label}'s own settings`)];
}

function listed(host: Host, items: readonly { path: string }[]): string {
  return abridged(items.map(({ path }) => collapseHome(path, host.env)), SHOWN_PATHS);
}
