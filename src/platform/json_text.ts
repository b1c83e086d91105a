import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

// jsonc-parser finds the places, but the text is spliced here: its own `modify` reformats the neighbouring lines, and
// drops the comments beside a property that it removes.

export type Keys = readonly [string, ...string[]];

const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?\*/`;
const COMMENTS_ON_THE_LINE = new RegExp(String.raw`^(?:[ \t]*(?:${COMMENT}))*`);
const COMMENT_OR_COMMA = new RegExp(`${COMMENT}|,`, "g");

/** The value of JSON that may hold comments and trailing commas. A text without a value counts as `{}`. */
export function parseJsonText(text: string): unknown {
  const root = treeOf(text);
  return root ? getNodeValue(root) : {};
}

/** Sets one value, making the objects above it. Every other character of the text stays. */
export function setJsonValue(text: string, keys: Keys, value: unknown): string {
  let node = treeOf(text);
  if (!node) return setJsonValue(`${text}${/[^\n\uFEFF]$/.test(text) ? "\n" : ""}{}\n`, keys, value);
  for (const [depth, key] of keys.entries()) {
    if (node.type !== "object") throw new Error(`"${keys[depth - 1] ?? "the top level"}" is not an object`);
    const child: Node | undefined = propertyOf(node, key)?.children?.[1];
    if (!child) {
      return insert(
        text,
        node,
        `${JSON.stringify(key)}: `,
        keys.slice(depth + 1).reduceRight((v, k) => ({ [k]: v }), value),
      );
    }
    node = child;
  }
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Removes one property with its comma. The comments around it stay. */
export function removeJsonValue(text: string, keys: Keys): string {
  const object = nodeAt(text, keys.slice(0, -1));
  const property = object && propertyOf(object, keys.at(-1) ?? "");
  return object && property ? remove(text, object, property) : text;
}

/** Puts an item first in the list at `keys`, making the list if there is none. */
export function addJsonItem(text: string, keys: Keys, item: unknown): string {
  const list = nodeAt(text, keys);
  if (!list) return setJsonValue(text, keys, [item]);
  if (list.type !== "array") throw new Error(`"${keys.at(-1)}" is not a list`);
  return insert(text, list, "", item);
}

export function removeJsonItem(text: string, keys: Keys, index: number): string {
  const list = nodeAt(text, keys);
  const item = list?.children?.[index];
  return list && item ? remove(text, list, item) : text;
}

/** The text of the value at `keys`, with the comments inside it. */
export function jsonTextAt(text: string, keys: readonly string[]): string | null {
  const node = nodeAt(text, keys);
  return node ? text.slice(node.offset, endOf(node)) : null;
}

function nodeAt(text: string, keys: readonly string[]): Node | undefined {
  return keys.reduce((node, key) => node && propertyOf(node, key)?.children?.[1], treeOf(text));
}

function remove(text: string, object: Node, property: Node): string {
  const siblings = object.children ?? [];
  const index = siblings.indexOf(property);
  const previous = siblings[index - 1];
  const after = text.slice(endOf(property), siblings[index + 1]?.offset ?? endOf(object) - 1);
  const start = previous ? endOf(previous) : object.offset + 1;
  const before = text.slice(start, property.offset);
  let [head, tail] = withoutComma(after) === after ? [withoutComma(before), after] : [before, withoutComma(after)];
  // Its line goes with it, unless the line break is what ends a comment before something else.
  if (/^[ \t]*\r?\n/.test(tail)) head = head.replace(/\r?\n[ \t]*$/, "");
  if (siblings.length === 1 && (head + tail).trim() === "") head = tail = "";
  return splice(text, start, endOf(property) + after.length, head + tail);
}

/** The property or item goes first, where it needs no comma added to a line that is not PABLO's. */
function insert(text: string, object: Node, label: string, value: unknown): string {
  const inside = text.slice(object.offset + 1, endOf(object) - 1);
  const comments = COMMENTS_ON_THE_LINE.exec(inside)?.[0] ?? "";
  const at = object.offset + 1 + comments.length;
  const [first] = object.children ?? [];
  const comma = first ? "," : "";
  if (inside !== "" && !/^[ \t]*\r?\n/.test(text.slice(at))) {
    return splice(text, at, at, `${label}${JSON.stringify(value)}${comma}`);
  }
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, object.offset);
  const indent = first ? indentAt(text, first.offset) : outer + step;
  const lines = `\n${label}${JSON.stringify(value, null, step)}${comma}`;
  const added = lines.replaceAll("\n", `\n${indent}`) + (inside === "" ? `\n${outer}` : "");
  return splice(text, at, at, text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  // A space in place of the BOM keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new Error(`${problem} on line ${text.slice(0, first.offset).split("\n").length}`);
}

/** Of several with one key, the last is the one that counts. */
function propertyOf(object: Node, key: string): Node | undefined {
  return object.type === "object"
    ? object.children?.findLast((child) => child.children?.[0]?.value === key)
    : undefined;
}

function withoutComma(gap: string): string {
  return gap.replace(COMMENT_OR_COMMA, (found) => found === "," ? "" : found);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, added: string): string {
  return text.slice(0, from) + added + text.slice(to);
}
