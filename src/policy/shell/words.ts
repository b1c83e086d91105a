import type { Word, WordPart } from "unbash";
import { denySyntax } from "../denial.ts";
import { PIPE_PATH } from "../paths.ts";
import {
  ANY,
  FILE,
  FOUND,
  isKnown,
  isList,
  lineOf,
  MARKERS,
  needsFilter,
  NUMBER,
  shown,
  WORD_BREAK,
} from "../unknown.ts";
import { checkArithmetic } from "./arithmetic.ts";
import { expandBraces } from "./braces.ts";
import { type Context, nested, type ShellState, spend } from "./context.ts";
import { escapeGlob, expandGlob } from "./glob.ts";
import { expandParameter, scalarOf } from "./parameters.ts";

/** An unquoted character of the source, or the result of quoting or of an expansion. */
type Piece = string | { text: string; quoted: boolean };

/** How many lines stand for a list of unknown length. Three shows what any greater number would. */
const LINE_COUNTS = [1, 0, 3];
const MAX_LISTS = 5;

/** Those that every shell reads alike in `$'…'`. The last three spell the escape that begins a colour code. */
const PLAIN_ESCAPES = /\\([ntr\\'"]|e|x1[bB]|033)/g;

/** A word's value where the shell neither splits nor globs it, as in an assignment. Its substitutions are judged. */
export function expandText(word: Word, state: ShellState, context: Context): string {
  return textOf(withHome(piecesOfWord(word, state, context), state));
}

export function expandParts(parts: readonly WordPart[], state: ShellState, context: Context): string {
  return textOf(parts.flatMap((part) => piecesOf(part, true, state, context)));
}

/**
 * Every argument list that the words can become, the likeliest first. There are several when a substitution prints
 * a list, since an empty or a longer one moves the arguments after it.
 */
export function expandWords(words: readonly Word[], state: ShellState, context: Context): string[][] {
  const expanded = words.flatMap((word) => expandBraces(piecesOfWord(word, state, context), context))
    .map((pieces) => withHome(pieces, state));
  const lists = [...textOf(expanded.flat())].filter(isList).length;
  // When there are too many combinations of values to judge one by one, each list is treated as unknown text.
  const mixes = lists > MAX_LISTS ? 1 : LINE_COUNTS.length ** lists;
  return Array.from({ length: mixes }, (_, mix) => {
    let position = 0;
    const fill = (list: string): string => {
      if (lists > MAX_LISTS) return ANY;
      const count = LINE_COUNTS[Math.floor(mix / LINE_COUNTS.length ** position++) % LINE_COUNTS.length];
      return Array(count).fill(lineOf(list)).join("\n");
    };
    return expanded.flatMap((pieces) => {
      spend(context, 1 + pieces.length / 50);
      return fieldsOf(pieces, fill, state, context).flatMap((pattern) => expandGlob(pattern, state, context));
    });
  });
}

/** Splits a word at the blanks of its unquoted expansions. Each field is a glob pattern. */
function fieldsOf(pieces: Piece[], fill: (list: string) => string, state: ShellState, context: Context): string[] {
  const fields: (string | null)[] = [null];
  const append = (text: string): number => fields.push((fields.pop() ?? "") + text);
  for (const piece of pieces) {
    if (typeof piece === "string") {
      append(piece);
      continue;
    }
    spend(context, piece.text.length / 50);
    const text = piece.text.replace(MARKERS, (marker) => isList(marker) ? fill(marker) : marker);
    const chunks = piece.quoted ? text.split(WORD_BREAK).map(escapeGlob) : splitUnquoted(text, state);
    for (const [index, chunk] of chunks.entries()) {
      if (index > 0) fields.push(null);
      if (chunk || piece.quoted) append(chunk);
    }
  }
  return fields.filter((field) => field !== null);
}

function splitUnquoted(text: string, { hasPlainNames }: ShellState): string[] {
  const withBlanks = text.replaceAll(ANY, `${ANY} ${ANY}`).replaceAll(FILE, `${FILE} ${FILE}`)
    .replaceAll(FOUND, `${FOUND} ${hasPlainNames ? FOUND : FILE}`).replaceAll(WORD_BREAK, " ");
  if (/\\.*[*?[]|[*?[].*\\/s.test(withBlanks.slice(0, 512))) denySyntax("an unquoted value with a backslash in a glob");
  return withBlanks.replaceAll("\\", "\\\\").split(/[ \t\n]+/);
}

function textOf(pieces: Piece[]): string {
  return pieces.map((piece) => typeof piece === "string" ? piece : piece.text).join("");
}

function withHome(pieces: Piece[], state: ShellState): Piece[] {
  if (pieces[0] !== "~") return pieces;
  if (pieces.length > 1 && pieces[1] !== "/") denySyntax(`the folder ${shown(textOf(pieces))}`);
  return [{ text: state.scope.home ?? ANY, quoted: true }, ...pieces.slice(1)];
}

function piecesOfWord(word: Word, state: ShellState, context: Context): Piece[] {
  // In zsh a subscript is arithmetic, `$~x` and `$=x` are expansions, and `=name` is a program's path.
  const source = word.parts?.map((part) => part.type === "SingleQuoted" ? "'" : part.text).join("") ?? word.text;
  if (/(?<!\\)\$\w+\[(?!\d*\])|^=\w/.test(source)) denySyntax(shown(word.text));
  return word.parts?.flatMap((part) => piecesOf(part, false, state, context)) ?? unquoted(word.text);
}

function piecesOf(part: WordPart, quoted: boolean, state: ShellState, context: Context): Piece[] {
  const result = (text: string): Piece[] => {
    spend(context, text.length / 50);
    return [{ text, quoted }];
  };
  switch (part.type) {
    case "Literal":
      return quoted ? [{ text: part.value, quoted }] : unquoted(part.text);
    case "Glob":
      return unquoted(part.text);
    case "BraceExpansion":
      if (!part.parts) return unquoted(part.text);
      return ["{", ...part.parts.flatMap((inner) => piecesOf(inner, false, state, nested(context))), "}"];
    case "AnsiCQuoted":
      if (context.posix || !isKnown(part.value) || part.text.replace(PLAIN_ESCAPES, "").includes("\\")) {
        denySyntax(shown(part.text));
      }
      return [{ text: part.value, quoted: true }];
    case "SingleQuoted":
      return [{ text: part.value, quoted: true }];
    case "DoubleQuoted":
      return [{ text: expandParts(part.parts, state, context), quoted: true }];
    case "SimpleExpansion":
      return result(scalarOf(state, part.text.slice(1)));
    case "ParameterExpansion":
      spend(context, 5);
      return result(expandParameter(part, state));
    case "ArithmeticExpansion":
      if (!part.expression || !part.text.startsWith("$((")) denySyntax(shown(part.text));
      checkArithmetic(part.expression, state, nested(context));
      return result(NUMBER);
    case "CommandExpansion": {
      if (!part.script || part.text.startsWith("${")) denySyntax(shown(part.text));
      const { output } = context.walk(part.script, state, nested(context, { stdin: context.stdin && ANY }));
      return result(needsFilter(output) ? ANY : withoutFinalNewlines(output));
    }
    case "ProcessSubstitution":
      if (!part.script || part.operator === ">") denySyntax(shown(part.text));
      context.walk(part.script, state, nested(context, { stdin: ANY }));
      return [{ text: PIPE_PATH, quoted: true }];
    default:
      return denySyntax(shown(part.text));
  }
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

/** Refuses whatever the parser left in plain text although a shell might give it a meaning. */
function unquoted(source: string): Piece[] {
  const tokens = source.match(/\\[^]|\$[\w{([~=^+@*#?!$-]|[^]/gu) ?? [];
  return tokens.flatMap((token): Piece[] => {
    if (token === "\\\n") return [];
    if (token.startsWith("\\")) return [{ text: token.slice(1) || token, quoted: true }];
    return /^\$.|[`'"()<>|&; \t\n]/.test(token) ? denySyntax(shown(source)) : [token];
  });
}
