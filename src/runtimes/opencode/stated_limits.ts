// What the frontmatter of an OpenCode agent allows, as PABLO's rules.
import { PabloError } from "../../platform/errors.ts";
import { isRecord } from "../../platform/files.ts";
import { ACTIONS, type Effect, EFFECTS, matchesResource, type Rule, type RuleAction } from "../../policy/rule.ts";
import type { Fields } from "../shared/tool_input.ts";
import type { Generation } from "./generation.ts";
import { BUILT_IN_KEYS, EDIT_ALIASES, keyOf, MISREAD } from "./permission_keys.ts";

/** One of OpenCode's own rules. `offered` is a tool that is switched on, or that the file does not mention. */
export interface StatedEntry {
  key: string;
  pattern: string;
  effect: Effect | "offered";
}

/** With any of these, generation 2 reads the `permissions` list, and neither `permission` nor `tools`. */
export const GENERATION_2_KEYS = ["permissions", "request", "system", "disabled"];

/** A tool that the file only offers is imported as `allow` for these actions, and as `ask` for the rest. */
const HARMLESS: readonly RuleAction[] = ["read", "grep", "glob", "skill", "subagent"];

/** A file with the name of a built-in agent adds to that agent's rules. */
const BUILT_IN_AGENTS = new Map<string, Fields>([
  ["plan", { edit: false }],
  ["explore", { "*": false, "read": true, "grep": true, "glob": true, "bash": true, "webfetch": true }],
]);

/** In order; the last match wins. */
export function entriesOf(name: string, fields: Fields, generation: Generation): StatedEntry[] {
  const readsList = generation === 2 && GENERATION_2_KEYS.some((key) => key in fields);
  return [
    ...mapEntries({ tools: { "*": true } }),
    ...mapEntries({ tools: BUILT_IN_AGENTS.get(name) }),
    ...readsList ? listEntries(fields.permissions) : mapEntries(fields).map((entry) => ({
      ...entry,
      key: generation === 2 ? generation2Key(entry.key) : entry.key,
    })),
  ];
}

/** What the file's author meant: its list if it has one, or else its maps in the spelling of either generation. */
export function statedEntries(name: string, fields: Fields): StatedEntry[] {
  const { tools, permission, permissions } = fields;
  if (Array.isArray(permissions)) return entriesOf(name, { permissions }, 2);
  // Generation 1 ignores `write: allow` beside `edit: deny`, and that is the narrower reading.
  const narrowed = isRecord(permission) && "edit" in permission
    ? Object.fromEntries(Object.entries(permission).filter(([key, to]) => !EDIT_ALIASES.includes(key) || to === "deny"))
    : permission;
  return entriesOf(name, { tools, permission: narrowed }, 2).flatMap((entry) => {
    const byOldName = ACTIONS.filter((action) => names(entry.key, keyOf(action)) && !names(entry.key, action));
    return [entry, ...byOldName.map((key) => ({ ...entry, key }))];
  });
}

/** The entries that can still decide on an action, with PABLO's resources for patterns. */
export function entriesFor(
  entries: readonly StatedEntry[],
  action: RuleAction,
  generation: Generation = 2,
): StatedEntry[] {
  const name = generation === 2 ? action : keyOf(action);
  const own = action === "mcp" ? entries.flatMap(mcpEntries) : entries.filter(({ key }) => names(key, name));
  return own.slice(own.findLastIndex(({ pattern }) => pattern === "*"));
}

export function rulesOf(entries: readonly StatedEntry[], generation: Generation = 2): Rule[] {
  return ACTIONS.flatMap((action) =>
    entriesFor(entries, action, generation).map(({ pattern, effect }, index, live): Rule => {
      if (effect === "offered") {
        return { action, resource: pattern, effect: HARMLESS.includes(action) ? "allow" : "ask" };
      }
      // Rules have no `?`. Taken literally it allows less, and as `*` it refuses more.
      if (effect === "allow" || !MISREAD.test(pattern)) return { action, resource: pattern, effect };
      const liftsDeny = live.slice(0, index).some((earlier) => earlier.effect === "deny");
      const resource = pattern.replace(/[?\\]/g, "*");
      return { action, resource: resource === "*" ? "**" : resource, effect: liftsDeny ? "deny" : effect };
    })
  );
}

function names(key: string, tool: string): boolean {
  return matchesResource(key.replaceAll("?", "*"), tool) && (key.includes("*") || key.length === tool.length);
}

function generation2Key(key: string): string {
  return EDIT_ALIASES.includes(key) ? "edit" : ACTIONS.find((action) => keyOf(action) === key) ?? key;
}

/** `permission` replaces a key of `tools` where it stands. */
function mapEntries({ tools, permission }: Fields): StatedEntry[] {
  const settings = new Map<string, StatedEntry[]>();
  for (const [tool, isOn] of pairsOf("tools", tools)) {
    if (typeof isOn !== "boolean") throw unreadable(`"tools.${tool}" is neither true nor false`);
    const key = tool === "write" || tool === "patch" ? "edit" : tool;
    settings.set(key, [{ key, pattern: "*", effect: isOn ? "offered" : "deny" }]);
  }
  for (const [key, setting] of pairsOf("permission", spreadWord(permission))) {
    const patterns = pairsOf(`permission.${key}`, spreadWord(setting));
    settings.set(
      key,
      patterns.map(([pattern, word]) => ({ key, pattern, effect: effectOf(`permission.${key}`, word) })),
    );
  }
  return [...settings.values()].flat();
}

function listEntries(list: unknown): StatedEntry[] {
  return (Array.isArray(list) ? list : []).map((rule: unknown) => {
    if (!isRecord(rule) || typeof rule.action !== "string" || typeof rule.resource !== "string") {
      throw unreadable('a rule of "permissions" lacks its action or resource');
    }
    return { key: rule.action, pattern: rule.resource, effect: effectOf("permissions", rule.effect) };
  });
}

/** A key does not say where the server's name ends, so a limit covers every reading, and only `server_*` grants. */
function mcpEntries({ key, pattern, effect }: StatedEntry): StatedEntry[] {
  const grants = effect === "allow" || effect === "offered";
  if (BUILT_IN_KEYS.includes(key) || pattern !== "*") return [];
  if (key === "*" || key === "*_*") return [{ key, pattern, effect }];
  const server = /^([\w-]+)_\*$/.exec(key)?.[1];
  if (server && effect !== "deny") return [{ key, pattern: `${server}/*`, effect }];
  if (grants || (effect === "ask" && !key.includes("_"))) return [];
  if (!server && /[*?]/.test(key)) return [{ key, pattern: `${key.split(/[_*?]/)[0]}**`, effect: "deny" }];
  return [...key.matchAll(/_/g)]
    .map(({ index }) => ({ key, pattern: `${key.slice(0, index)}/${key.slice(index + 1)}`, effect: "deny" }));
}

export function spreadWord(setting: unknown): unknown {
  return typeof setting === "string" ? { "*": setting } : setting;
}

function pairsOf(name: string, value: unknown): [string, unknown][] {
  if (value === undefined || value === null) return [];
  if (isRecord(value)) return Object.entries(value);
  throw unreadable(`"${name}" is not a map`);
}

function effectOf(name: string, word: unknown): Effect {
  const effect = EFFECTS.find((known) => known === word);
  if (effect) return effect;
  throw unreadable(`"${name}" holds ${JSON.stringify(word)}, which is not allow, ask or deny`);
}

function unreadable(cause: string): PabloError {
  return new PabloError(`${cause}, so OpenCode would not load the agent`);
}
