// The keys of a source's block, with limits that hold on both generations.
import type { ForTarget } from "../../domain/repository_set.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { isRecord } from "../../platform/files.ts";
import { ACTIONS, decidingRule, type Effect, type Rule, type RuleAction } from "../../policy/rule.ts";
import { liveRules } from "../shared/native_rules.ts";
import { wideningError } from "../shared/repository_files.ts";
import type { Fields } from "../shared/tool_input.ts";
import { EDIT_ALIASES, keyOf, type OpenCodePermission, type PermissionSetting } from "./permission_keys.ts";
import { patternMap, repositoryPermission } from "./repository_permissions.ts";
import {
  entriesFor,
  entriesOf,
  GENERATION_2_KEYS,
  rulesOf,
  spreadWord,
  statedEntries,
  type StatedEntry,
} from "./stated_limits.ts";

const RANK: Record<Effect, number> = { deny: 0, ask: 1, allow: 2 };

/** The key with which a block states OpenCode's limits itself, if it does. */
export function ownLimitsKey(own: Fields): string | undefined {
  return Array.isArray(own.permissions) ? "permissions" : ["permission", "tools"].find((key) => key in own);
}

/** `id` is the agent's name in OpenCode. Throws if the block grants more than the rules. */
export function limitedFields(
  id: string,
  source: ForTarget,
  rules: readonly Rule[],
): { fields: Fields; notes: string[] } {
  const { own } = source;
  const readsList = GENERATION_2_KEYS.some((key) => key in own) && !isRecord(own.permissions);
  if (own.disable === true && !readsList) return { fields: own, notes: [] };
  const key = ownLimitsKey(own);
  if (!key || own.disabled === true) {
    const permission = repositoryPermission(rules);
    return {
      fields: { ...own, permission, ...readsList && !key ? { permissions: asList(permission) } : {} },
      notes: [],
    };
  }

  const [stated, first, second] = readBlock(id, source, key);
  const [wider] = widerActions(rulesOf(stated), rules);
  if (wider) throw wideningError(source, key, `it grants more of "${keyOf(wider)}", and OpenCode allows what it omits`);
  const unasked = ACTIONS.filter((action) =>
    entriesFor(stated, action)[0]?.effect === "offered" && liveRules(rules, action)[0]?.effect === "ask"
  );
  const notes = unasked.length === 0 ? [] : [
    `The block's "${key}" leaves ${unasked.join(", ")} to OpenCode, which by default does not ask.`,
  ];

  // Each generation ignores some of the other's spellings, and allows what it ignores.
  const missedByFirst = widerActions(rulesOf(first, 1), rules);
  const missedBySecond = isRecord(own.permissions) ? [] : widerActions(rulesOf(second), rules);
  const missed = [...new Set([...missedByFirst, ...missedBySecond])];
  if (missed.length === 0) return { fields: own, notes };
  const permission = repositoryPermission(rules);
  const list = readsList && key !== "permissions" ? { permissions: asList(permission) } : {};
  return {
    fields: { ...own, ...readsList ? { permission, ...list } : restated(own, rules, missed) },
    notes: [
      ...notes,
      `The limits on ${missed.join(", ")} are restated, since one OpenCode would ignore their spelling.`,
    ],
  };
}

function readBlock(
  id: string,
  { own, originOfOwn }: ForTarget,
  key: string,
): readonly [StatedEntry[], StatedEntry[], StatedEntry[]] {
  try {
    return [statedEntries(id, own), entriesOf(id, own, 1), entriesOf(id, own, 2)];
  } catch (error) {
    if (error instanceof PabloError) throw new PabloError(`${originOfOwn(key)}: ${messageOf(error)}`);
    throw error;
  }
}

/** Tries each pattern of either list, with a text that no narrower pattern matches. */
function widerActions(granted: readonly Rule[], rules: readonly Rule[]): RuleAction[] {
  return ACTIONS.filter((action) => {
    const lists = [liveRules(granted, action), liveRules(rules, action)] as const;
    const strongest = (list: readonly Rule[]): number => Math.max(0, ...list.map(({ effect }) => RANK[effect]));
    const rank = (list: readonly Rule[], text: string): number =>
      RANK[decidingRule(list, action, text)?.effect ?? "deny"];
    const texts = lists.flat().map(({ resource }) => resource.replaceAll("*", "\0"));
    return strongest(lists[0]) > strongest(lists[1]) ||
      texts.some((text) => rank(lists[0], text) > rank(lists[1], text));
  });
}

/** The block's map, with these actions last and under the keys that both generations read. */
function restated({ permission, tools }: Fields, rules: readonly Rule[], actions: readonly RuleAction[]): Fields {
  const replaced = [...actions.map(keyOf), ...actions.includes("edit") ? EDIT_ALIASES : []];
  const kept = (map: unknown): Fields =>
    Object.fromEntries(Object.entries(isRecord(map) ? map : {}).filter(([key]) => !replaced.includes(key)));
  return {
    ...isRecord(tools) ? { tools: kept(tools) } : {},
    permission: {
      ...kept(spreadWord(permission)),
      ...Object.fromEntries(actions.map((action) => [keyOf(action), settingOf(patternMap(rules, action))])),
    },
  };
}

/** Some keys take only a word. */
function settingOf(patterns: Record<string, Effect>): PermissionSetting {
  return Object.keys(patterns).length === 1 ? patterns["*"] ?? patterns : patterns;
}

/** As generation 2's `permissions` list. */
function asList(permission: OpenCodePermission): Fields[] {
  return entriesOf("", { permission }, 2).slice(1).map(({ key, pattern, effect }) => ({
    action: key,
    resource: pattern,
    effect,
  }));
}
