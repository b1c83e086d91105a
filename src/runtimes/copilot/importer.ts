import { isDeepStrictEqual } from "node:util";
import { PabloError } from "../../platform/errors.ts";
import { BUILT_IN_ACTIONS, type Rule, type RuleAction } from "../../policy/rule.ts";
import type { Imported, Importer, NativeFile } from "../target.ts";
import { isReadOnlyMode } from "./layout.ts";
import { toolList } from "./tool_list.ts";
import { actionsOf, isMcpEntry, toolEntries } from "./tools.ts";

/** Copilot runs these without asking. It asks before the others, so to offer one is not to allow it. */
const UNPROMPTED: RuleAction[] = ["read", "grep", "glob", "skill", "subagent"];

export const importer: Importer = {
  // A longer suffix stands before a shorter one that it ends in.
  places: [
    { kind: "agent", folder: ".github/agents", suffix: ".agent.md" },
    { kind: "agent", folder: ".github/agents", suffix: ".chatmode.md" },
    { kind: "agent", folder: ".github/agents", suffix: ".md" },
    { kind: "agent", folder: ".github/chatmodes", suffix: ".chatmode.md" },
    { kind: "command", folder: ".github/prompts", suffix: ".prompt.md" },
    { kind: "skill", folder: ".github/skills", suffix: "/SKILL.md" },
    { kind: "skill", folder: ".agents/skills", suffix: "/SKILL.md" },
  ],
  read(file): Imported {
    const { description: _, ...own } = file.fields;
    if (restatesName(file)) delete own.name;
    if (file.kind === "skill") return { name: file.stem, rules: null, own, notes: [] };

    const { rules, notes } = limitsOf(file);
    if (rules && !isReadOnlyMode(own) && isDeepStrictEqual(own.tools, toolList(rules))) delete own.tools;
    const hint = own["argument-hint"];
    if (file.kind === "agent" || typeof hint !== "string") return { name: file.stem, rules, own, notes };
    delete own["argument-hint"];
    return { name: file.stem, rules, argumentHint: hint, own, notes };
  },
};

/** Whether the layout writes this very `name` by itself. */
function restatesName({ kind, path, stem, fields }: NativeFile): boolean {
  const isUsualFile = kind === "skill" || path === `.github/agents/${stem}.agent.md`;
  return isUsualFile && fields.name === stem && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(stem) && stem.length <= 64;
}

function limitsOf({ kind, fields }: NativeFile): { rules: Rule[] | null; notes: string[] } {
  if (fields.tools === undefined) {
    return { rules: kind === "command" && isReadOnlyMode(fields) ? rulesFor(["read", "search"]) : null, notes: [] };
  }
  const entries = toolEntries(fields.tools);
  if (entries === null) {
    throw new PabloError('"tools" is neither a list of tool names nor a comma string', {
      hint: "Write tools: [] for no tools, or remove the key for all of them.",
    });
  }
  if (entries.includes("*")) return { rules: null, notes: [] };
  const unknown = entries.filter((entry) => actionsOf(entry).length === 0 && !isMcpEntry(entry));
  const notes = [
    unknown.length > 0 && `only Copilot gets these tools: ${unknown.join(", ")}`,
    fields.agents !== undefined && 'only VS Code holds it to the sub-agents in "agents"',
  ];
  return { rules: rulesFor(entries), notes: notes.filter((note) => note !== false) };
}

function rulesFor(entries: readonly string[]): Rule[] {
  const offered = entries.flatMap(actionsOf);
  return [
    ...BUILT_IN_ACTIONS.filter((action) => offered.includes(action))
      .map((action): Rule => ({ action, resource: "*", effect: UNPROMPTED.includes(action) ? "allow" : "ask" })),
    ...[...new Set(entries.filter(isMcpEntry))].map((resource): Rule => ({ action: "mcp", resource, effect: "ask" })),
  ];
}
