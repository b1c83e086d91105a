import { didYouMean } from "../platform/did_you_mean.ts";
import { type FileKind, type Key, KEYS, keysOf } from "./keys.ts";
import { affects, ConfigError, type Problem } from "./problem.ts";
import { readConfigText } from "./read_config_text.ts";
import { foldKey, parseYamlTree, type YamlMap, type YamlValue } from "./yaml_tree.ts";

/** A checked value, and where it was written. A default has no file. */
export interface PlacedValue {
  value: unknown;
  file: string | null;
  line: number | null;
}

/** By dotted key. */
export type Settings = Map<string, PlacedValue>;

/** What one file says, before inheritance and defaults. */
export interface SettingsFile {
  file: string;
  settings: Settings;
  errors: Problem[];
  /** Keys that have no effect. Their messages are made on demand, as only validation shows them. */
  ignored: { key: string; line: number }[];
}

const SHOWN_LENGTH = 60;

/** Reads and checks a file; one that does not exist is empty. What is wrong is returned, never thrown. */
export function readSettingsFile(file: string, kind: FileKind): SettingsFile {
  try {
    return parseSettings(file, kind, readConfigText(file) ?? "");
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { file, settings: new Map(), errors: [error.problem], ignored: [] };
  }
}

/** Throws a {@link ConfigError} if the text is not YAML. Problems with single keys are returned. */
export function parseSettings(file: string, kind: FileKind, text: string): SettingsFile {
  const keys = keysOf(kind);
  const result: SettingsFile = { file, settings: new Map(), errors: [], ignored: [] };
  const fail = (key: string, line: number, message: string): void => {
    result.errors.push({ file, line, key, message });
  };

  function visitMap(map: YamlMap, parent: string[]): void {
    for (const [name, [line, value]] of map) visit([...parent, ...name.split(".")], line, value);
  }

  function visit(path: string[], line: number, value: YamlValue): void {
    const dotted = path.join(".");
    const key = keys.find(({ name, levels }) => dotted === name || (levels && dotted.startsWith(`${name}.`)));
    if (key?.levels) return visitEntry(key, path, line, value);
    if (key) return take(key, key.name, line, value);
    const firstChild = keys.find(({ name }) => name.startsWith(`${dotted}.`));
    if (value instanceof Map && (firstChild || value.size > 0)) return visitMap(value, path);
    if (!firstChild) result.ignored.push({ key: dotted, line });
    else if (value) fail(dotted, line, sectionExpected(firstChild.name.slice(dotted.length + 1), value));
  }

  function visitEntry(key: Key, path: string[], line: number, value: YamlValue): void {
    const typed = path.slice(key.name.split(".").length);
    const names = [key.name];
    for (const [level, name] of typed.entries()) {
      const dashed = [...names, name.replaceAll("_", "-")].join(".");
      const choices = key.levels?.[level] ?? [];
      const known = choices.find((choice) => foldKey(choice) === name);
      // The earlier tool's files may name agents of its yolo mode that PABLO does not have.
      if (!known && /^yolo([_-]|$)/.test(name)) return void result.ignored.push({ key: dashed, line });
      if (!known) return fail(dashed, line, unknownEntry(name, choices));
      names.push(known);
    }
    const next = key.levels?.[typed.length];
    if (!next) take(key, names.join("."), line, value);
    else if (value instanceof Map) visitMap(value, path);
    else if (next.includes("default")) take(key, [...names, "default"].join("."), line, value);
    else if (value && value.length > 0) fail(names.join("."), line, sectionExpected(next[0] ?? "", value));
  }

  function take(key: Key, name: string, line: number, value: YamlValue): void {
    if (!value && !key.emptyIsOff) return;
    const earlier = result.settings.get(name);
    if (earlier) return fail(name, line, `already set on line ${earlier.line}`);
    const checked = value ? checkValue(key, value) : { value: null };
    if ("message" in checked) fail(name, line, checked.message);
    else result.settings.set(name, { value: checked.value, file, line });
  }

  const tree = parseYamlTree(file, text);
  visitMap(tree, []);
  for (const { name } of keys.filter((key) => key.required && !result.settings.has(key.name))) {
    if (result.errors.some((error) => affects(error, name))) continue;
    const slip = result.ignored.find(({ key }) => didYouMean(key, [name]) || name.endsWith(`.${key}`));
    const line = slip?.line ?? tree.get(name.split(".")[0] ?? "")?.[0] ?? 1;
    fail(name, line, `is required${slip ? `; is "${slip.key}" meant for it?` : ""}`);
  }
  return result;
}

export function checkValue({ type }: Key, value: YamlValue): { value: unknown } | { message: string } {
  const { success, data } = type.schema.safeParse(value);
  if (success) return { value: data };
  const wrong = Array.isArray(value) && type.schema.safeParse([]).success
    ? value.find((item) => !type.schema.safeParse([item]).success) ?? value
    : value;
  const suggestion = typeof wrong === "string" ? didYouMean(wrong, type.choices ?? []) : "";
  return { message: `expected ${type.label}, not ${shown(wrong)}${suggestion}` };
}

/** Why a key has no effect in a file of this kind. */
export function whyIgnored(key: string, kind: FileKind): string {
  if (/\.yolo(-|$)/.test(key)) return "ignored: PABLO has no such agent";
  const elsewhere = KEYS.find(({ name }) => `${key}.`.startsWith(`${name}.`));
  if (elsewhere) return `ignored here: it belongs in ${kind === "global" ? "a project's file" : "config.yaml"}`;
  const names = keysOf(kind).map(({ name }) => name);
  const lastWord = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
  const misplaced = names.filter((name) => lastWord(name) === lastWord(key)).map((name) => `"${name}"`).join(" or ");
  return `unknown key${didYouMean(key, names) || (misplaced && `; did you mean ${misplaced}?`)}`;
}

function unknownEntry(name: string, choices: readonly string[]): string {
  if (choices.length === 0) return "nested too deeply";
  return `unknown name${didYouMean(name, choices) || `; expected one of ${choices.join(", ")}`}`;
}

function sectionExpected(example: string, value: YamlValue): string {
  return `expected indented keys below it, such as "${example}: …", not ${shown(value)}`;
}

function shown(value: YamlValue): string {
  if (typeof value !== "string") return Array.isArray(value) ? "a list" : '"key: value" lines';
  return JSON.stringify(value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH)}…` : value);
}
