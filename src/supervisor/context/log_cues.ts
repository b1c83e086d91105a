import type { LogLine } from "./log_lines.ts";

/** How much a line, read alone, says about a failure. */
export const WEIGHTS = { failure: 10, trouble: 6, mention: 3, detail: 2, plain: 0, routine: -1 } as const;

export interface Cue {
  weight: number;
  /** Lines of one kind, such as a compiler's hundred errors, compete with each other. */
  kind: string;
}

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** A test's name may hold any word, so these are looked for first. */
const ROUTINE = anyOf(
  "",
  /^\s*(?:ok\b|PASS\b|[✓✔√○↓]|=== (?:RUN|PAUSE|CONT)|--- (?:PASS|SKIP)|\[command\]|remote: [CE]\w+ objects)/,
  /^\s*(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Requirement already|Unpacking|Setting up|Get:\d+) (?!.*(?:rror:|failed))/,
  /^\S+\.py::(?!.* ERROR\b(?![:-]))|: [✓✅] /,
  /\b(?:PASSED|SKIPPED|XFAIL|XPASS)\b|\.\.\. ?(?:ok|skipped|ignored|Passed|Skipped)\b/,
  /\bFailures: 0, Errors: 0\b|^test result: ok/,
);

const FAILURE = anyOf(
  "",
  /\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?: ?\[[\w/-]+\]| [A-Z]+\d+)?:(?!:)/,
  /\bFAIL(?:ED|URES?)?\b|\[ERROR\]|\bERR!|^\s*(?:ERROR|error|npm error|not ok)\b|\d:\d+\s+error\s/,
  /\b\w*(?:Error|Exception|Failure)(?::(?!:)| \[\w+\]:)|^[\w.]+(?:Error|Exception)$/,
  /^E {2,}|^\s*[●✕✗✘×✖❌] (?!Console)|^_{3,} .+ _{3,}$|\.\.\. ?Failed$/,
  /\b[1-9]\d* (?:[Ff]ailed|failing|failures?|errors?)\b/,
  /Traceback \(most|panicked at|Caused by:|Segmentation fault|Fatal \w+ error|undefined reference|\*\*\* /,
);

const TROUBLE = anyOf(
  "i",
  /\b(?:not found|no such file|denied|timed out|refused|killed|out of memory|no space left|core dumped)\b/,
  /\b(?:sig(?:segv|abrt|kill|bus)|data race|deadlock|unable to|could not|cannot|failed (?:to|with)|assertion)\b/,
  /\bexit(?:ed with)? (?:code|status):? [1-9]/,
);

/** Not as part of a path, a flag or a package's name. */
const MENTION = /(?<![\w/.-])(?:errors?|fail(?:s|ed|ures?|ing)?|exception|invalid|missing|unexpected)(?![\w/-])/i;

/** A place in a source file, a comparison, or a line of a diff. */
const DETAIL =
  /\w\.[a-z]{1,5}(?::\d|\(\d+,|", line \d)|\b(?:expected|received|actual|got|want|left|right)\b|^\s*[-+>] /i;

const HARMLESS = /\bwarn(?:ing)?\b|Warning\b|\bdeprecated\b/i;
const LIBRARY_FRAME = /^\s*(?:at|File) .*(?:node_modules|node:internal|site-packages|java\.base|org\.junit|\/rustc\/)/;

export function cueOf({ text, role, isRed }: LogLine): Cue {
  if (role === "verdict") return { weight: WEIGHTS.failure, kind: role };
  if (role !== "output") return { weight: WEIGHTS.plain, kind: "" };
  if (ROUTINE.test(text) && !/\bFAIL/.test(text) || LIBRARY_FRAME.test(text)) {
    return { weight: WEIGHTS.routine, kind: "" };
  }
  const failure = FAILURE.exec(text);
  if (failure) return { weight: WEIGHTS.failure, kind: failure[0].replace(/^_.*|[\d\s]/g, "") };
  if (HARMLESS.test(text)) return { weight: WEIGHTS.plain, kind: "" };
  const trouble = TROUBLE.exec(text);
  if (trouble) return { weight: WEIGHTS.trouble, kind: trouble[0] };
  if (isRed || MENTION.test(text)) return { weight: WEIGHTS.mention, kind: isRed ? "red" : "mention" };
  return { weight: DETAIL.test(text) ? WEIGHTS.detail : WEIGHTS.plain, kind: "" };
}
