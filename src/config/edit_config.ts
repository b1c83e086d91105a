import { isDeepStrictEqual } from "node:util";
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  type Node,
  Pair,
  parseDocument,
  Scalar,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { PabloError } from "../platform/errors.ts";
import { normaliseText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { FileKind } from "./keys.ts";
import { affects } from "./problem.ts";
import type { Project } from "./project.ts";
import { readConfigText } from "./read_config_text.ts";
import { parseSettings, type SettingsFile } from "./settings_file.ts";
import { foldKey, needsQuotes, PARSE_OPTIONS } from "./yaml_tree.ts";

export type EditOutcome = "created" | "updated" | "unchanged";

/** Sets dotted keys in the global file; null unsets one. Comments, links and other values stay as they are. */
export function setGlobalSettings(host: Host, values: Record<string, unknown>): EditOutcome {
  return editFile(host.paths.config, "global", values);
}

/** As {@link setGlobalSettings}, in a project's file. */
export function setProjectSetting(project: Pick<Project, "file">, key: string, value: unknown): EditOutcome {
  return editFile(project.file, "project", { [key]: value });
}

function editFile(file: string, kind: FileKind, values: Record<string, unknown>): EditOutcome {
  const original = readConfigText(file);
  let text = normaliseText(original ?? "");
  const indent = /^ +(?=\w)/m.exec(text)?.[0].length ?? 2;
  for (const [key, value] of Object.entries(values)) {
    const before = parseSettings(file, kind, text);
    const document: Document = parseDocument(text, PARSE_OPTIONS);
    document.contents = withValue(document.contents, key.split("."), value);
    const edited = document.toString({ indent, lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false });
    const after = parseSettings(file, kind, edited);
    const cause = whyRefused(key, before, after);
    if (cause) throw new PabloError(`Cannot set "${key}" in "${file}": ${cause}`, { hint: "The file is unchanged." });
    const isSame = isDeepStrictEqual(valuesOf(before), valuesOf(after)) && before.errors.length === after.errors.length;
    if (!isSame) text = edited;
  }
  if (text === normaliseText(original ?? "") && original !== null) return "unchanged";
  writeFileAtomically(file, original?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  return original === null ? "created" : "updated";
}

/** An edit is judged by reading its result back, since anchors and aliases can carry it to other keys. */
function whyRefused(key: string, before: SettingsFile, after: SettingsFile): string | undefined {
  if (after.ignored.length > before.ignored.length) return "no such key belongs in this file";
  const others = (file: SettingsFile): unknown =>
    valuesOf(file).filter(([name]) => !`${name}.`.startsWith(`${key}.`)).sort();
  if (!isDeepStrictEqual(others(before), others(after))) return "other keys share its value through a YAML alias";
  return after.errors.find((error) => affects(error, key))?.message;
}

function valuesOf({ settings }: SettingsFile): [string, unknown][] {
  return [...settings].map(([name, { value }]) => [name, value]);
}

/** The node with a value set below it, reusing the keys as the user spelt them, nested or dotted. */
function withValue(node: unknown, path: string[], value: unknown): Node {
  if (path.length === 0) return keepingComments(node, toNode(value));
  const map = isMap(node) ? node : new YAMLMap();
  if (map !== node && isNode(node)) {
    map.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join("\n") || null;
    if (isAlias(node)) map.items.push(new Pair(new Scalar("<<"), node));
  }
  const pairFor = (length: number): Pair | undefined =>
    map.items.find(({ key }) =>
      isScalar(key) && foldKey(String(key.value)) === foldKey(path.slice(0, length).join("."))
    );
  const length = path.findLastIndex((_, index) => pairFor(index + 1)) + 1 || 1;
  const pair = pairFor(length);
  if (pair) pair.value = withValue(pair.value, path.slice(length), value);
  else map.items.push(new Pair(new Scalar(path[0]), withValue(null, path.slice(1), value)));
  return map;
}

function keepingComments(old: unknown, fresh: Node): Node {
  if (!isNode(old)) return fresh;
  return Object.assign(fresh, { comment: old.comment, commentBefore: old.commentBefore, anchor: old.anchor });
}

/** Every scalar is text, as it is when the file is read. */
function toNode(value: unknown): Node {
  if (Array.isArray(value)) return Object.assign(new YAMLSeq(), { flow: true, items: value.map(toNode) });
  if (typeof value === "object" && value !== null) {
    const items = Object.entries(value).map(([key, entry]) => new Pair(new Scalar(key), toNode(entry)));
    return Object.assign(new YAMLMap(), { items });
  }
  const scalar = new Scalar(String(value ?? null));
  if (typeof value === "string" && needsQuotes(value)) scalar.type = "QUOTE_DOUBLE";
  return scalar;
}
