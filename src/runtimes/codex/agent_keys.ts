// The `codex` block of an agent. Codex drops an agent whose file has a key or a value that it does not know.
import * as z from "zod";
import type { RepositoryAgent } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { wideningError } from "../shared/repository_files.ts";

const TEXT = z.string().trim().min(1);
const TABLE = z.record(z.string(), z.unknown());

/** The keys that Codex applies to a sub-agent, none of which grants anything. */
const SETTINGS: Record<string, z.ZodType> = {
  description: TEXT,
  model: TEXT,
  model_reasoning_effort: TEXT,
  model_reasoning_summary: z.enum(["auto", "concise", "detailed", "none"]),
  model_verbosity: z.enum(["low", "medium", "high"]),
  nickname_candidates: z.array(TEXT.regex(/^[\w -]+$/)).min(1).refine((names) => new Set(names).size === names.length),
  personality: z.enum(["none", "friendly", "pragmatic"]),
  service_tier: TEXT,
};

/** The keys that say what a session may do, with the value that grants nothing, if there is one. */
const GRANTS: Record<string, { shape: z.ZodType; narrow?: string }> = {
  approval_policy: { shape: z.enum(["on-request", "never"]) },
  default_permissions: { shape: TEXT, narrow: ":read-only" },
  features: { shape: TABLE },
  hooks: { shape: TABLE },
  mcp_servers: { shape: TABLE },
  sandbox_mode: { shape: z.enum(["read-only", "workspace-write", "danger-full-access"]), narrow: "read-only" },
  sandbox_workspace_write: { shape: TABLE },
  skills: { shape: TABLE },
  web_search: { shape: z.enum(["disabled", "cached", "live"]), narrow: "disabled" },
};

/** Throws for a key that would widen the agent or make Codex drop it. Returns notes on the others. */
export function checkAgentKeys(agent: RepositoryAgent): string[] {
  return Object.entries(agent.own).flatMap(([key, value]) => {
    const grant = Object.hasOwn(GRANTS, key) ? GRANTS[key] : undefined;
    const shape = Object.hasOwn(SETTINGS, key) ? SETTINGS[key] : grant?.shape;
    if (!shape) {
      throw new PabloError(`${agent.originOfOwn(key)}: "${key}" is not a key that PABLO can give a Codex agent`, {
        hint: `Codex drops an agent with an unknown key. Use one of: ${Object.keys(SETTINGS).join(", ")}.`,
      });
    }
    if (grant && agent.rules && value !== grant.narrow) {
      throw wideningError(agent, key, "it sets what a Codex session may do");
    }
    const [issue] = shape.safeParse(value).error?.issues ?? [];
    if (issue) {
      throw new PabloError(`${agent.originOfOwn(key)}: Codex cannot take this "${key}": ${issue.message}`, {
        hint: "Correct the value, or Codex drops the agent.",
      });
    }
    return grant ? [`Do not rely on "${key}": a Codex sub-agent has the sandbox and tools of its session.`] : [];
  });
}
