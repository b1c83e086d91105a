// The one hook that limits every compiled agent. Codex trusts a hook by the hash of its text, so the text names no
// agent: it reads each agent's limits, as data, from the comments at the top of that agent's file.
import { shellQuote } from "../../platform/shell_quote.ts";
import { GUARD_TIMEOUT_SECONDS } from "../shared/guard_contract.ts";
import { SHARED_ENTRY_MARK } from "../target.ts";
import { NO_OBJECTION } from "./hook.ts";

export const AGENTS_FOLDER = ".codex/agents";
export const HOOKS_FILE = ".codex/hooks.json";

/** What the hook does with a call. `guard-or-pass` passes where `pablo` is not installed, and `guard` refuses there. */
export type Handling = "pass" | "refuse" | "guard" | "guard-or-pass";

/** `tool` is the hook's name for a tool, and may hold `*`. The first limit that matches decides. */
export interface Limit {
  tool: string;
  handling: Handling;
}

export function limitComment({ tool, handling }: Limit): string {
  return `# pablo-limit ${tool} ${handling}.`;
}

// Codex runs the call after every failure of a hook but one: exit code 2 with text on stderr. It starts the hook in
// the user's own shell, so the script holds no single quote or double backslash, which fish would read differently.
const SCRIPT = [
  `: ${SHARED_ENTRY_MARK};`,
  'refuse() { printf "%s\\n" "$1" >&2; exit 2; };',
  'call=$(cat) || refuse "The hook could not read this call.";',

  // What the model wrote starts at tool_input, and may have keys of the same names.
  'head=${call%%\\"tool_input\\":*};',
  'case $head in *\\"agent_type\\":*) ;; *) exit 0;; esac;',
  'agent=${head#*\\"agent_type\\":*\\"}; agent=${agent%%\\"*};',
  'tool=${head#*\\"tool_name\\":*\\"}; tool=${tool%%\\"*};',

  `file=${AGENTS_FOLDER}/$agent.toml;`,
  'top=$(pwd -P) || refuse "The hook could not find its folder.";',
  'until [ -e "$top/$file" ]; do [ -n "$top" ] || exit 0; top=${top%/*}; done;',
  "handling=pass.;",
  "while read -r comment mark pattern word; do",
  '[ "$comment" = "#" ] || break;',
  '[ "$mark" = pablo-limit ] || continue;',
  "handling=refuse.; case $tool in $pattern) handling=$word; break;; esac;",
  'done < "$top/$file" || refuse "The hook could not read $file.";',

  // A carriage return may follow the full stop.
  "case $handling in",
  "pass.*) exit 0;;",
  "guard-or-pass.*) command -v pablo >/dev/null || exit 0;;",
  "guard.*) command -v pablo >/dev/null ||",
  'refuse "The limits of $agent need the pablo command for this: install PABLO and put pablo on PATH.";;',
  '*) refuse "The tool $tool is not available to $agent. Do the work with your other tools.";;',
  "esac;",

  // Codex's own timeout would run the call, so a guard that hangs is given up on first.
  "verdict=$(exec 2>/dev/null;",
  '(answer=$(printf %s "$call" | pablo internal:guard codex "$agent" --repository) && printf %s "$answer") &',
  `guard=$!; (sleep ${GUARD_TIMEOUT_SECONDS}; kill $guard) >/dev/null & wait $guard; kill $!);`,

  // A refusal is not passed on as JSON, since Codex runs the call when it cannot parse that.
  "case $verdict in",
  `${JSON.stringify(JSON.stringify(NO_OBJECTION))}) exit 0;;`,
  '*DecisionReason\\":\\"*) reason=${verdict#*DecisionReason\\":\\"}; refuse "PABLO: ${reason%\\"*}";;',
  "esac;",
  'refuse "The pablo command gave no verdict, so the call is refused. Run: pablo doctor"',
].join(" ");

export const PROJECT_HOOK = {
  type: "command",
  command: `sh -c ${shellQuote(SCRIPT)} || exit 2`,
  timeout: 3 * GUARD_TIMEOUT_SECONDS,
} as const;
