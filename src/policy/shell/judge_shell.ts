import { parse } from "unbash";
import type { AndOr, Case, CompoundList, If, ParsedScript, Pipeline, Statement, TestExpression } from "unbash";
import { deny, denySyntax, FileNameDenial } from "../denial.ts";
import type { Place } from "../paths.ts";
import { joinOutputs } from "../programs/outputs.ts";
import type { Rule } from "../rule.ts";
import { ANY, isKnown, shown } from "../unknown.ts";
import { checkArithmetic, checkNumeric } from "./arithmetic.ts";
import {
  checkDepth,
  type Context,
  copyOf,
  either,
  nested,
  type ShellOutcome,
  type ShellState,
  spend,
} from "./context.ts";
import { distinct, judgeLoop } from "./loops.ts";
import { hasOnlyPlainNames } from "./plain_names.ts";
import { checkRedirects } from "./redirects.ts";
import { judgeSimpleCommand } from "./simple_command.ts";
import { expandText } from "./words.ts";

const MAX_BYTES = 64 * 1024;
const MAX_STEPS = 100_000;

/**
 * Follows a shell command down every path it can take, judging each program on the way, and returns the rules that
 * allowed them. Throws a `Denial` at the first thing that is not allowed or not understood.
 */
export function judgeShell(place: Place, command: string): Rule[] {
  checkIsText(command);
  try {
    return follow(place, command);
  } catch (error) {
    // Looking at every name in the worktree is slow, so it is left until the verdict hangs on it.
    if (!(error instanceof FileNameDenial) || !hasOnlyPlainNames(place.scope)) throw error;
    return follow({ ...place, hasPlainNames: true }, command);
  }
}

export function checkIsText(command: string): void {
  if (command.length > MAX_BYTES || new TextEncoder().encode(command).length > MAX_BYTES) {
    deny("The command is over 64 KiB long", "Split it into shorter ones");
  }
  if (command.trim() === "") deny("The command is empty", "Name a program to run");
  if (command.includes("\0") || !isKnown(command)) denySyntax("a command with characters that are not text");
}

function follow(place: Place, command: string): Rule[] {
  const tally = { stepsLeft: MAX_STEPS, rules: new Set<Rule>() };
  const context = { depth: 0, stdin: "", posix: false, escapes: [], tally, walk: walkScript };
  walkScript(command, { ...place, variables: new Map() }, context);
  return [...tally.rules];
}

function walkScript(source: ParsedScript | string, state: ShellState, context: Context): ShellOutcome {
  if (typeof source === "string") spend(context, source.length / 10);
  const script = typeof source === "string" ? parseScript(source) : source;
  checkParsed(script);
  return walkList(script, [state], context);
}

export function checkParsed({ errors }: ParsedScript): void {
  const error = errors?.[0];
  if (error) deny(`The command cannot be parsed: ${shown(error.message)}`, "Check its quotes and brackets");
}

export function parseScript(source: string): ParsedScript {
  // The parser takes seconds over thousands of unclosed substitutions, so they are counted first.
  let depth = 0;
  for (const [bracket] of source.matchAll(/[$<>]\(|\)/g)) {
    depth = bracket === ")" ? Math.max(depth - 1, 0) : depth + 1;
    checkDepth(depth);
  }
  return parse(source);
}

function walkList({ commands }: Pick<CompoundList, "commands">, states: ShellState[], context: Context): ShellOutcome {
  let outcome: ShellOutcome = { ok: states, failed: [], output: "" };
  for (const [index, statement] of commands.entries()) {
    const before = distinct([...outcome.ok, ...outcome.failed], context);
    const next = walkEach(statement.command, before, context);
    const output = index === 0 ? next.output : joinOutputs(outcome.output, next.output);
    outcome = statement.background ? { ok: before, failed: [], output: ANY } : { ...next, output };
  }
  return outcome;
}

function walkEach(node: Statement["command"], states: ShellState[], context: Context): ShellOutcome {
  const outcomes = states.map((state) => walk(node, state, context));
  const outputs = new Set(outcomes.map((outcome) => outcome.output));
  return {
    ok: distinct(outcomes.flatMap((outcome) => outcome.ok), context),
    failed: distinct(outcomes.flatMap((outcome) => outcome.failed), context),
    output: outputs.size === 1 ? [...outputs].join("") : ANY,
  };
}

