import { SOURCE_KINDS, SOURCE_NAME } from "../../domain/repository_set.ts";
import { isRecord } from "../../platform/files.ts";
import { ACTIONS } from "../../policy/rule.ts";
import type { Fields } from "../shared/tool_input.ts";
import type { Imported, Importer } from "../target.ts";
import { FOLDERS } from "./folders.ts";
import { MISREAD } from "./permission_keys.ts";
import { entriesFor, rulesOf, statedEntries } from "./stated_limits.ts";

export const importer: Importer = {
  places: SOURCE_KINDS.flatMap((kind) =>
    FOLDERS[kind].map((folder) => ({ kind, folder, suffix: kind === "skill" ? "/SKILL.md" : ".md" }))
  ),
  read({ kind, stem, fields }): Imported {
    const { description: _, ...own } = fields;
    return { agent: readAgent, command: readCommand, skill: readSkill }[kind](stem, own);
  },
};

/** The maps stay in the block: only they can say "as OpenCode does by default", which no other program may inherit. */
function readAgent(name: string, fields: Fields): Imported {
  const { steps, ...rest } = fields;
  const budget = steps ?? fields.maxSteps;
  const isCount = typeof budget === "number" && Number.isInteger(budget) && budget > 0;
  // The generations differ in their default mode, so a file that names none must come back without one.
  const common = { name, ...isCount ? { steps: budget } : {}, own: { mode: null, ...isCount ? rest : fields } };
  if (fields.disable === true || fields.disabled === true) {
    const note =
      'It is switched off in OpenCode, so it has no tools elsewhere. Add "targets: [opencode]" to leave it out.';
    return { ...common, rules: [{ action: "read", resource: "*", effect: "deny" }], notes: [note] };
  }
  const entries = statedEntries(name, fields);
  const limits = ACTIONS.flatMap((action) => entriesFor(entries, action))
    .filter(({ effect }) => effect === "ask" || effect === "deny");
  const notes = [
    isRecord(fields.permissions) &&
    'No OpenCode enforces a map under "permissions", so it sets no limit here either. The key for a map is "permission".',
    entries.some(({ pattern }) => MISREAD.test(pattern)) &&
    "Rules have no ? wildcard, so a pattern with one allows less, or refuses more, than it did.",
    entries.some(({ key }) => key === "external_directory") &&
    '"external_directory" holds on OpenCode only. Other programs decide for themselves on files outside the repository.',
  ];
  return {
    ...common,
    rules: limits.length > 0 ? rulesOf(entries) : null,
    notes: notes.filter((note) => note !== false),
  };
}

function readCommand(name: string, own: Fields): Imported {
  const notes = typeof own.agent !== "string" ? [] : [
    `On OpenCode it runs as the agent "${own.agent}". Elsewhere it runs in the current session, ` +
    "without that agent's prompt and limits.",
  ];
  return { name, rules: null, own, notes };
}

function readSkill(stem: string, fields: Fields): Imported {
  const { name, ...rest } = fields;
  const isUsual = name === stem && SOURCE_NAME.test(stem);
  return { name: typeof name === "string" && name ? name : stem, rules: null, own: isUsual ? rest : fields, notes: [] };
}
