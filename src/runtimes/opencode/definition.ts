import type { AgentDefinition } from "../../domain/agent_set.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import type { OpenCodePermission } from "./permission_keys.ts";
import { openCodePermission } from "./permissions.ts";

/** The branch's own configuration is not read, and nothing in the user's environment drops plugins or adds rules. */
export const LAUNCH_ENVIRONMENT = {
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  OPENCODE_PERMISSION: undefined,
  OPENCODE_PURE: undefined,
};

/** Where a project keeps its own configuration and plugins. */
export const PROJECT_PATHS = [".opencode", "opencode.json", "opencode.jsonc"];

export interface OpenCodeAgent {
  description: string;
  /** OpenCode 1 answers `--agent` for any other mode by running its writing agent. */
  mode: "primary";
  steps?: number;
  permission: OpenCodePermission;
  prompt: string;
}

export function openCodeAgent({ description, steps, rules, prompt }: Omit<AgentDefinition, "name">): OpenCodeAgent {
  return { description, mode: "primary", steps: steps ?? undefined, permission: openCodePermission(rules), prompt };
}

export function openCodeFlags({ name }: AgentDefinition): string[] {
  return ["--agent", runtimeAgentName(name)];
}
