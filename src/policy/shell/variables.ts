import { deny } from "../denial.ts";
import { ANY, NUMBER, shown } from "../unknown.ts";
import type { ShellState } from "./context.ts";

const PLAIN = /^[\w.:@+-]*$|^[A-Za-z_]+\/[\w+-]+$/;

/** What may be put in a program's environment: a pattern for the name, and one for the value. */
const HARMLESS: [RegExp, RegExp][] = [
  [/^(GIT_|GH_)?PAGER$/, /^(cat)?$/],
  [/^(GIT_EDITOR|GIT_SEQUENCE_EDITOR|EDITOR|VISUAL)$/, /^(:|cat|(\/usr)?(\/bin\/)?true)$/],
  [/^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|CI|NODE_ENV)$/, PLAIN],
  [/^(COLUMNS|LINES)$/, /^\d+$/],
  [/^GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|LITERAL_PATHSPECS|NO_REPLACE_OBJECTS)$/, PLAIN],
  [/^GH_(PROMPT_DISABLED|NO_UPDATE_NOTIFIER|FORCE_TTY|HOST)$/, PLAIN],
  [/^GH_REPO$/, /^[\w./-]+$/],
  [/^DBUS_SESSION_BUS_ADDRESS$/, /^(disabled:?|(unix:path=)?\/[\w./-]*|)$/],
];

/** Names that steer the shell, or that it may already export, so that even a bare assignment reaches programs. */
const STEERING = new RegExp(
  "^((GIT|GH|GITHUB|GL|GLAB|GITLAB|TEA|GITEA|LD|DYLD|XDG|SSH|SSL|LINEAR|ACLI|PABLO|RIPGREP|GREP|NODE|NPM|DENO|COMP|READLINE)_.*" +
    "|(BASH|ZSH|ZDOT|HIST|PROMPT|RPROMPT|MAIL|LESS|PYTHON|PERL|RUBY|POSIX|OPT|EPOCH|FUNC|TMP).*|.*(PAGER|EDITOR|_PROXY|_proxy)" +
    "|[A-Z]*PATH|[A-Z]*IGNORE|R?PS\\d|IFS|HOME|ENV|SHELL|SHELLOPTS|SHLVL|VISUAL|BROWSER|(OLD)?PWD|(READ)?NULLCMD|S?RANDOM" +
    "|SECONDS|LINENO|E?[UG]ID|PPID|USERNAME|GROUPS|DIRSTACK|PIPESTATUS|TMOUT|ARGV0|STTY|COLUMNS|LINES|SAVEHIST|LISTMAX" +
    "|KEYTIMEOUT|ERRNO|TRY_BLOCK.*|(cd|f|man|mail|module_)?path|argv|options|commands|functions|[gs]?aliases|histchars" +
    "|prompt|psvar|pipestatus)$",
);

/** The environment may hold tokens, so only these are read from it. */
const PUBLIC = /^(USER|LOGNAME|SHELL|PATH|LANG|TERM|CI|HOSTNAME|OSTYPE|TMPDIR|OLDPWD|BASH_VERSION|ZSH_VERSION)$/;

function isHarmless(name: string, value: string): boolean {
  return HARMLESS.some(([names, values]) => names.test(name) && values.test(value));
}

export function checkExported(name: string, value: string): void {
  if (!isHarmless(name, value)) {
    deny(`Setting ${shown(`${name}=${value}`)} could change what a program does`, "Run the command without it");
  }
}

export function assign(state: ShellState, name: string, value: string): void {
  if (!/^[A-Za-z_]\w*$/.test(name) || (STEERING.test(name) && !isHarmless(name, value))) {
    deny(`The variable ${shown(name)} can steer the shell or a program`, "Use another name, such as `item`");
  }
  // The shell overwrites `_` after every command.
  state.variables.set(name, name === "_" ? ANY : value);
}

export function valueOf(state: ShellState, name: string): string {
  const value = state.variables.get(name);
  if (value !== undefined) return value;
  if (name === "PWD") return state.cwd;
  if (name === "HOME") return state.scope.home ?? ANY;
  if (/^([?$#]|RANDOM|SECONDS|LINENO|UID|PIPESTATUS)$/.test(name)) return NUMBER;
  if (PUBLIC.test(name)) return ANY;
  deny(
    `${shown(`$${name}`)} is not set by this command, and the environment is not readable`,
    "Write the value itself, or put the text in single quotes if the $ is meant literally",
  );
}
