import { deny, denyForm } from "../denial.ts";
import { checkRead } from "../paths.ts";
import { isKnown, NUMBER } from "../unknown.ts";
import type { ProgramCall } from "./program.ts";

/** These run a command, reach the environment, or choose further files to read. */
const UNSAFE_NAMES = /system|ENVIRON|ARGV|SYMTAB|FUNCTAB|PROCINFO|extension/;
const BEFORE_PATTERN = /^(print|printf|return|in|else|do|case|exit)$/;
const TOKEN = /[ \t]+|#[^\n]*|"(?:\\[^\n]|[^"\\\n])*"|[A-Za-z_]\w*|[\d.]+|\|\||\+\+|--|[^]/y;
/** A regular expression. An awk that would end it at a slash in brackets rejects the whole program. */
const PATTERN = /\/(?:\\[^\n]|\[\^?\]?(?:\[:[a-z]+:\]|\\[^\n\]]|[^\]\\\n[])*\]|[^\\/\n[])*\//y;

export function checkAwk(call: ProgramCall): void {
  const [source = "", ...files] = call.operands;
  const program = source.replaceAll(NUMBER, "1");
  if (!isKnown(program)) {
    deny("The awk program is not known until the command runs", `Pass values with -v, as in -v name="$value"`);
  }
  if (!onlyPrints(program)) {
    denyForm(
      source,
      "The awk program may write, run a command or read the environment",
      "Only print, with no system(), pipe or redirection; put a comparison after print in parentheses",
    );
  }
  for (const file of files) if (!/^\w+=/.test(file)) checkRead(call.place, file);
}

function onlyPrints(source: string): boolean {
  if (source.includes("\r")) return false;
  if (!/[|>@]|getline|\\\n/.test(source) && !UNSAFE_NAMES.test(source)) return true;
  /** For each open parenthesis, whether it holds the condition of a statement. */
  const parentheses: boolean[] = [];
  let [previous, endsValue, isReading] = ["", false, false];
  /** How many parentheses were open where the current print began, which may be in the head of a `for`. */
  let printDepth: number | null = null;
  for (let position = 0; position < source.length;) {
    const isPattern: boolean = source[position] === "/" && !endsValue;
    const reader = isPattern ? PATTERN : TOKEN;
    reader.lastIndex = position;
    const token = reader.exec(source)?.[0];
    if (!token) return false;
    position += token.length;
    if (/^[ \t#]/.test(token)) continue;
    // After these, one awk sees a division where another sees a regular expression.
    if (token.startsWith("/") && /^(\+\+|--|length|getline|condition|\$)$/.test(previous)) return false;
    if (/^["|@\\]$/.test(token) || (/^\w/.test(token) && UNSAFE_NAMES.test(token))) return false;
    if ((token === ">" && parentheses.length === printDepth) || (token === "<" && isReading)) return false;
    if (token === "print" || token === "printf") printDepth = parentheses.length;
    if (token === "getline") isReading = true;
    if (token === ";" || token === "}" || (token === "\n" && endsValue)) [printDepth, isReading] = [null, false];
    if (token === "(") parentheses.push(/^(if|while|for|switch)$/.test(previous));
    previous = token === ")" && parentheses.pop() ? "condition" : token;
    endsValue = isPattern || (/^[\w.")\]]/.test(token) && !BEFORE_PATTERN.test(token));
  }
  return true;
}
