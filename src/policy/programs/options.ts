import { Denial, deny, denyForm, FileNameDenial } from "../denial.ts";
import { ANY, isKnown, mayBeOption, NUMBER, shown } from "../unknown.ts";

export interface OptionList {
  /**
   * Options parted by spaces, each as its spellings without dashes (`n|lines`) and a mark: none for a switch, `=`
   * takes a value, `?` takes one only when attached, `<` reads the file it is given, `>` writes it, `!` is refused.
   * `#` stands for a count such as `-20`. Null leaves all the arguments to the entry's `check`.
   */
  options: string | null;
  /** Whether options that are not listed pass. Only for programs whose every harmful option is listed. */
  open?: boolean;
  /** No option of the program, listed or not, writes or runs anything. Implied by an open list that names none. */
  inert?: boolean;
  /** The first operand ends the options. */
  optionsFirst?: boolean;
  /** What to run instead of a refused form. */
  instead?: string;
}

export interface Option {
  /** The first of its listed spellings. */
  name: string;
  mark: string;
  value: string;
  /** As it was typed, without its value. */
  word: string;
  /** How many operands came before it. */
  position: number;
}

export interface ParsedOptions {
  options: Option[];
  operands: string[];
  /** How many operands came before `--`, if there is one. */
  separator?: number;
}

type Listed = Pick<Option, "name" | "mark">;

export function valuesOf({ options }: ParsedOptions, ...names: string[]): string[] {
  return options.filter((option) => names.includes(option.name)).map((option) => option.value);
}

export function has(parsed: ParsedOptions, ...names: string[]): boolean {
  return valuesOf(parsed, ...names).length > 0;
}

/** Reads arguments as getopt does, and refuses the options that the list does not let through. */
export function parseOptions(program: string, list: OptionList, args: readonly string[]): ParsedOptions {
  if (list.options === null) return { options: [], operands: [...args] };
  const spellings = spellingsOf(list.options);
  const parsed: ParsedOptions = { options: [], operands: [] };
  // An option that is not listed may take the next word as its value, so that word cannot be relied on.
  let isInDoubt = false;
  // git takes some options out before it reads the rest. If a value was one, later words pair up differently.
  let mayShift = false;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--" && !isInDoubt && !mayShift) {
      return { ...parsed, separator: parsed.operands.length, operands: [...parsed.operands, ...args.slice(index + 1)] };
    }
    if (mayBeOption(word)) checkUnknownWord(program, list, word);
    if (!word.startsWith("-") || word === "-" || word === "--") {
      if (list.optionsFirst) return { ...parsed, operands: args.slice(index) };
      parsed.operands.push(word);
      isInDoubt = false;
      continue;
    }
    let isUnlisted = false;
    for (const [spelling, attached] of spellingsIn(word, spellings)) {
      if (!isKnown(spelling)) deny(`The option ${shown(word)} is not known until the command runs`, "Spell it out");
      const listed = spellings.get(spelling) ?? (list.open ? abbreviated(spelling, spellings) : undefined);
      if (listed?.mark === "!" || (!listed && !list.open && spelling !== "--help" && spelling !== "--version")) {
        const why = listed ? "does more than this agent may do" : "is not among the options known to be safe";
        denyForm(spelling, `${shown(`${program} ${spelling}`)} ${why}`, list.instead ?? "Run it without that option");
      }
      const takesValue = listed !== undefined && /[=<>]/.test(listed.mark);
      const isNext = takesValue && attached === undefined;
      const value = (isNext ? args[index + 1] : attached) ?? "";
      const { name, mark } = listed ?? { name: spelling.replace(/^--?/, ""), mark: "" };
      parsed.options.push({ name, mark, value, word: spelling, position: parsed.operands.length });
      if (isNext && !isInDoubt && !isUnlisted && !mayShift) index++;
      mayShift ||= isNext && hasUnlistedAndWrites(list) && (value.startsWith("-") || mayBeOption(value));
      isUnlisted ||= !listed && attached === undefined;
    }
    isInDoubt = isUnlisted;
  }
  return parsed;
}

function hasUnlistedAndWrites({ options, open = false }: OptionList): boolean {
  return open && (options ?? "").includes(">");
}

/** A file's name passes where no option could do harm; any other unknown text only where none reads a file either. */
function checkUnknownWord(program: string, { options, open, inert }: OptionList, word: string): void {
  const isHarmless = inert || (open && !/[!>]/.test(options ?? ""));
  if (isHarmless && !(word.startsWith(ANY) && options?.includes("<"))) return;
  throw new (word.startsWith(ANY) ? Denial : FileNameDenial)(
    `An argument of ${shown(program)} is not known until the command runs, and could be an option`,
    "Put `--` before it, or print the value first and then write it literally",
  );
}

/** The options in one word, each with the value attached to it. */
function spellingsIn(word: string, spellings: Map<string, Listed>): [string, string | undefined][] {
  if (word.startsWith("--")) {
    const equals = word.indexOf("=");
    return [equals < 0 ? [word, undefined] : [word.slice(0, equals), word.slice(equals + 1)]];
  }
  if (spellings.has("-#") && /^-\d+$/.test(word.replaceAll(NUMBER, "1"))) return [["-#", word.slice(1)]];
  const found: [string, string | undefined][] = [];
  for (let index = 1; index < word.length; index++) {
    const spelling = `-${word[index]}`;
    if (spellings.get(spelling)?.mark) return [...found, [spelling, word.slice(index + 1) || undefined]];
    found.push([spelling, undefined]);
  }
  return found;
}

/** Many programs accept any unambiguous start of a long option, so a start of a harmful one counts as that one. */
function abbreviated(spelling: string, spellings: Map<string, Listed>): Listed | undefined {
  if (!spelling.startsWith("--")) return undefined;
  const harmful = [...spellings].find(([long, { mark }]) => /[!<>]/.test(mark) && long.startsWith(spelling));
  return harmful && { ...harmful[1], mark: "!" };
}

function spellingsOf(options: string): Map<string, Listed> {
  return new Map(
    options.split(/\s+/).filter(Boolean).flatMap((entry) => {
      const mark = entry.match(/[=?<>!]$/)?.[0] ?? "";
      const names = entry.slice(0, entry.length - mark.length).split("|");
      return names.map((name) => [`${name.length > 1 ? "--" : "-"}${name}`, { name: names[0] ?? "", mark }] as const);
    }),
  );
}
