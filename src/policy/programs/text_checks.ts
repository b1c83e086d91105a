import { deny, denyForm, denySyntax } from "../denial.ts";
import { checkRead, checkWrite } from "../paths.ts";
import { isKnown, isNumeric, mayBeOption, mayHoldAnyCharacter, shown } from "../unknown.ts";
import { has, parseOptions } from "./options.ts";
import type { ProgramCall } from "./program.ts";

const XXD_OPTIONS = { options: "a b C e E i p r u d c= g= l= o= s=", optionsFirst: true };

/** The files of a search: its operands, but for the first when no option gives the pattern. */
export function searchedFiles(call: ProgramCall): string[] {
  return call.operands.slice(has(call, "e", "f", "files", "type-list") ? 0 : 1);
}

export function checkSearch(call: ProgramCall): void {
  for (const file of searchedFiles(call)) checkRead(call.place, file);
}

/** `uniq` and `xxd` write to their second operand. */
export function checkInputAndOutput(call: ProgramCall): void {
  // xxd does not bundle its options, so only single letters, with or without a number, read the same to both.
  const odd = call.name === "xxd" && call.args.find((word) => /^-(?![a-zA-Z]?\d*$)/.test(word));
  if (odd) denyForm(odd, `${shown(`xxd ${odd}`)} is not among the options known to be safe`, "Use `od -c`");
  const [input, ...outputs] = call.name === "xxd"
    ? parseOptions("xxd", XXD_OPTIONS, call.args).operands
    : call.operands;
  if (input) checkRead(call.place, input);
  for (const output of outputs) if (output !== "-") checkWrite(call.place, output);
}

/** tree takes an option's value from the next word and goes on with the letters, so `-Lo 1 file` writes the file. */
export function checkTree({ args }: ProgramCall): void {
  const bundle = args.find((word) => /^-[^-LPI]*[LPI]\D/.test(word) || /^-[^-LPI]*[LPI]\d+\D/.test(word));
  if (bundle) deny(`${shown(`tree ${bundle}`)} is ambiguous`, "Give each option as a word of its own");
}

export function checkStrings({ args, place }: ProgramCall): void {
  for (const word of args) if (word.startsWith("@")) checkRead(place, word.slice(1));
}

export function checkDate({ operands }: ProgramCall): void {
  const time = operands.find((operand) => !operand.startsWith("+"));
  if (time) denyForm(time, `${shown(`date ${time}`)} sets the clock`, "Give a format, as in `date +%F`");
}

/** `printf` is part of the shell: -v and %n assign a variable, and zsh evaluates a number as arithmetic. */
export function checkPrintf({ args }: ProgramCall): void {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  if (/^-[^-]/.test(format) && args[0] !== "--") denySyntax("`printf` with an option");
  if (mayBeOption(format) || mayHoldAnyCharacter(format)) {
    deny("The format of `printf` is not known until the command runs", `Pass the value apart: printf '%s\\n' "$value"`);
  }
  const conversions = format.replaceAll("%%", "").match(/%[-+ #\d.]{0,20}[^]?/g) ?? [];
  if (conversions.some((conversion) => !/[sbqcdiuoxXfeEgG]$/.test(conversion))) denySyntax("this format of `printf`");
  values.forEach((value, index) => {
    const isText = /[sbqc]$/.test(conversions[index % conversions.length] ?? "s");
    if (!isText && !isNumeric(value.replace(".", ""))) deny("`printf` is given text for a number", "Print it with %s");
  });
}

/** `test -v name[…]` evaluates the subscript, which can run a command. */
export function checkTest({ args }: ProgramCall): void {
  args.forEach((word, index) => {
    const next = args[index + 1] ?? "";
    const maySubscript = !isKnown(next) || next.includes("[");
    if (/^-[vRt]$/.test(word) || (mayBeOption(word) && maySubscript)) {
      deny("`test` could be made to evaluate a variable's name", "Put each value in double quotes, and do not use -v");
    }
  });
}
