import { GUARD_TIMEOUT_SECONDS, NO_VERDICT_MARK } from "../shared/guard_contract.ts";
import pluginSource from "./guard_plugin.js" with { type: "text" };
import type { OpenCodePermission } from "./permission_keys.ts";

/** What the plugin knows of one agent. */
export interface GuardedAgent {
  /** The name that the guard knows it by. */
  policy: string;
  /**
   * The settings that replace its own on OpenCode 1, or `all` for an agent whose every `ask` waits for the guard.
   * Null if its prompts are its author's, and none is lifted.
   */
  lifted: OpenCodePermission | "all" | null;
  /** In a repository: the tools that work without `pablo`. */
  free?: string[];
}

interface PluginSettings {
  /** Plugins with different ids load side by side. */
  id: string;
  /** Tools that are not listed are left to the agent's own map. Without this, the guard judges every call. */
  repository?: { tools: string[]; whenMissing: string };
  /** By their names in OpenCode. */
  agents: Record<string, GuardedAgent>;
}

export function guardPlugin(settings: PluginSettings): string {
  const text = JSON.stringify({ ...settings, timeoutSeconds: GUARD_TIMEOUT_SECONDS }, null, 2);
  return pluginSource.replace("@NO_VERDICT_MARK@", NO_VERDICT_MARK).replace('JSON.parse("@SETTINGS@")', () => text);
}

/** For PABLO's own agents, by their names in OpenCode. */
export function ownAgentsPlugin(id: string, names: readonly string[]): string {
  return guardPlugin({ id, agents: Object.fromEntries(names.map((name) => [name, { policy: name, lifted: "all" }])) });
}
