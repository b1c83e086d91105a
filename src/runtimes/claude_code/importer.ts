import { basename } from "node:path";
import { SOURCE_NAME } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { ACTIONS, type Rule, type RuleAction } from "../../policy/rule.ts";
import type { Imported, Importer, NativeFile } from "../target.ts";
import { approvedBy, serversIn } from "./agent_keys.ts";
import { keysBeyondTools } from "./agent_limits.ts";
import { FOLDERS } from "./layout.ts";
import { toolsFor } from "./tool_lists.ts";
import { isToolList, resourcesOf, toolEntries, type ToolEntry, TOOLS } from "./tools.ts";

/** Claude Code runs these without asking. The rest it only offers. */
const UNASKED: RuleAction[] = ["read", "grep", "glob", "skill", "subagent"];

const WRITING: RuleAction[] = ["edit", "shell", "subagent"];

export const importer: Importer = {
  places: [
    { kind: "agent", folder: FOLDERS.agent, suffix: ".md" },
    { kind: "command", folder: FOLDERS.command, suffix: ".md" },
    { kind: "skill", folder: FOLDERS.skill, suffix: "/SKILL.md" },
  ],
  read: (file) => file.kind === "agent" ? readAgent(file) : readCommandOrSkill(file),
};

function readAgent({ stem, fields }: NativeFile): Imported {
  if (Object.keys(fields).length === 0) throw new PabloError("it has no frontmatter, so Claude Code does not load it");
  const { description: _, ...own } = fields;
  const name = String(own.name ?? "") || basename(stem);
  if (own.name === name && SOURCE_NAME.test(name)) delete own.name;
  const steps = Number.isSafeInteger(own.maxTurns) && Number(own.maxTurns) > 0 ? Number(own.maxTurns) : undefined;
  if (steps) delete own.maxTurns;

  const notes: string[] = [];
  for (const [stray, key] of STRAY_KEYS) {
    if (!(stray in own) || key in own) continue;
    own[key] = own[stray];
    notes.push(`Claude Code ignores "${stray}" in an agent; it is taken as "${key}".`);
  }
  const listed = "tools" in own ? entriesAt(own, "tools") : null;
  const offered = listed?.some(({ tool }) => tool === "*") ? null : listed;
  // In an agent's deny list, an entry with a pattern removes the whole tool.
  const denied = entriesAt(own, "disallowedTools").map((entry) => ({ ...entry, scope: null }));
  const isPlan = own.permissionMode === "plan";
  if (offered === null && denied.length === 0 && !isPlan) return { name, rules: null, steps, own, notes };

  const served = toolEntries(serversIn(own.mcpServers).map((server) => `mcp__${server}`));
  const rules = rulesFor(offered && [...offered, ...served], denied, approvedBy(own.permissionMode))
    .filter(({ action }) => !(isPlan && WRITING.includes(action)));
  if (isPlan) notes.push("Plan mode is taken as read-only: no edits, shell or sub-agents.");
  if (offered?.some(({ action, scope }) => action && scope)) {
    notes.push('The patterns in "tools" become rules that the guard enforces, so it needs pablo on PATH.');
  }
  const unknown = offered?.filter(({ action }) => !action).map(({ text }) => text) ?? [];
  if (unknown.length > 0) notes.push(`Kept for Claude Code alone: ${unknown.join(", ")}.`);
  if (own.tools === toolsFor(rules).tools && keysBeyondTools(own).length === 0) delete own.tools;
  return { name, rules, steps, own, notes };
}

/** A command's spelling in an agent's file: its author meant it as a limit. */
const STRAY_KEYS = [
  ["allowed-tools", "tools"],
  ["allowedTools", "tools"],
  ["disallowed-tools", "disallowedTools"],
] as const;

/** `allowed-tools` approves and limits nothing, so it stays in the block. */
function readCommandOrSkill({ kind, stem, fields }: NativeFile): Imported {
  const { description: _, ...own } = fields;
  const denied = entriesAt(own, "disallowed-tools");
  const rules = denied.length > 0 ? rulesFor(null, denied) : null;
  if (kind === "skill") {
    const name = basename(stem);
    if (own.name === name && SOURCE_NAME.test(name)) delete own.name;
    else own.name ??= name;
    return { name, rules, own, notes: [] };
  }
  const argumentHint = typeof own["argument-hint"] === "string" && own["argument-hint"] || undefined;
  if (argumentHint) delete own["argument-hint"];
  return { name: stem.replaceAll("/", ":"), rules, argumentHint, own, notes: [] };
}

function entriesAt(fields: Record<string, unknown>, key: string): ToolEntry[] {
  if (isToolList(fields[key])) return toolEntries(fields[key]);
  throw new PabloError(`"${key}" is neither text nor a list of tools, so its limits cannot be told`, {
    hint: `Write it like this: ${key}: Read, Grep`,
  });
}

/** With `offered` null, every tool is on offer. */
function rulesFor(offered: ToolEntry[] | null, denied: ToolEntry[], approved: readonly RuleAction[] = []): Rule[] {
  return ACTIONS.flatMap((action) => {
    const denies = denied.filter((entry) => entry.action === action);
    const removed = denies.filter(({ scope }) => scope === null).map(({ tool }) => tool);
    // A deny list that stops Edit and Write means "no edits", though it forgets notebooks.
    const main = action === "mcp" ? ["mcp__*"] : TOOLS[action].filter((tool) => tool !== "NotebookEdit");
    if (denied.some(({ tool }) => tool === "*") || main.every((tool) => removed.includes(tool))) return [];

    const left = offered?.filter((entry) => entry.action === action && !removed.includes(entry.tool));
    const resources = left?.flatMap((entry) => resourcesOf(entry)) ?? ["*"];
    if (resources.length === 0) return [];
    const effect = UNASKED.includes(action) || approved.includes(action) ? "allow" : "ask";
    const exceptions = denies.filter(({ scope }) => scope !== null || action === "mcp");
    return [
      ...[...new Set(resources.includes("*") ? ["*"] : resources)].map((resource): Rule => ({
        action,
        resource,
        effect,
      })),
      ...exceptions.flatMap((entry) => resourcesOf(entry, true))
        .map((resource): Rule => ({ action, resource, effect: "deny" })),
    ];
  });
}
