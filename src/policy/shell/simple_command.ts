import type { Assignment, Command, Word } from "unbash";
import { denySyntax } from "../denial.ts";
import { ANY, isKnown, orNothing, shown, WORD_BREAK } from "../unknown.ts";
import { BUILTINS } from "./builtins.ts";
import { type Context, copyOf, either, type ShellOutcome, type ShellState } from "./context.ts";
import { judgeInvocation } from "./invocation.ts";
import { checkRedirects } from "./redirects.ts";
import { assign, checkExported } from "./variables.ts";
import { expandText, expandWords } from "./words.ts";

export function judgeSimpleCommand(command: Command, before: ShellState, context: Context): ShellOutcome {
  const state = copyOf(before);
  const assignments = command.prefix.filter((node) => node.type === "Assignment");
  if (!command.name && assignments.length > 0) {
    if (command.redirects.length > 0) denySyntax("an assignment with a redirection");
    for (const node of assignments) assign(state, node.name, assignedValue(node, state, context));
    return either(state, "");
  }
  const argumentLists = expandArguments(command, state, context);
  const { stdin, keepsOutput } = checkRedirects(command.redirects, state, context);
  for (const node of assignments) {
    const value = assignedValue(node, state, context);
    if (node.name !== "IFS" || command.name?.text !== "read") checkExported(node.name, value);
    // `read` could cut a file name such as "a b.txt" in two, so it stays a known name only if nothing splits it.
    else if (value && command.args.filter(({ text }) => !text.startsWith("-")).length < 2) denySyntax("this IFS");
  }
  const outcomes = argumentLists.map(([name, ...args]): ShellOutcome => {
    if (name === undefined) return assignments.length > 0 ? denySyntax("an empty command") : either(state, ANY);
    const builtin = BUILTINS.get(name);
    if (builtin) return builtin(args, copyOf(state), { ...context, stdin });
    return either(state, judgeInvocation([name, ...args], state, { ...context, stdin }));
  });
  const first = outcomes[0]?.output ?? ANY;
  const isSame = outcomes.every((outcome) => outcome.output === first);
  const output = assignments.length > 0 || mayFailToOpen(command) ? orNothing(first) : first;
  return {
    ok: outcomes.flatMap((outcome) => outcome.ok),
    // A redirection that fails keeps the command from running.
    failed: [...outcomes.flatMap((outcome) => outcome.failed), ...(mayFailToOpen(command) ? [state] : [])],
    output: keepsOutput && isSame ? output : ANY,
  };
}

function mayFailToOpen({ redirects }: Command): boolean {
  return redirects.some((node) => node.type === "Redirect" && !/^(\/dev\/null|1|2)$/.test(node.target?.text ?? ""));
}

function expandArguments({ name, args }: Command, state: ShellState, context: Context): string[][] {
  const words = args.filter((node): node is Word => node.type === "Word");
  if (words.length === args.length) return expandWords(name ? [name, ...words] : [], state, context);
  // Only `export` and its kin take assignments as arguments, which the shell does not split.
  const texts = args.map((node) =>
    node.type === "Word" ? denySyntax(shown(node.text)) : `${node.name}=${assignedValue(node, state, context)}`
  );
  return [[name?.value ?? "", ...texts]];
}

function assignedValue({ value, index, append, text }: Assignment, state: ShellState, context: Context): string {
  if (index) denySyntax(shown(text));
  if (value.type === "Word") {
    const expanded = expandText(value, state, context);
    return append || value.text.includes(":~") || expanded.includes(WORD_BREAK) ? ANY : expanded;
  }
  if (value.elements.some((word) => word.text.startsWith("["))) denySyntax(shown(text));
  const elements = expandWords(value.elements, state, context)[0] ?? [];
  const isPlain = !append && elements.length > 0 && elements.every(isKnown);
  return isPlain ? elements.join(WORD_BREAK) : `${ANY}${WORD_BREAK}${ANY}`;
}
