import { deny, denySyntax } from "../denial.ts";
import type { Place } from "../paths.ts";
import { type ParsedOptions, parseOptions, valuesOf } from "../programs/options.ts";
import { ANY, FILE, FOUND, isKnown, isList, lineOf, shown } from "../unknown.ts";
import { checkExported } from "./variables.ts";

/** Gives the commands that a wrapper may run. */
type Wrapper = (args: string[], stdin: string, place: Place) => string[][];

/** Programs that only run another command, and so are judged by it. */
export const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map<string, Wrapper>([
  ["command", (args) => [/^-[vV]$/.test(args[0] ?? "") ? ["type", ...args.slice(1)] : after("command", "p", args)]],
  ["env", (args) => [unwrapEnv(args)]],
  ["exec", (args) => [after("exec", "", args)]],
  ["gtimeout", unwrapTimeout],
  ["nice", (args) => [after("nice", "n|adjustment= #", args)]],
  ["rtk", (args) => [unwrapRtk(args)]],
  ["stdbuf", (args) => [after("stdbuf", "i|input= o|output= e|error=", args)]],
  ["time", (args) => [after("time", "p|portability v|verbose l", args)]],
  ["timeout", unwrapTimeout],
  ["xargs", unwrapXargs],
]);

const XARGS_OPTIONS = "0|null r|no-run-if-empty t|verbose x|exit d|delimiter= I= i|replace? L|max-lines= " +
  "n|max-args= P|max-procs= s|max-chars=";

function parse(name: string, options: string, args: string[]): ParsedOptions {
  return parseOptions(name, { options, optionsFirst: true }, args);
}

function after(name: string, options: string, args: string[]): string[] {
  return parse(name, options, args).operands;
}

function unwrapTimeout(args: string[]): string[][] {
  return [after("timeout", "preserve-status foreground v|verbose k|kill-after= s|signal=", args).slice(1)];
}

function unwrapEnv(args: string[]): string[] {
  const parsed = parse("env", "u|unset=", args);
  for (const name of valuesOf(parsed, "u")) {
    if (!/PAGER$|COLOR|_TOKEN$|^GH_FORCE_TTY$|^DBUS_/.test(name)) denySyntax(`unsetting ${shown(name)}`);
  }
  const start = parsed.operands.findIndex((word) => !word.includes("="));
  if (start < 0) deny("The environment is not readable", "Do without it");
  for (const word of parsed.operands.slice(0, start)) {
    checkExported(word.slice(0, word.indexOf("=")), word.slice(word.indexOf("=") + 1));
  }
  return parsed.operands.slice(start);
}

/** rtk shortens a program's output. Most of its subcommands bear the program's name. */
function unwrapRtk(args: string[]): string[] {
  const [name = "", ...rest] = after("rtk", "v|verbose u|ultra-compact", args);
  if (name === "read") return ["cat", ...rest];
  return ["proxy", "test", "err", "summary"].includes(name) ? unwrapRunner(name, rest) : [name, ...rest];
}

/** All but `proxy` join their words and hand them to a shell. */
function unwrapRunner(name: string, words: string[]): string[] {
  return name === "proxy" && !words[0]?.includes(" ") ? words : ["sh", "-c", words.join(" ")];
}

function unwrapXargs(args: string[], stdin: string, { hasPlainNames }: Place): string[][] {
  const parsed = parse("xargs", XARGS_OPTIONS, args);
  const command = parsed.operands.length > 0 ? parsed.operands : ["echo"];
  const placeholders = [...valuesOf(parsed, "I"), ...valuesOf(parsed, "i").map((value) => value || "{}")];
  const delimiters = [...valuesOf(parsed, "d"), ...valuesOf(parsed, "0").map(() => "\0")];
  const splitsAtBlanks = placeholders.length + delimiters.length === 0;
  const isWhole = delimiters.every((delimiter) => ["\0", "\n", "\\n"].includes(delimiter));
  const input = isWhole && (isList(stdin) || delimiters.length === 0) ? stdin : ANY;
  const items = itemsOf(input, splitsAtBlanks, hasPlainNames);
  const appended = [command, [...command, ...items], ...items.map((item) => [...command, item])];
  const [placeholder, ...others] = placeholders;
  if (placeholder === undefined) return appended;
  if (others.length > 0 || !placeholder || !isKnown(placeholder)) denySyntax("this placeholder of xargs");
  const replaced = items.map((item) => command.map((word) => word.split(placeholder).join(item)));
  // A later -n or -L cancels -I, and the items are then appended after all.
  const isCancelled = parsed.options.slice(parsed.options.findIndex(({ name }) => /^[Ii]$/.test(name)))
    .some(({ name }) => name === "n" || name === "L");
  return isCancelled ? [...replaced, [...command, ...itemsOf(input, true, hasPlainNames)]] : replaced;
}

function itemsOf(stdin: string, splitsAtBlanks: boolean, hasPlainNames = false): string[] {
  if (isKnown(stdin) && stdin.length < 2000 && /^[\w\s./:@+-]+$/.test(stdin) && !/(^|\s)-/.test(stdin)) {
    const items = stdin.split(splitsAtBlanks ? /[ \t\n]/ : "\n").map((item) => item.trimStart()).filter(Boolean);
    if (items.length > 0) return items;
  }
  const line = lineOf(stdin);
  return splitsAtBlanks && line === FOUND && !hasPlainNames ? [line, FILE, FILE] : [line, line, line];
}
