import type { ForTarget, RepositoryAgent, RepositoryCommand, RepositorySkill } from "../../domain/repository_set.ts";
import type { Rule, RuleAction } from "../../policy/rule.ts";
import { withRequestedContext } from "../shared/generated_files.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import {
  compiledMarkdown,
  needsGuard,
  patternedActions,
  repositoryPolicyFile,
  skillFolder,
  wideningError,
} from "../shared/repository_files.ts";
import type { Compiled, RepositoryLayout } from "../target.ts";
import { COPILOT } from "./about.ts";
import { commandFrontmatter } from "./command_skill.ts";
import { copilotSkillAllows, toolsOf } from "./permissions.ts";
import { repositoryHooks } from "./repository_hook.ts";
import { checkedToolList, toolList, unlistedMcpRules } from "./tool_list.ts";
import { actionsOf, isMcpEntry, toolEntries } from "./tools.ts";

export const layout: RepositoryLayout = {
  folders: {
    agent: [".github/agents", ".github/chatmodes"],
    command: [".github/skills", ".github/prompts"],
    skill: [".github/skills", ".agents/skills"],
  },
  agent: compileAgent,
  command: (command) => command.file?.endsWith(".prompt.md") ? compilePromptFile(command) : compileCommand(command),
  skill: compileSkill,
  explain,
};

function compileAgent(agent: RepositoryAgent): Compiled {
  const { name, description, rules, own } = agent;
  const { model, notes } = modelOf(agent);
  if (agent.steps !== null) notes.push('"steps" is left out: Copilot has no limit on turns');
  if (agent.file?.startsWith(".github/chatmodes/")) notes.push("only VS Code loads a chat mode; Copilot CLI does not");
  const file = (limits: Record<string, unknown>): Compiled["files"][number] => {
    // Without `name` an agent goes by its file's, and an unusual file name must stay the one to call it by.
    const frontmatter = { name: agent.file ? undefined : name, description, model, ...own, ...limits };
    return compiledMarkdown(agent, `.github/agents/${name}.agent.md`, frontmatter, agent.prompt);
  };
  if (rules === null) return { files: [file({})], enforcement: "enforced", notes };

  const entries = checkedToolList(agent, rules);
  const listed = entries.flatMap(actionsOf);
  const tools = own.tools ?? entries;
  const narrowings = mcpNotes(agent, rules);
  const patterned = patternedActions(rules);
  notes.push(...narrowings, ...reachNotes(agent, rules, listed));
  if (patterned.length === 0) {
    return { files: [file({ tools })], enforcement: narrowings.length > 0 ? "narrowed" : "enforced", notes };
  }

  const hooks = { ...hooksBesideGuard(agent), ...repositoryHooks(name, patterned) };
  const ownTools = entries.filter((entry) => actionsOf(entry).length === 0 && !isMcpEntry(entry));
  const risk = listed.includes("shell") || listed.includes("edit") ? "it can write" : "its patterns do not hold";
  notes.push(`in an untrusted folder Copilot runs it without the guard, and ${risk}`);
  notes.push(`a Copilot CLI before ${COPILOT.agentHookVersion} may skip the guard in any folder`);
  return {
    files: [file({ tools, hooks }), repositoryPolicyFile("copilot", { agent: name, rules, ownTools })],
    enforcement: narrowings.length > 0 ? "narrowed" : "enforced once trusted",
    notes,
  };
}

function modelOf({ model, own }: ForTarget): { model?: string; notes: string[] } {
  if (model === null || model === "inherit" || own.model !== undefined) return { notes: [] };
  const problem = COPILOT.modelProblem?.(model);
  return problem ? { notes: [`the model "${model}" is left out: ${problem}`] } : { model, notes: [] };
}

function mcpNotes({ own }: ForTarget, rules: readonly Rule[]): string[] {
  if (own.tools !== undefined) return [];
  return unlistedMcpRules(rules).map(({ resource }) =>
    `the MCP tools "${resource}" are left out: Copilot's tool list ` +
    (resource.includes("*") ? "takes only single tools and whole servers" : "cannot offer just that tool")
  );
}

/** What Copilot lets the agent reach beyond its tool list. */
function reachNotes({ own }: ForTarget, rules: readonly Rule[], listed: readonly RuleAction[]): string[] {
  const isLimited = (action: RuleAction): boolean =>
    !listed.includes(action) || patternedActions(rules).includes(action);
  return [
    listed.includes("subagent") && (isLimited("edit") || isLimited("shell")) &&
    "a sub-agent that it starts has its own tools and not these limits, and can write",
    own.tools === undefined && !needsGuard(rules) && !listed.includes("skill") &&
    "Copilot lets every agent load skills",
    own["mcp-servers"] !== undefined && "Copilot starts its MCP servers, even in an untrusted folder",
  ].filter((note) => note !== false);
}

