import { deny } from "../denial.ts";
import { checkRead } from "../paths.ts";
import { mayHoldAnyCharacter, shown } from "../unknown.ts";
import { has, parseOptions } from "./options.ts";
import type { ProgramCall } from "./program.ts";

const JQ_OPTIONS = `c|compact-output n|null-input e|exit-status s|slurp r|raw-output j|join-output a|ascii-output
  R|raw-input C|color-output M|monochrome-output S|sort-keys raw-output0 tab indent= seq stream unbuffered args jsonargs
  arg= argjson= slurpfile< rawfile<`;

const JQ_UNSAFE = /(?<![\w.$])(env|import|include|modulemeta)\b(?!\s*:)|\$\s*(ENV\b|#)/;
const YQ_UNSAFE = /(?<![\w.$])(str_?env|env_?subst|load\w*|str_?load|xml_?load|eval|system)\b/i;

/** A filter cannot write, but it can read the environment and load files. */
export function checkFilter(filter: string, unsafe: RegExp = JQ_UNSAFE): void {
  if (mayHoldAnyCharacter(filter)) {
    deny("The filter is not known until the command runs", "Write it literally, and pass values with --arg");
  }
  if (unsafe.test(codeOf(filter))) {
    deny(`The filter ${shown(filter)} reads the environment or a file`, "Filter only the input");
  }
}

/** The filter without the text of its strings. Versions differ on where a comment ends, so one keeps all the text. */
function codeOf(filter: string): string {
  const open: string[] = [];
  let code = "";
  for (const token of filter.match(/\\?[^]/g) ?? []) {
    const isInString = open.at(-1) === '"';
    if (!isInString && (token === "#" || token.startsWith("\\"))) return filter;
    if (token === (isInString ? '"' : ")")) open.pop();
    else if (isInString ? token === "\\(" : token === "(" || token === '"') open.push(token);
    code += isInString ? " " : token;
  }
  return code;
}

export function checkJq({ args, place }: ProgramCall): void {
  // These options take a name and then a value. Without the name they read like any other.
  const words = [...args];
  for (let index = 0; index < words.length; index++) {
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(words[index] ?? "")) words.splice(++index, 1);
  }
  const parsed = parseOptions("jq", { options: JQ_OPTIONS, inert: true }, words);
  const [filter = "", ...files] = parsed.operands;
  checkFilter(filter);
  for (const { mark, value } of parsed.options) if (mark === "<") checkRead(place, value);
  const firstValue = parsed.options.find(({ name }) => name.endsWith("args"))?.position ?? 0;
  for (const file of has(parsed, "args", "jsonargs") ? files.slice(0, Math.max(firstValue - 1, 0)) : files) {
    checkRead(place, file);
  }
}

/** Two programs go by this name, and either may take its first operand for a file. */
export function checkYq({ operands, options, place }: ProgramCall): void {
  const odd = options.find(({ value }) => !/^=?(json|ya?ml|props|[ct]sv|toml|xml|[jy]|\d*)$/.test(value));
  if (odd) deny(`${shown(`yq ${odd.word} ${odd.value}`)} means something else to the other yq`, "Leave it out");
  const [filter = "", ...files] = operands.slice(/^(e|eval|ea|eval-all)$/.test(operands[0] ?? "") ? 1 : 0);
  checkFilter(filter);
  checkFilter(filter, YQ_UNSAFE);
  const mayBeFile = files.length === 0 || /^[^|( ]*\//.test(filter);
  for (const file of mayBeFile ? [filter, ...files] : files) checkRead(place, file);
}
