import { isRecord } from "../../platform/files.ts";
import {
  appendJsonItems,
  type JsonPath,
  jsonTextAt,
  parseJsonText,
  removeJsonItems,
  removeJsonValue,
} from "../../platform/json_text.ts";
import { SHARED_ENTRY_MARK, type SharedList } from "../../runtimes/target.ts";
import type { RepositoryManifest } from "./manifest.ts";

type Footprint = RepositoryManifest["shared"][string];

/**
 * The text of a JSON file with PABLO's entries brought up to date, and all else as it was. Null stands for no file.
 * What PABLO made to hold its entries goes with the last of them, unless something else has been put there.
 */
export function withSharedLists(
  found: string | null,
  lists: readonly SharedList[],
  before: Footprint = { lists: [], made: [] },
): { text: string | null; footprint: Footprint } {
  const wanted = unique(lists.map(({ at }) => [...at]));
  const holders = unique(wanted.flatMap((at) => [...at.map((_, depth) => at.slice(0, depth)), at]));
  let text = found ?? "";
  const isAbsent = (at: string[]): boolean => at.length === 0 ? found === null : jsonTextAt(text, at) === null;
  const made = unique([...before.made, ...holders.filter(isAbsent)]).sort((a, b) => b.length - a.length);

  for (const at of unique([...before.lists, ...wanted])) {
    const entries = lists.filter((list) => isSame(list.at, at)).flatMap((list) => list.entries);
    if (isKeys(at)) text = withEntries(text, at, entries);
  }
  const isEmpty = (part: string | null): boolean => /^\s*(\{\s*\}|\[\s*\])?\s*$/.test(part ?? "");
  for (const at of made) if (isKeys(at) && isEmpty(jsonTextAt(text, at))) text = removeJsonValue(text, at);
  const isGone = (found === null || made.some((at) => at.length === 0)) && isEmpty(text);
  const footprint = { lists: wanted, made: holders.filter((holder) => made.some((at) => isSame(at, holder))) };
  return { text: isGone ? null : text, footprint };
}

function withEntries(text: string, at: JsonPath, entries: readonly unknown[]): string {
  const list = parseJsonText(jsonTextAt(text, at) ?? "[]");
  if (isSame(Array.isArray(list) ? list.filter(isOurs) : [], entries)) return text;
  return appendJsonItems(removeJsonItems(text, at, isOurs), at, entries);
}

function isOurs(item: unknown): boolean {
  return JSON.stringify(item).includes(SHARED_ENTRY_MARK);
}

function isKeys(at: readonly string[]): at is JsonPath {
  return at.length > 0;
}

/** Whatever the order of the keys, which a program that rewrites the file may change. */
function isSame(a: unknown, b: unknown): boolean {
  const sorted = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1))) : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}

function unique(paths: readonly string[][]): string[][] {
  return [...new Map(paths.map((at) => [JSON.stringify(at), at])).values()];
}
