// The one hook that limits every compiled agent. Codex trusts a hook by the hash of its text, so the text names no
// agent: it reads each agent's limits, as data, from the comments at the top of that agent's file.
import { SHARED_ENTRY_MARK } from "../target.ts";
import { askGuard, handlerOf, READ_CALL } from "./hook_script.ts";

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

const SCRIPT = [
  `: ${SHARED_ENTRY_MARK};`,
  ...READ_CALL,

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

  ...askGuard('pablo internal:guard codex "$agent" --repository'),
];

export const PROJECT_HOOK = handlerOf(SCRIPT);
