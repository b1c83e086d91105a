// A rule that allows a program says little about the files that it changes. For a repository's agent, a change that
// its edit rules do not cover is never approved ahead: it is noted as a doubt, and the user is asked.
import { join } from "node:path";
import { isInside } from "../../platform/files.ts";
import { Denial, denyFirmly, doubtOf, FirmDenial } from "../denial.ts";
import { checkNotAgentFile, checkRead, checkWrite, locate, type Place, ruleForPath } from "../paths.ts";
import { allowsEditsAtLarge, matchesResource, type Rule } from "../rule.ts";
import { shown } from "../unknown.ts";
import { GIT_CHANGES } from "./git_changes.ts";

/** Programs that change the files they are given. Those that copy change the last one only. */
const CHANGERS =
  /^(rm|rmdir|unlink|shred|mv|touch|mkdir|tee|truncate|chmod|chown|dd|patch|git (rm|mv|restore|checkout))$/;
const COPIERS = /^(cp|ln|install|rsync)$/;

/** Programs that start another command in a way that the guard does not follow. */
export const LAUNCHERS = /^(sudo|doas|nohup|setsid|watch|parallel|flock|chronic|caffeinate|builtin|busybox|trap)$/;

/** `tableName` is the command's entry in the table of programs, if it has one. */
export function noteChanges(words: string[], rule: Rule, place: Place, tableName?: string): void {
  if (!place.scope.isRepositoryAgent) return;
  const length = words[0] === "git" ? 2 : 1;
  const name = words.slice(0, length).join(" ");
  const operands = words.slice(length).filter((word) => !word.startsWith("-")).map((word) => word.replace(/^of=/, ""));
  if (tableName === undefined) noteClosedFiles(words, place);
  if (CHANGERS.test(name) || COPIERS.test(name)) {
    const changed = COPIERS.test(name) && !words.some((word) => /^(-\w*t|--target)/.test(word))
      ? operands.slice(-1)
      : operands;
    if (!changed.map((path) => isCovered(place, name, path)).every(Boolean) || changed.length === 0) {
      place.doubts?.push(`${shown(name)} changes files beyond those that this agent may edit`);
    }
    if (length === 1) return;
  }
  if (LAUNCHERS.test(name)) place.doubts?.push(`The guard cannot follow what ${shown(name)} starts`);
  const onlyReads = tableName !== undefined && !Object.hasOwn(GIT_CHANGES, tableName);
  const isUnnamed = matchesResource(rule.resource, length === 2 ? "git other" : "other");
  if (!onlyReads && isUnnamed && !allowsEditsAtLarge(place.rules)) {
    place.doubts?.push(`${shown(name)} may change files that this agent may not edit`);
  }
}

/** For a form that the table refuses and a rule lets through, such as `find -delete`. */
export function noteLiftedForm(words: string[], place: Place): void {
  if (!place.scope.isRepositoryAgent) return;
  noteClosedFiles(words, place);
  if (!allowsEditsAtLarge(place.rules)) {
    place.doubts?.push(`${shown(words.join(" "))} may change files that this agent may not edit`);
  }
}

/** What an unknown program does with a file cannot be told. A skill's scripts are there to be run, though. */
function noteClosedFiles([name = "", ...args]: string[], place: Place): void {
  const isClosed = (path: string): boolean => {
    try {
      if (!/\/skills\/.+\/./.test(path)) checkNotAgentFile(place, path, locate(place, path));
      checkRead(place, path);
      return false;
    } catch (error) {
      // Most arguments are not paths at all, and the disk may refuse to look one up.
      return error instanceof FirmDenial;
    }
  };
  const closed = args.map((word) => word.replace(/^-[\w-]+=/, "")).filter((word) => !/\s/.test(word)).find(isClosed);
  if (closed) place.doubts?.push(`${shown(name)} is given ${shown(closed)}, which is closed to this agent`);
}

function isCovered(place: Place, name: string, path: string): boolean {
  let located = "";
  if (doubtOf(() => located = locate(place, path))) return false;
  checkNotAgentFile(place, path, located);
  const rule = ruleForPath(place, "edit", located);
  if (rule?.effect === "deny" && rule.resource !== "*") denyFirmly(`A rule denies changing ${shown(path)}`, "Leave it");
  const holdsAgentFiles = isInside(join(place.scope.worktree, ".github"), located);
  return !(holdsAgentFiles && /\b(rm|mv)$/.test(name)) && passes(() => checkWrite(place, path));
}

function passes(check: () => void): boolean {
  try {
    check();
    return true;
  } catch (error) {
    if (error instanceof Denial) return false;
    throw error;
  }
}
