import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { BUILT_IN_PROFILES } from "../../src/compiler/built_in_profiles.ts";
import { TRACKER_NAMES, type TrackerName } from "../../src/domain/tracker_name.ts";

/** Shorter values cost more to name than to repeat. */
const SHARED_FROM_LENGTH = 200;

/** Every choice of one or more trackers, each in the usual order. */
export function trackerChoices(): TrackerName[][] {
  return TRACKER_NAMES.reduce<TrackerName[][]>(
    (choices, name) => [...choices, [name], ...choices.map((choice) => [...choice, name])],
    [],
  );
}

/** The source of a module that answers as `built_in_agent_set.ts` does, from stored results and with no imports. */
export function precompiledModule(): string {
  const names = new Map<string, string>();
  // The sets differ in a few prompts only, so each long value is written once and referred to by name.
  const expressionOf = (value: unknown): string => {
    let source = JSON.stringify(value);
    if (Array.isArray(value)) source = `[${value.map(expressionOf).join()}]`;
    else if (typeof value === "object" && value !== null) {
      source = `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${expressionOf(part)}`).join()}}`;
    }
    if (source.length < SHARED_FROM_LENGTH) return source;
    if (!names.has(source)) names.set(source, `value${names.size}`);
    return names.get(source) ?? source;
  };
  const sets = expressionOf(Object.fromEntries(trackerChoices().map((choice) => [choice, builtInAgentSet(choice)])));
  const declarations = [...names].map(([source, name]) => `const ${name} = ${source};\n`).join("");
  return `export function builtInAgentSet(trackers) {\n${declarations}return (${sets})[trackers.join()];\n}\n`;
}

/** The same for `built_in_profiles.ts`. */
export function precompiledProfiles(): string {
  return `export const BUILT_IN_PROFILES = JSON.parse(${JSON.stringify(JSON.stringify(BUILT_IN_PROFILES))});\n`;
}
