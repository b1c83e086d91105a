import { deny, denyForm } from "../denial.ts";
import { checkRead, checkWrite } from "../paths.ts";
import { allowsSomeEdit } from "../rule.ts";
import { isKnown, NUMBER, shown } from "../unknown.ts";
import { has, valuesOf } from "./options.ts";
import type { ProgramCall } from "./program.ts";

const INSTEAD = "Use a script that only prints, as in `sed -n '10,40p' <file>`";

export function checkSed(call: ProgramCall): void {
  // BSD sed takes the first operand for the script even when -e follows.
  if (call.options.some(({ name, position }) => name === "e" && position > 0)) deny("-e follows a file", INSTEAD);
  // And it takes the word after a bare -i for the backup suffix: in `sed -i p 'w x' a.txt`, the script is `w x`.
  if (call.place.scope.hasBsdTools && valuesOf(call, "i").includes("") && call.operands[0] !== "") {
    deny("This system's sed takes the word after -i for a backup suffix", "Write `sed -i '' <script> <file>`");
  }
  const operands = call.operands.slice(has(call, "i") && call.operands[0] === "" ? 1 : 0);
  const script = (has(call, "e") ? valuesOf(call, "e").join("\n") : operands.shift() ?? "").replaceAll(NUMBER, "1");
  if (!isKnown(script)) deny("The script of `sed` is not known until the command runs", "Write it literally");
  if (!onlyPrints(script)) {
    denyForm(script, `The sed script ${shown(script)} may write, read or run something`, INSTEAD);
  }
  for (const file of operands) checkRead(call.place, file);
  for (const suffix of valuesOf(call, "i")) {
    if (!/^[\w.~-]*$/.test(suffix)) deny(`The backup suffix ${shown(suffix)} names another place`, INSTEAD);
    if (!allowsSomeEdit(call.place.rules)) {
      denyForm("-i", "`sed -i` changes files", "Leave out -i, so that it prints the result");
    }
    for (const file of operands) for (const path of [file, file + suffix]) checkWrite(call.place, path);
  }
}

/** Reads the script command by command. Whatever is not a printing command, such as w, r and e, fails it. */
function onlyPrints(script: string): boolean {
  let position = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const text = pattern.exec(script)?.[0];
    position += text?.length ?? 0;
    return text;
  };
  const takeUntil = (delimiter: string | undefined, isPattern: boolean): boolean => {
    if (!delimiter || !/[^\s\\[\]]/.test(delimiter) || delimiter > "~") return false;
    while (script[position] !== delimiter) {
      const isBracket = isPattern && script[position] === "[";
      if (!take(isBracket ? /\[\^?\]?(?:\[:[a-z]+:\]|(?!\[[:.=])[^\]\n])*\]/y : /\\[^\n]|[^\\\n]/y)) return false;
    }
    return Boolean(++position);
  };
  const takeAddress = (): boolean => {
    const opening = take(/[ \t]*(\/|\\.)/y);
    return opening
      ? takeUntil(opening.at(-1), true) && take(/[IM]*/y) !== undefined
      : take(/[ \t\d$~+]*/y) !== undefined;
  };
  const takeCommand = (): boolean => {
    if (take(/[aic#][^\n]*|\{/y)) return true;
    const name = take(/[sy]/y);
    const delimiter = name && take(/./y);
    if (name && !(takeUntil(delimiter, name === "s") && takeUntil(delimiter, false))) return false;
    take(name ? /[gpiImM\d]*/y : /[:btT][ \t]*\w*|[qQl][ \t]*\d*|[pPdDnNgGhHxzF=}]/y);
    return take(/[ \t]*(?=[;\n}]|$)/y) !== undefined;
  };
  for (take(/[\s;]*/y); position < script.length; take(/[\s;]*/y)) {
    const start = position;
    if (!takeAddress() || (take(/[ \t]*,/y) && !takeAddress())) return false;
    take(/[ \t!]*/y);
    if (!takeCommand() || position === start) return false;
  }
  return true;
}
