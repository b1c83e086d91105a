import { deny, denySyntax } from "../denial.ts";
import { checkListing } from "../paths.ts";
import { judgeProgram } from "../programs/judge_program.ts";
import { ANY, isKnown, NUMBER, orNothing, shown, WORD_BREAK } from "../unknown.ts";
import { BUILTINS } from "./builtins.ts";
import { type Context, nested, type ShellState, spend } from "./context.ts";
import { WRAPPERS } from "./wrappers.ts";

export const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew|\/home\/linuxbrew\/\.linuxbrew)?\/bin\/(?=[^/]+$)/;
export const SHELLS = ["sh", "dash", "bash", "zsh"];

/** Judges a program with its expanded arguments, through any wrappers, and returns what it prints. */
export function judgeInvocation([path, ...args]: string[], state: ShellState, context: Context): string {
  if (path === undefined) return ANY;
  spend(context, 5 + args.length * 2);
  if (!isKnown(path) || /\s/.test(path)) {
    deny(`The program ${shown(path)} is not known until the command runs`, "Name the program literally");
  }
  const name = path.replace(SYSTEM_FOLDER, "");
  if (BUILTINS.has(name)) denySyntax(`${shown(name)} behind another command`);
  const run = (command: string[]): string => judgeInvocation(command, state, nested(context, { stdin: ANY }));
  const wrapped = WRAPPERS.get(name)?.(args, context.stdin, state);
  if (wrapped) {
    const [output = ANY] = wrapped.map(run);
    return ["timeout", "env", "command"].includes(name) ? orNothing(output) : ANY;
  }
  if (SHELLS.includes(name) && judgeShellScript(name, args, state, context)) return ANY;
  if (name === "eval") denySyntax("`eval`");
  checkListing(state, ".");
  const { rule, output } = judgeProgram([name, ...args], state, { stdin: context.stdin, run });
  context.tally.rules.add(rule);
  return output;
}

/** Judges the script of `sh -c`. False for any other use of a shell, which is then a program like the rest. */
function judgeShellScript(name: string, args: string[], state: ShellState, context: Context): boolean {
  const start = args.findIndex((word) => !/^(-[celuxo]+|pipefail|--norc|--noprofile|--login)$/.test(word));
  const flags = args.slice(0, Math.max(start, 0)).join(" ");
  const [script = "", zero = name, ...positional] = args.slice(start);
  if (!/(^| )-[elux]*c/.test(flags)) return false;
  const source = script.replaceAll(NUMBER, "1");
  if (!isKnown(source) || /^[-+]/.test(source) || /o( -|$)|(^|[^o] )pipefail/.test(flags.replace(/--\w+/g, ""))) {
    deny(
      `The script of ${name} -c is not known until the command runs`,
      `Pass values as arguments: ${name} -c 'wc -l "$1"' _ {}`,
    );
  }
  const variables = new Map([zero, ...positional].map((value, index) => [String(index), value]));
  if (positional.length > 0) variables.set("@", positional.join(WORD_BREAK));
  const posix = name === "sh" || name === "dash";
  context.walk(source, { ...state, variables }, nested(context, { posix, stdin: ANY, escapes: [] }));
  return true;
}
