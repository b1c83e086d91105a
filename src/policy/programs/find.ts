import { deny, denyForm } from "../denial.ts";
import { checkListing, isCredential } from "../paths.ts";
import { ANY, FOUND, isKnown, mayBeOption, shown } from "../unknown.ts";
import type { ProgramCall } from "./program.ts";

const SWITCHES = new RegExp(
  "^([()!,]|-(a|and|o|or|not|print|print0|ls|prune|quit|true|false|empty|depth|xdev|mount|daystart|noleaf" +
    "|readable|writable|executable|nouser|nogroup|help|-help|-version))$",
);
const WITH_VALUE = new RegExp(
  "^-(i?(name|path|wholename|regex|lname)|regextype|x?type|(max|min)depth|size|perm|user|group|uid|gid|links|inum" +
    "|[acm](time|min)|[ac]?newer|newer[aBcm][aBcmt]|samefile|fstype|printf)$",
);

/** Whether the files that a search lists could be ones that may not be named as an operand. */
export function mayListForbiddenFiles(args: readonly string[]): boolean {
  return args.some((word, index) => {
    const isExcluded = /^(!|-not)$/.test(args[index - 2] ?? "");
    return word.split("/").includes("..") || (!isExcluded && isCredential(word.replace(/^--\w+=|[*?\\^$]/g, "")));
  });
}

export function checkFind({ args, place, run }: ProgramCall): void {
  const words = args.slice(/^-[EP]$/.test(args[0] ?? "") ? 1 : 0);
  while (words[0] !== undefined && !/^-|^[(!]$/.test(words[0])) {
    const folder = words.shift() ?? "";
    if (mayBeOption(folder)) deny("A folder of `find` is not known until the command runs", "Begin it with ./");
    checkListing(place, folder);
  }
  const found = mayListForbiddenFiles(args) ? ANY : FOUND;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (WITH_VALUE.test(word)) words.shift();
    else if (word === "-exec") {
      const end = words.findIndex((next, index) => next === ";" || (next === "+" && words[index - 1] === "{}"));
      const command = words.splice(0, end + 1);
      const isBatch = command.pop() === "+";
      // A value that turned out to be `;` would end the command early, and what follows would be read by find.
      if (end < 0 || command.some((part) => !isKnown(part) && part.length < 3)) {
        deny("The end of `find -exec` is unclear", "End it with \\; or {} + and write its arguments literally");
      }
      const filled = command.map((part) => part.replaceAll("{}", found));
      run(filled);
      if (isBatch) run([...filled, found, found]);
    } else if (!SWITCHES.test(word)) {
      denyForm(word, `${shown(`find ${word}`)} is not known to only list files`, "Use -print, or -exec with a reader");
    }
  }
}
