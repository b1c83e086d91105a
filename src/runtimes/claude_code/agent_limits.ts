import type { RepositoryAgent } from "../../domain/repository_set.ts";
import { matchesResource, type Rule } from "../../policy/rule.ts";
import { offersOrAsks } from "../shared/native_rules.ts";
import { needsGuard, patternedActions, wideningError } from "../shared/repository_files.ts";
import { promptSkippedBy, serversIn } from "./agent_keys.ts";
import { agentHook } from "./repository_hook.ts";
import { agentToolLists, type LimitFields, mcpExceptions } from "./tool_lists.ts";
import { mcpResource, toolEntries } from "./tools.ts";

const STRICT_MODES: unknown[] = [undefined, null, "default", "manual", "dontAsk", "plan"];

const TRUST_NOTE = "In a subfolder of an untrusted folder Claude Code runs it without the guard, " +
  "and it can write as far as the user's own settings allow. " +
  "So it can on Copilot, which loads this file too, in any untrusted folder.";

/** The keys of an agent's file that act beyond its tool list, each with what it does. */
export function keysBeyondTools(fields: Record<string, unknown>): [key: string, effect: string][] {
  const effects = {
    permissionMode: !STRICT_MODES.includes(fields.permissionMode) &&
      "it skips the prompt for the tools on offer, even where the guard does not run",
    mcpServers: Boolean(fields.mcpServers) && "it starts servers",
    hooks: Boolean(fields.hooks) && "it runs commands outside the rules, which can answer a prompt",
  };
  return Object.entries(effects).flatMap(([key, effect]) => effect ? [[key, effect]] : []);
}

export function agentLimits(agent: RepositoryAgent, rules: readonly Rule[]): LimitFields {
  const { own } = agent;
  const { fields, isNarrowed, notes } = agentToolLists(agent, rules);
  const skipped = promptSkippedBy(own.permissionMode, rules);
  if (skipped) throw wideningError(agent, "permissionMode", `it skips the prompt that they ask for before ${skipped}`);
  checkServers(agent, rules, fields.disallowedTools);
  for (const [key, effect] of keysBeyondTools(own)) {
    // These also act where the rules cannot see, so only a block that states its whole list keeps them, as an import does.
    if (!("tools" in own || "disallowedTools" in own || own.permissionMode === "plan")) {
      throw wideningError(agent, key, effect);
    }
    notes.push(`"${key}" is kept for Claude Code alone: ${effect}.`);
  }
  if (own.permissionMode === "acceptEdits" && offersOrAsks(rules, "shell")) {
    notes.push('Under "acceptEdits" Claude Code also runs file commands such as rm and mv without asking.');
  }
  if (!offersOrAsks(rules, "edit") && offersOrAsks(rules, "subagent")) {
    notes.push("It cannot edit, but a sub-agent that it starts has tools of its own.");
  }
  if (!needsGuard(rules)) return { fields, isNarrowed, notes };
  if (patternedActions(rules).includes("shell") && offersOrAsks(rules, "grep")) {
    notes.push("Beside a shell Claude Code offers no Grep or Glob, so it searches with the commands that it may run.");
  }
  return { fields: { ...fields, hooks: withGuard(agent) }, isNarrowed, notes: [TRUST_NOTE, ...notes] };
}

/** An agent gets the tools of its own servers whether its list names them or not. */
function checkServers(agent: RepositoryAgent, rules: readonly Rule[], disallowedTools: unknown): void {
  const removed = toolEntries(disallowedTools).filter(({ action, tool }) => action === "mcp" || tool === "*")
    .map(({ tool }) => tool === "*" ? tool : mcpResource(tool));
  for (const server of serversIn(agent.own.mcpServers)) {
    const denied = mcpExceptions(rules, `${server}/*`)?.map(mcpResource) ?? [`${server}/*`];
    const gained = denied.find((resource) => !removed.some((pattern) => matchesResource(pattern, resource)));
    if (gained) throw wideningError(agent, "mcpServers", `it brings the MCP tools "${gained}", which they deny`);
  }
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
