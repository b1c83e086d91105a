import { resolve } from "node:path";
import { deny, denySyntax } from "../denial.ts";
import { moveTo, type Place } from "../paths.ts";
import { ANY, FILE, FOUND, isKnown, lineOf, mayBeOption, shown } from "../unknown.ts";
import { checkNumeric } from "./arithmetic.ts";
import { type Context, copyOf, either, type ShellOutcome, type ShellState } from "./context.ts";
import { assign, checkExported } from "./variables.ts";

type Builtin = (args: string[], state: ShellState, context: Context) => ShellOutcome;

/** The commands that act on the shell itself. They start no program, so they need no rule. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  [":", (_args, state) => either(state, "")],
  ["break", leave],
  ["cd", changeFolder],
  ["continue", leave],
  ["exit", leave],
  ["export", exportVariables],
  ["read", read],
  ["set", setOptions],
  ["wait", (args, state) => args.length > 0 ? denySyntax("`wait` with arguments") : either(state, "")],
]);

function leave(args: string[], state: ShellState, context: Context): ShellOutcome {
  args.forEach(checkNumeric);
  context.escapes.push(state);
  return either(state, ANY);
}

function changeFolder(args: string[], state: ShellState): ShellOutcome {
  const [folder = "~", ...others] = args[0] === "--" ? args.slice(1) : args;
  if (folder === "-" && others.length === 0) {
    const previous = state.variables.get("OLDPWD");
    return previous ? { ...changeFolder([previous], state), output: ANY } : denySyntax("`cd -` before any `cd`");
  }
  if (others.length > 0 || /^[-+]/.test(folder)) denySyntax(shown(`cd ${args.join(" ")}`));
  const physical = moveTo(state, folder);
  // The shell drops `..` by name, and follows the links only if that leads nowhere.
  const logical = folder.startsWith("~") ? physical.cwd : resolve(state.cwd, folder);
  const byName = moveTo(state, logical);
  const arrive = (cwd: string, { scope, hasPlainNames }: Place): ShellState => {
    const moved = { ...copyOf(state), scope, hasPlainNames, cwd };
    moved.variables.set("OLDPWD", state.cwd);
    return moved;
  };
  const ok = [arrive(logical, byName), ...(byName.cwd === physical.cwd ? [] : [arrive(physical.cwd, physical)])];
  const exists = isKnown(byName.cwd) && state.scope.files.list(byName.cwd).length > 0;
  return { ok, failed: exists ? [] : [state], output: "" };
}

function exportVariables(args: string[], state: ShellState): ShellOutcome {
  if (args.length === 0) deny("The environment is not readable", "Do without it");
  for (const word of args) {
    const [, name = word, value = ANY] = word.match(/^(\w+)=(.*)$/s) ?? [];
    checkExported(name, value);
    assign(state, name, value);
  }
  return either(state, "");
}

function read(args: string[], state: ShellState, context: Context): ShellOutcome {
  const names = args.join(" ").replace(/^(-r )?(-r?d {2})?(-r )?/, "").split(" ");
  const filled = copyOf(state);
  // The loop's body may eat the start of a line, so even a name from `find` can come to begin with a dash.
  const line = lineOf(context.stdin).replace(FOUND, FILE);
  for (const name of names) {
    if (name.startsWith("-") || mayBeOption(name)) denySyntax("`read` with options other than -r");
    assign(filled, name, names.length === 1 ? line : ANY);
    assign(state, name, ANY);
  }
  return { ok: [filled], failed: [state], output: "" };
}

function setOptions(args: string[], state: ShellState): ShellOutcome {
  if (!/^([-+]([eux]+|[eux]*o (pipefail|errexit|nounset|xtrace)) )+$/.test(`${args.join(" ")} `)) {
    deny("`set` can print the environment or change how commands are read", "Use only -e, -u, -x and -o pipefail");
  }
  return either(state, "");
}
