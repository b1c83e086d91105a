import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { denySyntax } from "../denial.ts";
import { ANY, FILE, FILES, FOUND, isKnown, NAMES, NUMBER, shown, WORD_BREAK } from "../unknown.ts";
import type { ShellState } from "./context.ts";
import { matchesGlob } from "./glob.ts";
import { valueOf } from "./variables.ts";

/** The value of `$name`. */
export function scalarOf(state: ShellState, name: string): string {
  const value = valueOf(state, name);
  return name !== "@" && value.includes(WORD_BREAK) ? ANY : value;
}

/** The value of `${…}`. */
export function expandParameter(part: ParameterExpansionPart, state: ShellState): string {
  const index = part.index?.text;
  if (part.prefix === "!" || (index !== undefined && !/^([@*]|\d+)$/.test(index))) denySyntax(shown(part.text));
  const whole = index === "@" ? valueOf(state, part.parameter) : scalarOf(state, part.parameter);
  const value = index === undefined || index === "@" || part.parameter === "PIPESTATUS" ? whole : ANY;
  const result = part.operation ? apply(part.operation, value, part.text) : value;
  return part.prefix === "#" ? NUMBER : result;
}

function apply(operation: ParameterOperation, value: string, source: string): string {
  // Quotes and substitutions inside `${…}` follow rules of their own, which differ from shell to shell.
  const plain = (word: Word | undefined, allowed = /^[\w.,:/*?@=+% -]*$/): string =>
    allowed.test(word?.text ?? "") ? word?.text ?? "" : denySyntax(shown(source));
  switch (operation.type) {
    case "Default": {
      const fallback = plain(operation.operand);
      if (operation.operator.endsWith("=")) denySyntax(shown(source));
      if (operation.operator !== ":-") return ANY;
      if (isKnown(value)) return value || fallback;
      return value === NAMES && /^\w[\w/-]*$/.test(fallback) ? NAMES : ANY;
    }
    case "Remove": {
      const pattern = plain(operation.operand);
      if (isKnown(value) && value.length < 256) return remove(value, pattern, operation.operator);
      return operation.operator.startsWith("%") && (value === FILE || value === FOUND) ? FILES : ANY;
    }
    case "Replace":
      for (const word of [operation.pattern, operation.replacement]) plain(word);
      return ANY;
    case "Slice": {
      const [offset, length] = [operation.offset, operation.length].map((word) => plain(word, /^ ?-?\d*$/));
      return value === NAMES && offset === "0" && length ? NAMES : ANY;
    }
    case "CaseModification":
      plain(operation.operand);
      return ANY;
    default:
      return denySyntax(shown(source));
  }
}

function remove(value: string, pattern: string, operator: string): string {
  if (pattern.length > 64) return ANY;
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === "##" || operator === "%") cuts.reverse();
  if (operator.startsWith("#")) return value.slice(cuts.find((cut) => matchesGlob(pattern, value.slice(0, cut))));
  return value.slice(0, cuts.find((cut) => matchesGlob(pattern, value.slice(cut))));
}
