import type { ArithmeticFor, CompoundList, For, While } from "unbash";
import { denySyntax } from "../denial.ts";
import { ANY, isKnown, isNumeric, NUMBER } from "../unknown.ts";
import { checkArithmetic } from "./arithmetic.ts";
import { type Context, copyOf, type ShellOutcome, type ShellState, spend } from "./context.ts";
import { assign } from "./variables.ts";
import { expandWords } from "./words.ts";

type WalkList = (list: CompoundList, states: ShellState[], context: Context) => ShellOutcome;

/** Judges a loop's body in every state that some round can begin in, and returns the states that it can end in. */
export function judgeLoop(
  loop: For | While | ArithmeticFor,
  state: ShellState,
  outer: Context,
  walk: WalkList,
): ShellState[] {
  const context: Context = { ...outer, stdin: ANY, escapes: [] };
  const body = (states: ShellState[]): ShellState[] => {
    const { ok, failed } = walk(loop.body, states, context);
    const escapes = context.escapes.splice(0);
    // `break 2` leaves the enclosing loop as well.
    outer.escapes.push(...escapes);
    return [...ok, ...failed, ...escapes];
  };
  const start = copyOf(state);
  if (loop.type === "For") return judgeFor(loop, start, context, body);
  if (loop.type === "ArithmeticFor") {
    checkArithmetic(loop.initialize, start, context);
    return repeat([start], context, (states) =>
      body(
        states.map(copyOf).map((round) => {
          for (const expression of [loop.test, loop.update]) checkArithmetic(expression, round, context);
          return round;
        }),
      ));
  }
  const ended: ShellState[] = [];
  const reached = repeat([start], context, (states) => {
    const { ok, failed } = walk(loop.clause, states, { ...context, stdin: isKnown(outer.stdin) ? ANY : outer.stdin });
    const [stays, leaves] = loop.kind === "while" ? [ok, failed] : [failed, ok];
    ended.push(...leaves);
    return body(stays.length > 0 ? stays : leaves);
  });
  return [...ended, ...reached];
}

function judgeFor(
  loop: For,
  start: ShellState,
  context: Context,
  body: (states: ShellState[]) => ShellState[],
): ShellState[] {
  if (!loop.wordlist) denySyntax("`for` without `in`");
  const lists = expandWords(loop.wordlist, start, context);
  const values = [...new Set(lists.flat())];
  const round = (states: ShellState[], value: string): ShellState[] =>
    body(distinct(states.map(copyOf).map((state) => (assign(state, loop.name.text, value), state)), context));
  if (values.length === 0) return [start, ...round([start], ANY)];
  return repeat([start], context, (states) => values.flatMap((value) => round(states, value)), loop.name.text);
}

/** Runs rounds until they lead to no new state. A variable that keeps changing becomes unknown, so that this ends. */
function repeat(
  start: ShellState[],
  context: Context,
  round: (states: ShellState[]) => ShellState[],
  counter?: string,
): ShellState[] {
  let states = start;
  for (;;) {
    const merged = merge([...states, ...round(states)], counter);
    const keys = new Set(states.map((state) => keyOf(state, context)));
    if (merged.every((state) => keys.has(keyOf(state, context)))) return merged;
    states = merged;
  }
}

/** One state per folder. A variable that some state lacks is dropped, as it would be read from the environment. */
function merge(states: ShellState[], counter: string | undefined): ShellState[] {
  return [...Map.groupBy(states, (state) => state.cwd).values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const merged = copyOf(first);
    for (const [name, value] of first.variables) {
      const values = [value, ...others.map((state) => state.variables.get(name))];
      if (values.includes(undefined) || name === counter) merged.variables.delete(name);
      else if (values.some((other) => other !== value)) {
        merged.variables.set(name, values.every((other) => other && isNumeric(other)) ? NUMBER : ANY);
      }
    }
    return [merged];
  });
}

export function distinct(states: ShellState[], context: Context): ShellState[] {
  return [...new Map(states.map((state) => [keyOf(state, context), state])).values()];
}

function keyOf(state: ShellState, context: Context): string {
  const key = JSON.stringify([state.cwd, ...state.variables]);
  spend(context, key.length / 200);
  return key;
}
