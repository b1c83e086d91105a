import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  parseDocument,
  type Scalar,
  type YAMLError,
  YAMLSeq,
} from "yaml";
import { messageOf } from "../platform/errors.ts";
import { normaliseText } from "../platform/files.ts";
import { ConfigError } from "./problem.ts";

/** YAML with every scalar kept as the text that was typed, so that `007` and `1.10` are never read as numbers. */
export type YamlValue = string | null | YamlValue[] | YamlMap;

/** By {@link foldKey}. */
export type YamlMap = Map<string, [line: number, value: YamlValue]>;

/** The library's own check for repeated keys is quadratic, and blind to letter case. */
export const PARSE_OPTIONS = { schema: "failsafe", uniqueKeys: false, prettyErrors: false } as const;

const MAX_VALUES = 20_000;
const MAX_TOKENS = 50_000;
const MAX_DEPTH = 20;
const NO_BREAK_SPACE = /[\u00a0\u2007\u202f]/;
const NO_BREAK_CAUSE = "holds a non-breaking space, as text copied from a web page does; retype the spaces";
const NULL_WORD = /^(~|null|)$/i;
const IN_TYPOGRAPHIC_QUOTES = /^[“”„‘’«].*[“”‘’»]$/s;

const PLAINER_CAUSES: Record<string, string> = {
  TAB_AS_INDENT: "a tab indents this line; YAML needs spaces",
  MULTIPLE_DOCS: 'a second YAML document starts here; remove the "---"',
  BLOCK_AS_IMPLICIT_KEY: 'a line is indented too far, or a value that holds ": " needs quotes',
  RESOURCE_EXHAUSTION: "nested too deeply",
};

/** The form in which keys are compared: letter case, stray spaces and `-` for `_` make no difference. */
export function foldKey(key: string): string {
  const parts = key.replace(/\p{Cf}/gu, "").toLowerCase().split(".");
  return parts.map((part) => part.trim().replace(/[\s-]+/g, "_")).join(".");
}

/** Whether text that YAML would let stand bare must be quoted to be read as itself. */
export function needsQuotes(text: string): boolean {
  return NULL_WORD.test(text) || IN_TYPOGRAPHIC_QUOTES.test(text) || NO_BREAK_SPACE.test(text);
}

/** Parses a file's text, with aliases and merge keys resolved. Throws a {@link ConfigError} that names the line. */
export function parseYamlTree(file: string, saved: string): YamlMap {
  const text = normaliseText(saved);
  refuseHugeStructure(file, text);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { ...PARSE_OPTIONS, merge: true, resolveKnownTags: false, lineCounter });
  const checker = new NodeChecker(file, text, lineCounter);
  const error = document.errors.find(({ code }) => code === "TAB_AS_INDENT") ?? document.errors[0];
  if (error) throw checker.refusal(error.pos[0], causeOf(error, text));
  checker.prepare(document.contents, 0);
  const tree = resolve(file, document) ?? new Map();
  if (tree instanceof Map) return tree;
  throw checker.refusal(offsetOf(document.contents), 'expected "key: value" lines, with a space after each colon');
}

function resolve(file: string, document: Document): YamlValue {
  try {
    // The library counts aliases but not the size of what they repeat, so `MAX_VALUES` is the limit instead.
    return document.toJS({ mapAsMap: true, maxAliasCount: -1 });
  } catch (error) {
    throw new ConfigError({ file, line: null, key: "<<", message: `invalid YAML: ${messageOf(error)}` });
  }
}

/** Splitting into tokens is cheap, while parsing a megabyte of brackets takes seconds. */
function refuseHugeStructure(file: string, text: string): void {
  if (text.length <= MAX_TOKENS) return;
  let line = 1;
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    line += token.split("\n").length - 1;
    if (++count > MAX_TOKENS) {
      throw new ConfigError({ file, line, key: null, message: "too long or nested too deeply" });
    }
  }
}

