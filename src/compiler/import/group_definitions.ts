import { isDeepStrictEqual } from "node:util";
import { dirname } from "node:path";
import transliterate from "@sindresorhus/transliterate";
import { SOURCE_NAME } from "../../domain/repository_set.ts";
import { ACTIONS } from "../../policy/rule.ts";
import { liveRules } from "../../runtimes/shared/native_rules.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import type { ImportedDefinition } from "./read_original.ts";

/** The files that would become one source. */
export interface DefinitionGroup {
  name: string;
  definitions: [ImportedDefinition, ...ImportedDefinition[]];
}

/** Leaves room for a number, within the 64 characters of a name. */
const LONGEST_MADE_NAME = 60;

/** Names that one program tells apart, such as "C Expert" and "C++ Expert", stay apart by a number. */
export function groupByName(definitions: readonly ImportedDefinition[]): DefinitionGroup[] {
  const groups = new Map<string, DefinitionGroup>();
  const isPortable = ({ name }: ImportedDefinition): number => Number(SOURCE_NAME.test(name));
  for (const definition of definitions.toSorted((a, b) => isPortable(b) - isPortable(a))) {
    const base = portableName(definition);
    const isTaken = (name: string): boolean =>
      groups.get(`${definition.kind}/${name}`)?.definitions
        .some((other) => other.target === definition.target && other.name !== definition.name) ?? false;
    let name = base;
    for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
    const key = `${definition.kind}/${name}`;
    groups.set(key, { name, definitions: [definition, ...groups.get(key)?.definitions ?? []] });
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

function portableName({ name, stem, kind }: ImportedDefinition): string {
  if (SOURCE_NAME.test(name)) return name;
  const hyphenate = (text: string): string =>
    transliterate(text).toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, LONGEST_MADE_NAME).replace(/-$/, "") ??
      "";
  return hyphenate(name) || hyphenate(stem) || kind;
}

/** What keeps two files of one name from sharing a source. Null when only their programs' own keys differ. */
export function differenceBetween(a: ImportedDefinition, b: ImportedDefinition): string | null {
  if (a.target === b.target) return "for the same program";
  const [first, second] = [sharedParts(a), sharedParts(b)];
  const parts = Object.keys(first).filter((part) => !isDeepStrictEqual(first[part], second[part]));
  return parts.length > 0 ? `and they differ in ${parts.join(", ")}` : null;
}

function sharedParts(definition: ImportedDefinition): Record<string, unknown> {
  const { body, description, rules, steps, argumentHint } = definition;
  const limits = rules &&
    ACTIONS.flatMap((action) => liveRules(rules, action))
      .filter(({ resource, effect }) => resource !== "*" || effect !== "deny")
      .map(({ action, resource, effect }) => [action, resource, effect]);
  return { prose: body, description, limits, steps, "argument-hint": argumentHint, files: otherFiles(definition) };
}

/** With their paths from the skill's folder. */
export function otherFiles({ file, others }: ImportedDefinition): RepositoryFile[] {
  return others.map((other) => ({ ...other, path: other.path.slice(dirname(file.path).length + 1) }));
}
