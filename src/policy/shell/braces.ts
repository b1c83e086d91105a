import { denySyntax } from "../denial.ts";
import { type Context, spend } from "./context.ts";

/** Applies brace expansion to a word, given as unquoted characters (strings) among pieces that braces cannot split. */
export function expandBraces<T>(word: (string | T)[], context: Context): (string | T)[][] {
  const done: (string | T)[][] = [];
  const pending = [word];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const expanded = expandFirst(next, context);
    if (expanded) pending.push(...expanded.reverse());
    else done.push(next);
  }
  return done;
}

function expandFirst<T>(word: (string | T)[], context: Context): (string | T)[][] | null {
  for (let open = word.indexOf("{"); open >= 0; open = word.indexOf("{", open + 1)) {
    spend(context, word.length / 50);
    const cuts = cutsFrom(word, open);
    const close = cuts?.at(-1);
    if (!cuts || close === undefined) continue;
    const items = cuts.map((cut, index) => word.slice((cuts[index - 1] ?? open) + 1, cut));
    const choices = items.length > 1 ? items : sequence(word.slice(open + 1, close), context);
    if (choices) {
      spend(context, choices.length * (1 + word.length / 50));
      return choices.map((choice) => [...word.slice(0, open), ...choice, ...word.slice(close + 1)]);
    }
    // Bash reads `{a},b}` as a list of two, and zsh does not.
    const rest = word.slice(close + 1);
    if ((cutsFrom(["{", ...rest], 0)?.length ?? 0) > 1) denySyntax("unbalanced braces");
  }
  return null;
}

/** The positions of a brace's own commas, then that of its end. Null if it has no end. */
function cutsFrom(word: unknown[], open: number): number[] | null {
  const cuts: number[] = [];
  for (let index = open + 1, depth = 0; index < word.length; index++) {
    if (word[index] === "{") depth++;
    else if (word[index] === "," && depth === 0) cuts.push(index);
    else if (word[index] === "}" && depth-- === 0) return [...cuts, index];
  }
  return null;
}

function sequence(inside: unknown[], context: Context): string[][] | null {
  const text = inside.map((piece) => typeof piece === "string" ? piece : "?").join("");
  if (!text.includes("..")) return null;
  const [, first, last] = text.match(/^(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})$/) ?? denySyntax("this brace sequence");
  const [from, to] = [Number(first), Number(last)];
  const length = Math.abs(to - from) + 1;
  spend(context, length);
  return Array.from({ length }, (_, index) => [...String(from + index * Math.sign(to - from))]);
}