function causeOf({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
  if (NO_BREAK_SPACE.test(line)) return NO_BREAK_CAUSE;
  if (line.startsWith("```")) return "a Markdown code fence is not YAML; remove it";
  return PLAINER_CAUSES[code] ?? `invalid YAML: ${message}`;
}

function offsetOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

/** Refuses slips and oversized files with their line, and rewrites the nodes so that they convert to a `YamlValue`. */
class NodeChecker {
  /** How many values each anchor holds: that many are added by every alias of it. */
  readonly #anchorSizes = new Map<string, number>();
  #size = 0;

  constructor(private readonly file: string, private readonly text: string, private readonly lines: LineCounter) {}

  refusal(offset: number, message: string, key: string | null = null): ConfigError {
    return new ConfigError({ file: this.file, line: this.lines.linePos(offset).line, key, message });
  }

  prepare(node: unknown, depth: number): void {
    if (!isNode(node)) return;
    if (depth > MAX_DEPTH) throw this.refusal(offsetOf(node), "nested too deeply");
    if (node.tag && !node.tag.startsWith("tag:yaml.org,")) {
      throw this.refusal(offsetOf(node), 'a value that starts with "!" needs quotes');
    }
    // An alias inside its own anchor would repeat for ever.
    if (node.anchor) this.#anchorSizes.delete(node.anchor);
    const sizeBefore = this.#size++;
    if (isScalar(node)) node.value = this.#scalar(node);
    if (isSeq(node)) node.items.forEach((item) => this.prepare(item, depth + 1));
    if (isMap(node)) this.#pairs(node.items, depth + 1);
    if (isAlias(node)) {
      const size = this.#anchorSizes.get(node.source);
      if (!size) throw this.refusal(offsetOf(node), 'a value that starts with "*" needs quotes, or an earlier anchor');
      this.#size += size;
    }
    if (this.#size > MAX_VALUES) {
      throw this.refusal(offsetOf(node), `holds more than ${MAX_VALUES} values, counting what its aliases repeat`);
    }
    if (node.anchor) this.#anchorSizes.set(node.anchor, this.#size - sizeBefore);
  }

  #scalar(node: Scalar): string | null {
    const text = String(node.source ?? "").trim();
    if (node.type !== "PLAIN") return text;
    if (NO_BREAK_SPACE.test(text)) throw this.refusal(offsetOf(node), NO_BREAK_CAUSE);
    if (IN_TYPOGRAPHIC_QUOTES.test(text)) {
      throw this.refusal(offsetOf(node), `${text} is in typographic quotes; use " or none`);
    }
    if (text === "" && /^ *#\w/.test(this.text.slice(offsetOf(node), node.range?.[2]))) {
      throw this.refusal(offsetOf(node), 'a value that starts with "#" needs quotes; a comment needs a space after it');
    }
    return NULL_WORD.test(text) ? null : text;
  }

  #pairs(pairs: Pair[], depth: number): void {
    const keyLines = new Map<string, number>();
    for (const pair of pairs) {
      const { key } = pair;
      const offset = offsetOf(key);
      if (!isScalar(key)) throw this.refusal(offset, 'a value that starts with "{" or "[" needs quotes');
      const typed = String(key.source ?? "");
      // YAML takes these for part of the key, which would silently move the key out of its section.
      if (key.type === "PLAIN" && /^\s/.test(typed)) {
        throw this.refusal(offset, "a non-breaking space indents this line; YAML needs ordinary spaces");
      }
      this.prepare(key, 0);
      this.prepare(pair.value, depth);
      if (typed === "<<" && key.type === "PLAIN") continue;
      const name = foldKey(typed);
      const earlier = keyLines.get(name);
      if (earlier) throw this.refusal(offset, `already set on line ${earlier}`, typed.trim());
      const { line } = this.lines.linePos(offset);
      keyLines.set(name, line);
      key.value = name;
      pair.value = Object.assign(new YAMLSeq(), { items: [line, pair.value] });
    }
  }
}
