import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  type YAMLError,
} from "yaml";
import { normaliseText } from "../platform/files.ts";
import { ConfigError } from "./problem.ts";

/** YAML with every scalar kept as the text that was typed, so that `007` and `1.10` are never read as numbers. */
export type YamlValue = string | null | YamlValue[] | YamlMap;

/** By {@link foldKey}. */
export type YamlMap = Map<string, { typed: string; line: number; value: YamlValue }>;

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
  const document = parseDocument(text, { ...PARSE_OPTIONS, lineCounter });
  const builder = new TreeBuilder(file, text, lineCounter);
  const error = document.errors.find(({ code }) => code === "TAB_AS_INDENT") ?? document.errors[0];
  if (error) throw builder.refusal(error.pos[0], causeOf(error, text));
  const tree = builder.build(document.contents, 0) ?? new Map();
  if (tree instanceof Map) return tree;
  throw builder.refusal(offsetOf(document.contents), 'expected "key: value" lines, with a space after each colon');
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

class TreeBuilder {
  /** An alias shares its anchor's value but counts in full, so a file that would explode is refused unexpanded. */
  readonly #anchors = new Map<string, { value: YamlValue; size: number }>();
  #size = 0;

  constructor(private readonly file: string, private readonly text: string, private readonly lines: LineCounter) {}

  refusal(offset: number, message: string, key: string | null = null): ConfigError {
    return new ConfigError({ file: this.file, line: this.lines.linePos(offset).line, key, message });
  }

  build(node: unknown, depth: number): YamlValue {
    if (!isNode(node)) return null;
    if (depth > MAX_DEPTH) throw this.refusal(offsetOf(node), "nested too deeply");
    if (node.tag && !node.tag.startsWith("tag:yaml.org,")) {
      throw this.refusal(offsetOf(node), 'a value that starts with "!" needs quotes');
    }
    const sizeBefore = this.#size++;
    const value = this.#convert(node, depth + 1);
    if (this.#size > MAX_VALUES) {
      throw this.refusal(offsetOf(node), `holds more than ${MAX_VALUES} values, counting what its aliases repeat`);
    }
    if (node.anchor) this.#anchors.set(node.anchor, { value, size: this.#size - sizeBefore });
    return value;
  }

  #convert(node: Node, depth: number): YamlValue {
    if (isScalar(node)) return this.#scalar(node);
    if (isSeq(node)) return node.items.map((item) => this.build(item, depth));
    if (isMap(node)) return this.#map(node.items, depth);
    const anchor = isAlias(node) ? this.#anchors.get(node.source) : undefined;
    if (!anchor) throw this.refusal(offsetOf(node), 'a value that starts with "*" needs quotes, or an earlier anchor');
    this.#size += anchor.size;
    return anchor.value;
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

  #map(pairs: { key: unknown; value: unknown }[], depth: number): YamlMap {
    const own: YamlMap = new Map();
    const merged: YamlMap[] = [];
    for (const pair of pairs) {
      const offset = offsetOf(pair.key);
      const typed = this.#key(pair.key);
      const value = this.build(pair.value, depth);
      const earlier = own.get(foldKey(typed));
      if (earlier) throw this.refusal(offset, `already set on line ${earlier.line}`, typed);
      const sources = [value].flat();
      if (typed === "<<" && sources.every((source) => source instanceof Map)) merged.unshift(...sources.reverse());
      else own.set(foldKey(typed), { typed, line: this.lines.linePos(offset).line, value });
    }
    return new Map([...merged, own].flatMap((map) => [...map]));
  }

  #key(node: unknown): string {
    if (!isScalar(node)) throw this.refusal(offsetOf(node), 'a value that starts with "{" or "[" needs quotes');
    const text = String(node.source ?? "");
    // YAML takes these for part of the key, which would silently move the key out of its section.
    if (node.type === "PLAIN" && /^\s/.test(text)) {
      throw this.refusal(offsetOf(node), "a non-breaking space indents this line; YAML needs ordinary spaces");
    }
    this.build(node, 0);
    return text.trim();
  }
}
