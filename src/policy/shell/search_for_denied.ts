import type { Command, Redirect, Word } from "unbash";
import { shellQuote } from "../../platform/shell_quote.ts";
import { deny, doubtOf } from "../denial.ts";
import { checkRead, checkWrite, locate, type Place } from "../paths.ts";
import { LAUNCHERS } from "../programs/changes.ts";
import { allowingRule } from "../programs/judge_program.ts";
import { decidingRule } from "../rule.ts";
import { ANY } from "../unknown.ts";
import { BUILTINS } from "./builtins.ts";
import { checkDepth } from "./context.ts";
import { SHELLS, SYSTEM_FOLDER } from "./invocation.ts";
import { checkIsText, checkParsed, judgeShell, parseScript } from "./judge_shell.ts";
import { WRAPPERS } from "./wrappers.ts";

const MAX_COMMANDS = 500;

/** How many words a wrapper's own options may take up. */
const MAX_WRAPPER_WORDS = 12;

/**
 * Following a command ends at the first thing that is not understood. Before the user is asked about such a command,
 * this looks at each of its parts alone, as written, and throws a `Denial` for one that the rules forbid.
 */
export function searchForDenied(start: Place, command: string): void {
  checkIsText(command);
  const place = { ...start };
  let commandsLeft = MAX_COMMANDS;

  function searchScript(source: string, depth: number): void {
    checkDepth(depth);
    const script = parseScript(source);
    checkParsed(script);
    visit(script, depth);
  }

  function visit(node: unknown, depth: number): void {
    if (typeof node !== "object" || node === null) return;
    const { type, parts, script, expression } = node as Record<string, unknown>;
    // The parser works these three out on demand, so they are not among a node's own values.
    for (const child of new Set([...Object.values(node), parts, script, expression])) visit(child, depth);
    if (type === "Redirect") checkRedirect(place, node as Redirect);
    if (type !== "Command") return;
    const { name, args } = node as Command;
    const words = args.filter((word): word is Word => word.type === "Word");
    if (name) searchCommand([name, ...words].map(({ value }) => value), depth);
  }

  function searchCommand([path = "", ...args]: string[], depth: number): void {
    if (--commandsLeft < 0) deny("The command has more parts than the guard will judge", "Split it up");
    const name = path.replace(SYSTEM_FOLDER, "");
    if (name === "cd" && doubtOf(() => place.cwd = locate(place, literalPath(args.at(-1) ?? "~")))) {
      place.cwd = `/${ANY}`;
    }
    if (BUILTINS.has(name)) return;
    const scriptAt = SHELLS.includes(name) ? args.findIndex((word) => /^-\w*c/.test(word)) + 1 : 0;
    if (scriptAt > 0) return searchScript(args[scriptAt] ?? "", depth + 1);
    if (!WRAPPERS.has(name)) allowingRule(place.rules, ruleText([name, ...args]));
    if (name === "eval") return searchScript(args.join(" "), depth + 1);
    doubtOf(() => judgeShell(place, shellQuote(name, ...args)));
    if (!WRAPPERS.has(name) && !LAUNCHERS.test(name)) return;
    // The wrapped command begins at one of these words.
    const starts = args.slice(0, MAX_WRAPPER_WORDS).map((_, index) => args.slice(index));
    const named = starts.find((words) => SHELLS.includes(words[0] ?? "") || isDeniedByName(place, words));
    const wrapped = named ?? starts.find(([word = ""]) => !/^[-\d{]|=/.test(word));
    if (wrapped) searchCommand(wrapped, depth);
  }

  searchScript(command, 0);
}

function isDeniedByName({ rules }: Place, words: string[]): boolean {
  const rule = decidingRule(rules, "shell", ruleText(words));
  return rule?.effect === "deny" && rule.resource !== "*";
}

/** Without git's own options, which would hide its subcommand from the rules. */
function ruleText([name, ...args]: string[]): string {
  const takesValue = (word = ""): boolean => /^(-[cC]|--git-dir|--work-tree|--namespace)$/.test(word);
  const start = name === "git" ? args.findIndex((word, at) => !word.startsWith("-") && !takesValue(args[at - 1])) : 0;
  return [name, ...args.slice(Math.max(start, 0))].join(" ");
}

function checkRedirect(place: Place, { operator, target }: Redirect): void {
  if (!target || (operator.endsWith("&") && /^(\d+|-)$/.test(target.value))) return;
  doubtOf(() => (operator === "<" ? checkRead : checkWrite)(place, literalPath(target.value)));
}

function literalPath(written: string): string {
  return /[$`]/.test(written) ? ANY : written;
}
