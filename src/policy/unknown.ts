// Text that exists only once a command runs is written as a marker inside an ordinary string, so that it passes
// through variables and concatenation like any other text. Markers are Unicode noncharacters, refused in input.

/** Any text at all. */
export const ANY = "\uFDD0";
export const NUMBER = "\uFDD1";
/** A commit id or a ref's name: one word that does not begin with a dash. */
export const NAME = "\uFDD2";
/** The name of a file in scope. It may hold spaces or begin with a dash. */
export const FILE = "\uFDD3";
/** The name of a file in scope that has no dash in front, as when `find` prints it behind its starting folder. */
export const FOUND = "\uFDD4";

// A program's output: none, one or several lines of one kind.
export const NUMBERS = "\uFDD5";
export const NAMES = "\uFDD6";
export const FILES = "\uFDD7";
export const FOUND_FILES = "\uFDD8";

// Output that is `ANY` until a filter picks the known part out of it.
export const GITHUB_JSON = "\uFDD9";
export const NUMBERED_LINES = "\uFDDA";
export const COMMIT_LINES = "\uFDDC";

/** Stands between the elements of a shell array. */
export const WORD_BREAK = "\uFDDB";

export const MARKERS = /[\uFDD0-\uFDEF]/g;
const LINE_OF: Record<string, string> = { [NUMBERS]: NUMBER, [NAMES]: NAME, [FILES]: FILE, [FOUND_FILES]: FOUND };

export function isKnown(text: string): boolean {
  return text.search(MARKERS) < 0;
}

/** The text before the first marker. */
export function knownStart(text: string): string {
  return text.split(MARKERS, 1)[0] ?? "";
}

export function isList(text: string): boolean {
  return Object.hasOwn(LINE_OF, text);
}

/** Whether the text stands for output that only a filter can make something of. */
export function needsFilter(text: string): boolean {
  return [GITHUB_JSON, NUMBERED_LINES, COMMIT_LINES].includes(text);
}

/** The output of a command that may also fail and print nothing, which only a list already allows for. */
export function orNothing(output: string): string {
  return isList(output) || needsFilter(output) ? output : ANY;
}

/** What one line of a program's output can be. */
export function lineOf(output: string): string {
  return isList(output) ? LINE_OF[output] ?? ANY : ANY;
}

/** Unlike a number or a ref's name, these can bring syntax into a filter or a format. */
export function mayHoldAnyCharacter(text: string): boolean {
  return [ANY, FILE, FOUND].some((marker) => text.includes(marker));
}

export function mayBeOption(word: string): boolean {
  return word.startsWith(ANY) || word.startsWith(FILE);
}

/** Also true of nothing and of several numbers, which are zero or an error to the shell. */
export function isNumeric(text: string): boolean {
  return /^[\s\d-]*$/.test(text.replaceAll(NUMBER, "1").replaceAll(NUMBERS, "1"));
}

/** The text with each marker as an ellipsis, cut to a length that suits a message. */
export function shown(text: string): string {
  const visible = text.replace(MARKERS, "…");
  return `\`${visible.length > 120 ? `${visible.slice(0, 119).toWellFormed()}…` : visible}\``;
}
