import { dirname } from "node:path";
import type { AgentSet } from "../domain/agent_set.ts";
import { FORGE_NAMES, type ForgeName } from "../domain/forge_name.ts";
import { TRACKER_NAMES, type TrackerName } from "../domain/tracker_name.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { builtInAgentSet } from "./built_in_agent_set.ts";
import { readAgentsFolder, readOverrides, warnOfUnusedParts } from "./user_templates.ts";

export interface AgentSetOptions {
  /** The trackers that the prompts explain. None means all. */
  trackers?: readonly TrackerName[];
  /** The same for forges. */
  forges?: readonly ForgeName[];
  /** A folder whose agent templates are read instead of the usual ones. */
  agentsDir?: string;
}

/** The embedded templates under the user's overrides. It needs no configuration and no home folder. */
export async function loadAgentSet(host: Host, options: AgentSetOptions = {}): Promise<AgentSet> {
  const { trackers: wanted = [], agentsDir } = options;
  const trackers = TRACKER_NAMES.filter((tracker) => wanted.length === 0 || wanted.includes(tracker));
  const forges = FORGE_NAMES.filter((forge) => !options.forges?.length || options.forges.includes(forge));
  const overrides = readOverrides(host);
  if (overrides.length === 0 && agentsDir === undefined) return builtInAgentSet(trackers, forges);

  const { compileAgentSet } = await import("./compile_agent_set.ts");
  const { EMBEDDED_TEMPLATES } = await import("./embedded_templates.ts");
  const usual = [...EMBEDDED_TEMPLATES, ...overrides];
  const instead = agentsDir === undefined ? [] : readAgentsFolder(host, absolutePath(host, agentsDir));
  warnOfUnusedParts(host, [...overrides, ...instead], [...usual, ...instead]);
  const kept = usual.filter(({ name }) => instead.length === 0 || dirname(name) !== "agents");
  const files = [...kept, ...instead];
  const { engineFor } = await import("./render_template.ts");
  return compileAgentSet(files, trackers, await engineFor(files), forges);
}
