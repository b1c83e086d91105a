import type { ArithmeticFor, CompoundList, For, While } from "unbash";
import { denySyntax } from "../denial.ts";
import { ANY, isKnown, isNumeric, NUMBER } from "../unknown.ts";
import { checkArithmetic } from "./arithmetic.ts";
import { type Context, copyOf, type Outcome, spend, type State } from "./context.ts";
import { assign } from "./variables.ts";
import { expandWords } from "./words.ts";

type WalkList = (list: CompoundList, states: State[], context: Context) => Outcome;

/** Judges a loop's body in every state that some round can begin in, and returns the states that it can end in. */
export function judgeLoop(loop: For | While | ArithmeticFor, state: State, outer: Context, walk: WalkList): State[] {
  const context: Context = { ...outer, stdin: ANY, escapes: [] };
  const body = (states: State[]): State[] => {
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
  const ended: State[] = [];
  const reached = repeat([start], context, (states) => {
    const { ok, failed } = walk(loop.clause, states, { ...context, stdin: isKnown(outer.stdin) ? ANY : outer.stdin });
    const [stays, leaves] = loop.kind === "while" ? [ok, failed] : [failed, ok];
    ended.push(...leaves);
    return body(stays.length > 0 ? stays : leaves);
  });
  return [...ended, ...reached];
}

function judgeFor(loop: For, start: State, context: Context, body: (states: State[]) => State[]): State[] {
  if (!loop.wordlist) denySyntax("`for` without `in`");
  const lists = expandWords(loop.wordlist, start, context);
  const values = [...new Set(lists.flat())];
  const round = (states: State[], value: string): State[] =>
    body(distinct(states.map(copyOf).map((state) => (assign(state, loop.name.text, value), state)), context));
  if (values.length === 0) return [start, ...round([start], ANY)];
  return repeat([start], context, (states) => values.flatMap((value) => round(states, value)), loop.name.text);
}

/** Runs rounds until they lead to no new state. A variable that keeps changing becomes unknown, so that this ends. */
function repeat(start: State[], context: Context, round: (states: State[]) => State[], counter?: string): State[] {
  let states = start;
  for (;;) {
    const merged = merge([...states, ...round(states)], counter);
    const keys = new Set(states.map((state) => keyOf(state, context)));
    if (merged.every((state) => keys.has(keyOf(state, context)))) return merged;
    states = merged;
  }
}

/** One state per folder. A variable that some state lacks is dropped, as it would be read from the environment. */
function merge(states: State[], counter: string | undefined): State[] {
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

export function distinct(states: State[], context: Context): State[] {
  return [...new Map(states.map((state) => [keyOf(state, context), state])).values()];
}

function keyOf(state: State, context: Context): string {
  const key = JSON.stringify([state.cwd, ...state.variables]);
  spend(context, key.length / 200);
  return key;
}
