import type { RepositoryAgent } from "../../domain/repository_set.ts";
import type { Rule } from "../../policy/rule.ts";
import { offersOrAsks } from "../shared/native_rules.ts";
import { patternedActions, wideningError } from "../shared/repository_files.ts";
import { agentHook } from "./repository_hook.ts";
import { agentToolLists, type Limits } from "./tool_lists.ts";

const STRICT_MODES: unknown[] = [undefined, null, "default", "manual", "dontAsk", "plan"];

const TRUST_NOTE = "In a subfolder of an untrusted folder Claude Code runs it without the guard, " +
  "and it can write as far as the user's own settings allow. " +
  "So it can on Copilot, which loads this file too, in any untrusted folder.";

export function needsGuard({ rules }: RepositoryAgent): boolean {
  return rules !== null && patternedActions(rules).length > 0;
}

/** The keys of an agent's file that act beyond its tool list, each with what it does. */
export function keysBeyondTools(fields: Record<string, unknown>): [key: string, effect: string][] {
  const effects = {
    permissionMode: !STRICT_MODES.includes(fields.permissionMode) && "it skips the prompt for the tools on offer",
    mcpServers: Boolean(fields.mcpServers) && "it starts servers, and brings their tools",
    hooks: Boolean(fields.hooks) && "it runs commands, which can approve calls",
  };
  return Object.entries(effects).flatMap(([key, effect]) => effect ? [[key, effect]] : []);
}

export function agentLimits(agent: RepositoryAgent, rules: readonly Rule[]): Limits {
  const { own } = agent;
  const { fields, isNarrowed, notes } = agentToolLists(agent, rules);
  for (const [key, effect] of keysBeyondTools(own)) {
    // A block with its own list, as an import writes it, states the whole of what this program gives the agent.
    if (!("tools" in own || "disallowedTools" in own || own.permissionMode === "plan")) {
      throw wideningError(agent, key, effect);
    }
    notes.push(`"${key}" is kept for Claude Code alone: ${effect}.`);
  }
  if (!offersOrAsks(rules, "edit") && offersOrAsks(rules, "subagent")) {
    notes.push("It cannot edit, but a sub-agent that it starts has tools of its own.");
  }
  if (!needsGuard(agent)) return { fields, isNarrowed, notes };
  if (patternedActions(rules).includes("shell") && offersOrAsks(rules, "grep")) {
    notes.push("Beside a shell Claude Code offers no Grep or Glob, so it searches with the commands that it may run.");
  }
  return { fields: { ...fields, hooks: withGuard(agent) }, isNarrowed, notes: [TRUST_NOTE, ...notes] };
}

/** The block's hooks stay beside the guard, whose refusal beats their approval. */
function withGuard(agent: RepositoryAgent): unknown {
  const hooks = agent.own.hooks ?? {};
  const others = (hooks as Record<string, unknown>).PreToolUse ?? [];
  if (typeof hooks !== "object" || Array.isArray(hooks) || !Array.isArray(others)) {
    throw wideningError(agent, "hooks", "it is not a map of lists, so Claude Code would skip the guard with it");
  }
  return { ...hooks, PreToolUse: [...others, agentHook(agent)] };
}