function hooksBesideGuard(agent: RepositoryAgent): object {
  const { hooks = {} } = agent.own;
  if (typeof hooks !== "object" || hooks === null || Array.isArray(hooks)) {
    throw wideningError(agent, "hooks", "it is not a map of events, so Copilot could not load the guard beside it");
  }
  const rival = Object.keys(hooks).find((event) => /^(preToolUse|permissionRequest)$/i.test(event));
  if (rival) throw wideningError(agent, "hooks", `a ${rival} hook can approve or rewrite a call that the guard judges`);
  return hooks;
}

function compileCommand(command: RepositoryCommand): Compiled {
  const body = withRequestedContext(command);
  const notes = [
    ...skillNotes(command),
    command.context.length > 0 && 'the model is asked to run the commands of "context" itself',
    /\$\d/.test(command.prompt) && "Copilot counts arguments from $0, so $1 is the second",
    command.prompt.includes("!`") && "Copilot does not run !`…`; it stays text",
  ].filter((note) => note !== false);
  const frontmatter = { ...commandFrontmatter(command), ...command.own };
  const file = compiledMarkdown(command, `.github/skills/${command.name}/SKILL.md`, frontmatter, body);
  return { files: [file], enforcement: command.rules ? "not enforced" : "enforced", notes };
}

/** VS Code's own kind of command, which does take a tool list and a model. */
function compilePromptFile(command: RepositoryCommand): Compiled {
  const { description, argumentHint, rules, own } = command;
  const { model, notes } = modelOf(command);
  notes.push("only VS Code loads a prompt file; Copilot CLI does not");
  const hasPatterns = needsGuard(rules);
  if (hasPatterns) {
    notes.push("a prompt file cannot carry the guard, so VS Code's own prompt decides in place of its patterns");
  }
  if (rules) checkedToolList(command, rules);
  const tools = rules && !(isReadOnlyMode(own) && own.tools === undefined) ? toolList(rules) : undefined;
  const frontmatter = { description, "argument-hint": argumentHint ?? undefined, model, tools, ...own };
  const file = compiledMarkdown(
    command,
    `.github/prompts/${command.name}.prompt.md`,
    frontmatter,
    withRequestedContext(command),
  );
  return { files: [file], enforcement: hasPatterns ? "not enforced" : "enforced", notes };
}

/** A prompt file that runs in one of VS Code's modes that change nothing. `mode` is the older key. */
export function isReadOnlyMode(fields: Record<string, unknown>): boolean {
  const mode = fields.agent ?? fields.mode;
  return typeof mode === "string" && /^(ask|plan)$/i.test(mode);
}

function compileSkill(skill: RepositorySkill): Compiled {
  const { name, description, own } = skill;
  const notes = skillNotes(skill);
  const files = skillFolder(skill, ".github/skills", { name, description, ...own });
  return { files, enforcement: skill.rules ? "not enforced" : "enforced", notes };
}

/** Throws when the block pre-approves what the rules do not. */
function skillNotes(definition: ForTarget): string[] {
  const { rules, model, own } = definition;
  const notes = model === null ? [] : [`the model "${model}" is left out: a Copilot skill runs on the session's`];
  if (rules === null) return notes;
  const granted = copilotSkillAllows(rules);
  const approved = toolEntries(own["allowed-tools"] ?? []) ?? [JSON.stringify(own["allowed-tools"])];
  const beyond = approved.find((entry) => !granted.includes(entry));
  if (beyond) throw wideningError(definition, "allowed-tools", `it approves "${beyond}" in advance`);
  return [...notes, "Copilot cannot limit a skill: it runs with the session's tools and prompts, and can write"];
}

function explain(rule: Rule, rules: readonly Rule[]): string {
  const { action, effect, resource } = rule;
  if (!liveRules(rules, action).includes(rule)) return "overridden by a later rule";
  if (action === "mcp") return `${toolList(rules).includes(resource) ? "in" : "not in"} the tool list`;
  if (patternedActions(rules).includes(action)) {
    return `the guard ${{ allow: "approves", ask: "asks", deny: "refuses" }[effect]}, in a trusted folder`;
  }
  if (offersOrAsks(rules, action)) return `${toolsOf(action)} offered; Copilot's own prompt decides`;
  return action === "skill" ? "Copilot lets every agent load skills" : `${toolsOf(action)} not offered`;
}
