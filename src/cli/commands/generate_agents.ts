import { generateAgents, type GenerationOptions } from "../../compiler/generate.ts";
import { describeReport, isDrift } from "../../compiler/report.ts";
import { sectionsInUse } from "../../config/config.ts";
import { FORGE_NAMES } from "../../domain/forge_name.ts";
import { TRACKER_NAMES } from "../../domain/tracker_name.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import { listFolder } from "../../platform/files.ts";
import { collapseHome, hasHome } from "../../platform/paths.ts";
import { RUNTIME_NAMES } from "../../runtimes/registry.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const outputDir = pathOption(call, "output-dir") ?? pathOption(call, "runtime-dir");
  if (call.flag("runtime-dir") && call.text("runtime-dir") !== outputDir) {
    throw new UsageError("--output-dir and --runtime-dir name different folders", "Give only one of them.");
  }
  const agentsDir = pathOption(call, "agents-dir");
  const check = call.flag("check");
  const report = await generateAgents(host, { ...await targetsOf(call), outputDir, agentsDir, check });

  if (call.wantsJson) terminal.printJson(report);
  else terminal.print(describeReport(report, (path) => collapseHome(path, host.env)));
  if (report.files.some(isDrift)) {
    throw new PabloError("The generated files are out of date", { hint: "Run the same command without --check." });
  }
}

function pathOption(call: Call, name: string): string | undefined {
  if (call.text(name) === "") throw new UsageError(`--${name} takes a folder, and was given an empty value`);
  return call.text(name);
}

/** The configuration is slow to load and may be broken, so it is read only for a default that depends on it. */
async function targetsOf(call: Call): Promise<GenerationOptions> {
  const { host } = call;
  const named = call.list("runtime");
  const runtimes = RUNTIME_NAMES.filter((name) => named.includes(name) || named.includes("all"));
  const trackers = TRACKER_NAMES.filter((name) => call.list("trackers").includes(name));
  const forges = FORGE_NAMES.filter((name) => call.list("forges").includes(name));
  const mayHaveProjects = (): boolean => hasHome(host.env) && listFolder(host.paths.projects).length > 0;
  if (runtimes.length > 0 && (trackers.length > 0 || !mayHaveProjects())) return { runtimes, trackers, forges };

  const { loadConfig, warnOfBrokenProjects } = await import("../../config/load_config.ts");
  const config = await loadConfig(host);
  if (trackers.length === 0) warnOfBrokenProjects(host, config);
  const inUse = sectionsInUse(config);
  return {
    runtimes: runtimes.length > 0 ? runtimes : [config.setting("agent_runtime")],
    trackers: trackers.length > 0 ? trackers : inUse.trackers,
    forges: forges.length > 0 || trackers.length > 0 ? forges : inUse.forges,
  };
}
