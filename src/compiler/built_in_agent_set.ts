import type { AgentSet } from "../domain/agent_set.ts";
import type { ForgeName } from "../domain/forge_name.ts";
import type { TrackerName } from "../domain/tracker_name.ts";
import { compileAgentSet } from "./compile_agent_set.ts";
import { EMBEDDED_TEMPLATES } from "./embedded_templates.ts";
import { renderWithHandlebars } from "./handlebars.ts";

/**
 * The embedded templates, compiled for one or more trackers and forges, given in their usual order.
 * The build replaces this module with a precompiled one (scripts/build/precompile.ts), so it must export nothing else.
 */
export function builtInAgentSet(trackers: readonly TrackerName[], forges?: readonly ForgeName[]): AgentSet {
  return compileAgentSet(EMBEDDED_TEMPLATES, trackers, renderWithHandlebars, forges);
}