function walk(node: Statement["command"], state: ShellState, context: Context): ShellOutcome {
  spend(context, 1);
  if (node.type === "Command") return judgeSimpleCommand(node, state, context);
  if (node.type === "AndOr") return walkAndOr(node, state, context);
  if (node.type === "Pipeline") return walkPipeline(node, state, context);
  if (node.type === "Redirected") {
    const opened = copyOf(state);
    const { stdin } = checkRedirects(node.redirects, opened, context);
    const { ok, failed } = walk(node.command, opened, { ...context, stdin });
    return { ok, failed: [...failed, opened], output: ANY };
  }
  // Several commands share a group's input, so none knows which part of it is left.
  const inner = nested(context, node.type === "While" || context.stdin === "" ? {} : { stdin: ANY });
  switch (node.type) {
    case "Subshell":
      walkList(node.body, [state], { ...inner, escapes: [] });
      return either(state, ANY);
    case "BraceGroup":
      return { ...walkList(node.body, [state], inner), output: ANY };
    case "If":
      return anyOf(walkIf(node, state, inner));
    case "Case":
      return anyOf(walkCase(node, copyOf(state), inner));
    case "For":
    case "While":
    case "ArithmeticFor":
      return anyOf(judgeLoop(node, state, inner, walkList));
    case "TestCommand":
    case "ArithmeticCommand": {
      if (context.posix) denySyntax("`[[` or `((` under sh");
      const after = copyOf(state);
      if (node.type === "TestCommand") checkTest(node.expression, after, inner);
      else checkArithmetic(node.expression ?? denySyntax(shown(node.body)), after, inner);
      return anyOf(node.type === "TestCommand" ? [state, after] : [after]);
    }
    default:
      return denySyntax(node.type === "Function" ? "a function definition" : `\`${node.type.toLowerCase()}\``);
  }
}

function anyOf(states: ShellState[]): ShellOutcome {
  return { ok: states, failed: states, output: ANY };
}

function walkAndOr({ commands, operators }: AndOr, state: ShellState, context: Context): ShellOutcome {
  let outcome: ShellOutcome = { ok: [state], failed: [], output: "" };
  for (const [index, command] of commands.entries()) {
    const isOr = operators[index - 1] === "||";
    const [runs, skips] = isOr ? [outcome.failed, outcome.ok] : [outcome.ok, outcome.failed];
    // A command that cannot be reached is judged all the same.
    const next = walkEach(command, runs.length > 0 ? runs : skips, context);
    if (runs.length === 0) continue;
    outcome = {
      ok: isOr ? [...skips, ...next.ok] : next.ok,
      failed: isOr ? next.failed : distinct([...skips, ...next.failed], context),
      output: index === 0 ? next.output : joinOutputs(outcome.output, next.output),
    };
  }
  return outcome;
}

function walkPipeline({ commands, operators }: Pipeline, state: ShellState, context: Context): ShellOutcome {
  let last = either(state, context.stdin);
  for (const [index, command] of commands.entries()) {
    const piped = last.output === "" || operators[index - 1] === "|&" ? ANY : last.output;
    last = walk(command, state, index === 0 ? context : { ...context, stdin: piped });
  }
  // zsh runs the last command in the shell itself, and Bash in a subshell.
  return { ...anyOf([state, ...last.ok, ...last.failed]), output: last.output };
}

function walkIf(node: If, state: ShellState, context: Context): ShellState[] {
  const ended: ShellState[] = [];
  let remaining = [state];
  const enter = (body: CompoundList, states: ShellState[]): void => {
    const { ok, failed } = walkList(body, states.length > 0 ? states : [state], context);
    ended.push(...ok, ...failed);
  };
  for (const branch of [node, ...node.elif]) {
    const { ok, failed } = walkList(branch.clause, remaining.length > 0 ? remaining : [state], context);
    enter(branch.then, ok);
    remaining = failed;
  }
  if (!node.else) return [...ended, ...remaining];
  enter(node.else, remaining);
  return ended;
}

function walkCase(node: Case, state: ShellState, context: Context): ShellState[] {
  expandText(node.word, state, context);
  return [
    state,
    ...node.items.flatMap((item) => {
      if (item.terminator && item.terminator !== ";;") denySyntax(`\`${item.terminator}\``);
      for (const pattern of item.pattern) expandText(pattern, state, context);
      const { ok, failed } = walkList(item.body, [state], context);
      return [...ok, ...failed];
    }),
  ];
}

function checkTest(test: TestExpression, state: ShellState, context: Context): void {
  switch (test.type) {
    case "TestGroup":
      return checkTest(test.expression, state, nested(context));
    case "TestNot":
      return checkTest(test.operand, state, context);
    case "TestLogical":
      return test.operands.forEach((operand) => checkTest(operand, state, context));
    case "TestUnary":
      if (["-v", "-R", "-t"].includes(test.operator)) denySyntax(`\`[[ ${test.operator}\``);
      return void expandText(test.operand, state, context);
    case "TestBinary": {
      // A regular expression may hold brackets and bars that would mean something else in any other word.
      const isPlainPattern = test.operator === "=~" && !/[`<>]|\$[^)|]/.test(test.right.text);
      const values = (isPlainPattern ? [test.left] : [test.left, test.right]).map((w) => expandText(w, state, context));
      if (/^-(eq|ne|lt|le|gt|ge)$/.test(test.operator)) values.forEach(checkNumeric);
    }
  }
}
