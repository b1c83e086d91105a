import { parseDocument } from "yaml";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { normaliseText } from "../../platform/files.ts";
import type { Fields } from "../../runtimes/shared/tool_input.ts";

export interface NativeText {
  fields: Fields;
  body: string;
}

const FENCE = /^---[ \t]*$/;
const KEY = /^(?:[\w.$-]+|"[^"]*"|'[^']*')[ \t]*:/;
/** Descriptions often quote a dialogue, unindented: `Context: …`, `user: …`. */
const DIALOGUE = /^(?:[A-Z]|(?:user|assistant|commentary):)/;
/** A line that sets limits must never end up as prose, which would leave the agent with none. */
const LIMIT = /^\s*(?:tools|disallowed-?tools|allowed-tools|permissions?)\s*:/im;
/** How far to look for limits in a file that was pasted from a chat, with a code fence or a title on top. */
const WRAPPED_HEADER_LINES = 20;
const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}", '"': '"', "'": "'" };

/** Splits a file as leniently as the programs do, which load much that is not YAML. Errors start with `path:line`. */
export function parseNativeText(path: string, text: string): NativeText {
  const lines = normaliseText(text).split("\n");
  const start = lines.findIndex((line) => line.trim() !== "");
  const [opening = -1, closing = -1] = lines.flatMap((line, index) => FENCE.test(line) ? [index] : []);
  if (opening < 0 || opening !== start) {
    const isWrapped = lines[start]?.startsWith("```") || (opening > start && opening <= start + 2);
    if (isWrapped && LIMIT.test(lines.slice(start, start + WRAPPED_HEADER_LINES).join("\n"))) {
      throw new PabloError(`${path}:${start + 1}: text comes before the frontmatter`);
    }
    return { fields: {}, body: proseOf(lines) };
  }
  if (closing < 0) throw new PabloError(`${path}:${opening + 1}: the frontmatter has no closing "---" line`);
  const header = lines.slice(opening + 1, closing);
  const whole = parseFields(header);
  const fields = typeof whole === "string" ? parseKeyByKey(path, header, opening + 2) : whole;
  return { fields, body: proseOf(lines.slice(closing + 1)) };
}

function proseOf(lines: readonly string[]): string {
  return lines.slice(lines.findIndex((line) => line.trim() !== "")).join("\n").trimEnd();
}

/** The keys, or why there are none. Of a repeated key the last counts. */
function parseFields(lines: readonly string[]): Fields | string {
  const options = { uniqueKeys: false, merge: true, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(lines.join("\n"), options);
  if (document.errors[0]) return document.errors[0].message;
  try {
    const value: unknown = document.toJS() ?? {};
    return typeof value === "object" && !Array.isArray(value) ? value as Fields : "expected keys and values";
  } catch (error) {
    return messageOf(error);
  }
}

function parseKeyByKey(path: string, header: readonly string[], firstLine: number): Fields {
  const entries: { line: number; lines: string[] }[] = [];
  for (const [index, text] of header.entries()) {
    const last = entries.at(-1);
    const isDialogue = isDescription(last?.lines[0] ?? "") && DIALOGUE.test(text);
    if (last && (isDialogue || !KEY.test(text))) last.lines.push(text);
    else entries.push({ line: firstLine + index, lines: [text] });
  }
  return Object.fromEntries(entries.flatMap(({ line, lines }) => {
    const parsed = parseFields(lines.map((text) => text.replace(/^[ \t]+/, (gap) => gap.replaceAll("\t", "  "))));
    const isOneKey = typeof parsed !== "string" && Object.keys(parsed).length <= 1;
    const fields = isOneKey ? parsed : asPlainText(lines);
    if (fields) return Object.entries(fields);
    throw new PabloError(`${path}:${line}: invalid YAML: ${typeof parsed === "string" ? parsed : "expected one key"}`);
  }));
}

function isDescription(line: string): boolean {
  return /^description[ \t]*:/.test(line);
}

/** A value that lacks only its quotes, such as `Use when: tests fail` or `[file] [line]`. */
function asPlainText([first = "", ...rest]: readonly string[]): Fields | null {
  const key = /^([\w-]+)[ \t]*:/.exec(first);
  if (!key?.[1]) return null;
  const more = isDescription(first) ? rest : rest.filter((line) => !/^\s*(#|$)/.test(line));
  if (more.length > 0 && (!isDescription(first) || more.some((line) => LIMIT.test(line)))) return null;
  const value = [first.slice(key[0].length), ...more].map((line) => line.trim()).join("\n").trim();
  const closer = CLOSERS[value.charAt(0)];
  return closer && !value.includes(closer, 1) ? null : { [key[1]]: value };
}
