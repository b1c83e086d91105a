import type { ForTarget, RepositoryAgent, RepositoryCommand } from "../../domain/repository_set.ts";
import type { Rule } from "../../policy/rule.ts";
import { withInjectedContext } from "../shared/generated_files.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import { compiledMarkdown, needsGuard, repositoryPolicyFile, skillFolder } from "../shared/repository_files.ts";
import type { Compiled, RepositoryFile, RepositoryLayout } from "../target.ts";
import { CLAUDE_CODE } from "./about.ts";
import { agentLimits } from "./agent_limits.ts";
import { commandLimits } from "./command_limits.ts";
import { settingsHooks } from "./repository_hook.ts";
import { extendedList, type LimitFields } from "./tool_lists.ts";
import { toolEntries, TOOLS } from "./tools.ts";

export const FOLDERS = { agent: ".claude/agents", command: ".claude/commands", skill: ".claude/skills" };

const NO_LIMITS: LimitFields = { fields: {}, isNarrowed: false, notes: [] };

export const layout: RepositoryLayout = {
  folders: { agent: [FOLDERS.agent], command: [FOLDERS.command], skill: [FOLDERS.skill] },

  agent(agent) {
    const { name, description, steps, rules, prompt } = agent;
    const limits = rules ? agentLimits(agent, rules) : NO_LIMITS;
    const frontmatter = frontmatterOf(agent, { name, description, maxTurns: steps ?? undefined }, limits);
    const file = compiledMarkdown(agent, `${FOLDERS.agent}/${name}.md`, frontmatter, prompt);
    const notes = steps === null ? [] : ['"steps" holds only when it runs as a sub-agent.'];
    if (!rules || !needsGuard(rules)) return compiled(agent, [file], limits, notes);
    const result = compiled(agent, [file, policyFile(agent, rules)], limits, notes);
    return limits.isNarrowed ? result : { ...result, enforcement: "enforced once trusted" };
  },

  command(command) {
    const { name, description, argumentHint, rules } = command;
    const { limits, prompt, notes } = withContext(command, rules ? commandLimits(command, rules) : NO_LIMITS);
    const addsApprovals = ![undefined, command.own["allowed-tools"]].includes(limits.fields["allowed-tools"]);
    const frontmatter = frontmatterOf(command, {
      "description": description,
      "argument-hint": argumentHint ?? undefined,
      // The model would gain the approvals by calling the command itself.
      "disable-model-invocation": addsApprovals || undefined,
    }, limits);
    const file = compiledMarkdown(command, `${FOLDERS.command}/${name}.md`, frontmatter, prompt);
    return compiled(command, [file], limits, notes);
  },

  skill(skill) {
    const { name, description, rules } = skill;
    const limits = rules ? commandLimits(skill, rules) : NO_LIMITS;
    const frontmatter = frontmatterOf(skill, { name, description }, limits);
    return compiled(skill, skillFolder(skill, FOLDERS.skill, frontmatter), limits, []);
  },

  support(agents) {
    const entries = settingsHooks(agents.filter(({ rules }) => needsGuard(rules)));
    return { files: [], sharedLists: [{ path: ".claude/settings.json", at: ["hooks", "PreToolUse"], entries }] };
  },

  explain(rule, rules) {
    const tools = TOOLS[rule.action].join(", ") || "MCP tools";
    if (!liveRules(rules, rule.action).includes(rule)) return "overridden by a later rule";
    if (!offersOrAsks(rules, rule.action)) return `${tools} not offered`;
    if (rule.effect === "deny") return rule.action === "mcp" ? "not offered" : "guard";
    const isApproved = rule.effect === "allow" && needsGuard(rules);
    return `${tools} offered; ${isApproved ? "the guard approves each call" : "Claude Code's own prompt decides"}`;
  },
};

function frontmatterOf(definition: ForTarget, usual: object, limits: LimitFields): Record<string, unknown> {
  const model = modelNotes(definition).length === 0 ? definition.model : null;
  return { ...usual, model: model ?? undefined, ...definition.own, ...limits.fields };
}

function modelNotes({ model, own }: ForTarget): string[] {
  const problem = model !== null && !("model" in own) && CLAUDE_CODE.modelProblem?.(model);
  return problem ? [`The model "${model}" is left out: ${problem}.`] : [];
}

function compiled(definition: ForTarget, files: RepositoryFile[], limits: LimitFields, notes: string[]): Compiled {
  return {
    files,
    enforcement: limits.hasGap ? "not enforced" : limits.isNarrowed ? "narrowed" : "enforced",
    notes: [...limits.notes, ...modelNotes(definition), ...notes],
  };
}

function policyFile({ name, own }: RepositoryAgent, rules: Rule[]): RepositoryFile {
  const ownTools = toolEntries(own.tools).filter(({ action }) => action === undefined).map(({ tool }) => tool);
  return repositoryPolicyFile("claude-code", { agent: name, rules, ...ownTools.length > 0 && { ownTools } });
}

/** Claude Code aborts a command whose context it may not run, so each of those is approved, word for word. */
function withContext(
  command: RepositoryCommand,
  limits: LimitFields,
): { limits: LimitFields; prompt: string; notes: string[] } {
  const { context, rules, prompt } = command;
  if (context.length === 0) return { limits, prompt, notes: [] };
  if (rules && !offersOrAsks(rules, "shell")) {
    return { limits, prompt, notes: ['"context" is left out: the rules allow no shell.'] };
  }
  const exact = context.filter((entry) => !/[()\\*\p{Cc}]/u.test(entry.command)).map((entry) =>
    `Bash(${entry.command})`
  );
  const approved = extendedList({ ...command, own: { ...command.own, ...limits.fields } }, "allowed-tools", exact);
  return {
    limits: { ...limits, fields: { ...limits.fields, "allowed-tools": approved } },
    prompt: withInjectedContext(command),
    notes: [],
  };
}
