// Codex runs the call after every failure of a hook but one: exit code 2 with text on stderr. It starts the hook in
// the user's own shell, so a script holds no single quote or double backslash, which fish would read differently.
import { sha256 } from "../../platform/sha256.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { GUARD_TIMEOUT_SECONDS } from "../shared/guard_contract.ts";
import { NO_OBJECTION } from "./hook.ts";

export interface HookHandler {
  type: "command";
  command: string;
  timeout: number;
}

/** Defines `refuse`, and puts the payload in `$call`. */
export const READ_CALL = [
  'refuse() { printf "%s\\n" "$1" >&2; exit 2; };',
  'call=$(cat) || refuse "The hook could not read this call.";',
];

/** Ends the script with the verdict of `guard`. `onApproval` runs first if the call may go ahead. */
export function askGuard(guard: string, onApproval = ""): string[] {
  return [
    // Codex's own timeout would run the call, so a guard that hangs is given up on first.
    "verdict=$(exec 2>/dev/null;",
    `(answer=$(printf %s "$call" | ${guard}) && printf %s "$answer") &`,
    `guard=$!; (sleep ${GUARD_TIMEOUT_SECONDS}; kill $guard) >/dev/null & wait $guard; kill $!);`,

    // A refusal is not passed on as JSON, since Codex runs the call when it cannot parse that.
    "case $verdict in",
    `${jsonWord(NO_OBJECTION)}) ${onApproval}exit 0;;`,
    '*DecisionReason\\":\\"*) reason=${verdict#*DecisionReason\\":\\"}; refuse "PABLO: ${reason%\\"*}";;',
    "esac;",
    'refuse "The pablo command gave no verdict, so the call is refused. Run: pablo doctor"',
  ];
}

/** A constant, as one double-quoted word of the shell. */
export function jsonWord(value: unknown): string {
  return JSON.stringify(JSON.stringify(value));
}

export function handlerOf(script: readonly string[]): HookHandler {
  return {
    type: "command",
    command: `sh -c ${shellQuote(script.join(" "))} || exit 2`,
    timeout: 3 * GUARD_TIMEOUT_SECONDS,
  };
}

/** Codex skips a hook, in silence, unless it has this on record. It hashes the JSON with its keys in alphabetical order. */
export function trustedHash(event: string, { command, timeout }: Partial<Record<keyof HookHandler, unknown>>): string {
  const hooks = [{ async: false, command, timeout, type: "command" }];
  return `sha256:${sha256(JSON.stringify({ event_name: event, hooks }))}`;
}
