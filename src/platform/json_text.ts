import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

// jsonc-parser finds the places, but the text is spliced here: its own `modify` reformats the neighbouring lines, and
// drops the comments beside a property that it removes.

export type JsonPath = readonly [string, ...string[]];

const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?\*/`;
const COMMENTS_ON_THE_LINE = new RegExp(String.raw`^(?:[ \t]*(?:${COMMENT}))*`);
const REST_OF_THE_LINE = new RegExp(String.raw`^(?:[ \t]|,|${COMMENT})*(?=\r?\n)`);
const COMMENT_OR_COMMA = new RegExp(`${COMMENT}|,`, "g");

/** The value of JSON that may hold comments and trailing commas. A text without a value counts as `{}`. */
export function parseJsonText(text: string): unknown {
  const root = treeOf(text);
  return root ? getNodeValue(root) : {};
}

/** Sets one value, making the objects above it. Every other character of the text stays. */
export function setJsonValue(text: string, keys: JsonPath, value: unknown): string {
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
export function removeJsonValue(text: string, keys: JsonPath): string {
  const object = nodeAt(text, keys.slice(0, -1));
  const property = object && propertyOf(object, keys.at(-1) ?? "");
  return object && property ? remove(text, object, property) : text;
}

/** Adds to the end of the list at `keys`, making it if there is none. Codex knows a reviewed hook by its position. */
export function appendJsonItems(text: string, keys: JsonPath, items: readonly unknown[]): string {
  if (items.length === 0) return text;
  const list = nodeAt(text, keys);
  if (!list) return setJsonValue(text, keys, items);
  if (list.type !== "array") throw new Error(`"${keys.at(-1)}" is not a list`);
  const last = list.children?.at(-1);
  if (!last) return appendJsonItems(insert(text, list, "", items[0]), keys, items.slice(1));
  const gap = text.slice(endOf(last), endOf(list) - 1);
  const restOfLine = REST_OF_THE_LINE.exec(gap)?.[0];
  if (restOfLine === undefined) {
    return splice(text, endOf(last), endOf(last), items.map((item) => `,${JSON.stringify(item)}`).join(""));
  }
  const lines = items.map((item) => `\n${JSON.stringify(item, null, indentStep(text))}`).join(",");
  const added = indented(lines, indentAt(text, last.offset), text);
  const at = endOf(last) + restOfLine.length;
  if (withoutComma(restOfLine) !== restOfLine) return splice(text, at, at, `${added},`);
  return splice(text, endOf(last), at, `,${restOfLine}${added}`);
}

export function removeJsonItems(text: string, keys: JsonPath, isUnwanted: (item: unknown) => boolean): string {
  const list = nodeAt(text, keys);
  const items = list?.type === "array" ? list.children ?? [] : [];
  const unwanted = items.map((item) => isUnwanted(getNodeValue(item)));
  const end = unwanted.lastIndexOf(true);
  // Neighbours go together, since each removal parses the text again.
  const [first, last] = [items[unwanted.lastIndexOf(false, end) + 1], items[end]];
  return list && first && last ? removeJsonItems(remove(text, list, first, last), keys, isUnwanted) : text;
}

/** The text of the value at `keys`, with the comments inside it. */
export function jsonTextAt(text: string, keys: readonly string[]): string | null {
  const node = nodeAt(text, keys);
  return node ? text.slice(node.offset, endOf(node)) : null;
}

function nodeAt(text: string, keys: readonly string[]): Node | undefined {
  return keys.reduce((node, key) => node && propertyOf(node, key)?.children?.[1], treeOf(text));
}

/** Removes the children from `first` to `last`. */
function remove(text: string, object: Node, first: Node, last = first): string {
  const siblings = object.children ?? [];
  const previous = siblings[siblings.indexOf(first) - 1];
  const next = siblings[siblings.indexOf(last) + 1];
  const after = text.slice(endOf(last), next?.offset ?? endOf(object) - 1);
  const start = previous ? endOf(previous) : object.offset + 1;
  const before = text.slice(start, first.offset);
  let [head, tail] = withoutComma(after) === after ? [withoutComma(before), after] : [before, withoutComma(after)];
  // The line is removed too, unless its break ends a `//` comment that would then swallow what follows.
  if (/^[ \t]*\r?\n/.test(tail)) head = head.replace(/\r?\n[ \t]*$/, "");
  if (!previous && !next && (head + tail).trim() === "") head = tail = "";
  return splice(text, start, endOf(last) + after.length, head + tail);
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
  const step = indentStep(text);
  const outer = indentAt(text, object.offset);
  const indent = first ? indentAt(text, first.offset) : outer + step;
  const lines = `\n${label}${JSON.stringify(value, null, step)}${comma}`;
  return splice(text, at, at, indented(lines, indent, text) + (inside === "" ? indented("\n", outer, text) : ""));
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

/** With the line endings of `text`. */
function indented(lines: string, indent: string, text: string): string {
  return lines.replaceAll("\n", (text.includes("\r\n") ? "\r\n" : "\n") + indent);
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
