import { basename, dirname, join } from "node:path";
import { isInside } from "../../platform/files.ts";
import { isCredential, locate, type Place } from "../paths.ts";
import {
  ANY,
  COMMIT_LINES,
  FILE,
  FILES,
  FOUND,
  FOUND_FILES,
  GITHUB_JSON,
  isKnown,
  isList,
  NAMES,
  NUMBER,
  NUMBERED_LINES,
  NUMBERS,
} from "../unknown.ts";
import { mayListForbiddenFiles } from "./find.ts";
import { has, valuesOf } from "./options.ts";
import type { ProgramCall } from "./program.ts";
import { searchedFiles } from "./text_checks.ts";

const NAME_FIELDS =
  /^(id|sha|oid|head_sha|headSha|(head|base)Ref(Name|Oid)|nameWithOwner|full_name|login|default_branch)$/;
const SELECTIONS = /\b(select|sort_by|test|contains|startswith)\([^()]*\)|\bmap\(\s*\)/g;
const NAME_FORMAT = /^(t?format:)?(%[hH]|%\((refname|objectname)(:short)?\))$/;

/**
 * What is known of a program's output from its arguments alone. It lets `git diff $(git merge-base …)` pass, since
 * a commit id cannot be an option. Each entry must hold for every form that it accepts; the default is any text.
 */
const OUTPUTS: Record<string, (call: ProgramCall) => string | false> = {
  echo: ({ args }) => args.every((word) => isKnown(word) && !/^-|\\/.test(word)) && `${args.join(" ")}\n`,
  cat: (call) => call.args.length === 0 && call.stdin !== "" && call.stdin,
  true: () => "",
  pwd: (call) => call.args.length === 0 && call.place.cwd,
  basename: (call) => pathPart(call, basename),
  dirname: (call) => pathPart(call, dirname),
  seq: ({ args }) => args.every((word) => /^\d+$/.test(word) || word === NUMBER) && NUMBERS,
  date: (call) => call.operands.length === 1 && /^\+%[YsF](%[YmdHMSFT]|[\w:-])*$/.test(call.operands[0] ?? "") && NAMES,
  wc: (call) => call.args.length === 1 && call.operands.length === 0 && has(call, "l", "c", "w") && NUMBERS,
  head: (call) => sameLines(call, "#", "n"),
  tail: (call) => sameLines(call, "#", "n"),
  sort: (call) => sameLines(call, "u", "r", "n", "V", "z"),
  uniq: (call) => sameLines(call),
  cut: ({ args, stdin }) =>
    (stdin === NUMBERED_LINES && /^-d ?: -f ?1$|^-f ?1 -d ?:$/.test(args.join(" ")) && NUMBERS) ||
    (stdin === COMMIT_LINES && /^-d {1,2} -f ?1$|^-f ?1 -d {1,2}$/.test(args.join(" ")) && NAMES),
  awk: ({ args, stdin }) => stdin === COMMIT_LINES && /^\{ ?print \$1 ?\}$/.test(args.join(";")) && NAMES,
  jq: ({ args, stdin }) => stdin === GITHUB_JSON && fieldKind(args.filter((word) => word !== "-r").join(";")),
  ls: (call) => only(call, "1", "d", "t", "r") && fileList(call),
  find: (call) =>
    !call.args.some((word) => /^-(exec|printf|ls|-?help|-version)$/.test(word)) && fileList(call) && FOUND_FILES,
  grep: search,
  rg: search,
  "git grep": search,
  "git ls-files": (call) =>
    only(call, "z", "m", "o", "c", "others", "modified", "cached", "exclude-standard") && fileList(call),
  "git ls-tree": (call) => has(call, "name-only") && only(call, "name-only", "r", "z") && fileList(call),
  "git diff": changedFiles,
  "git diff-tree": changedFiles,
  "git merge-base": (call) => only(call, "a", "all", "fork-point", "octopus") && NAMES,
  "git rev-parse": revParse,
  "git rev-list": (call) => has(call, "count") ? only(call, "count", "no-merges") && NUMBERS : selects(call) && NAMES,
  "git log": (call) =>
    (selects(call, "format", "pretty") && isNameFormat(call) && NAMES) ||
    (has(call, "oneline") && selects(call, "oneline") && COMMIT_LINES),
  "git describe": (call) => only(call, "tags", "abbrev", "always") && NAMES,
  "git symbolic-ref": (call) => only(call, "q", "short") && NAMES,
  "git tag": (call) => only(call, "l", "sort", "contains", "merged", "points-at") && NAMES,
  "git branch": (call) => call.args.join(" ") === "--show-current" && NAMES,
  "git for-each-ref": (call) => only(call, "format", "sort", "count") && isNameFormat(call) && NAMES,
};

export function outputOf(call: ProgramCall): string {
  if (has(call, "help", "version")) return ANY;
  const output = call.name.startsWith("gh ") ? gitHubOutput(call) : OUTPUTS[call.name]?.(call) ?? false;
  return output === false ? ANY : output;
}

/** What two commands print when either or both may run. */
export function joinOutputs(first: string, second: string): string {
  const kindOf = (output: string): string => {
    if (/^\d+\n$/.test(output)) return NUMBERS;
    return /^\w[\w/-]*\n$/.test(output) ? NAMES : output;
  };
  const [kind = "", other] = new Set([first, second].filter(Boolean).map(kindOf));
  return other === undefined && (isList(kind) || kind === "") ? kind : ANY;
}

function only({ options }: ProgramCall, ...names: string[]): boolean {
  return options.every((option) => names.includes(option.name));
}

function sameLines(call: ProgramCall, ...options: string[]): string | false {
  const hasLines = isList(call.stdin) || call.stdin === NUMBERED_LINES || call.stdin === COMMIT_LINES;
  return hasLines && call.operands.length === 0 && only(call, ...options) && call.stdin;
}

function fileList(call: ProgramCall): string | false {
  if (mayListForbiddenFiles(call.args)) return false;
  // Other git commands also name files of past commits, which the disk knows nothing of.
  const isUnmerged = valuesOf(call, "diff-filter").join() === "U";
  const isOnDisk = !call.name.startsWith("git ") || call.name === "git ls-files" || isUnmerged;
  const { hasPlainNames, scope } = call.place;
  const isChecked = hasPlainNames && isOnDisk && isInside(locate(call.place, "."), scope.worktree) &&
    call.operands.every((word) => !word.startsWith("/") || isInside(word, scope.worktree));
  return isChecked ? FOUND_FILES : FILES;
}

function changedFiles(call: ProgramCall): string | false {
  const options = "name-only diff-filter cached staged z r no-commit-id merge-base no-renames".split(" ");
  return has(call, "name-only") && only(call, ...options) && fileList(call);
}

function pathPart(
  { args: [path = "", suffix, ...others] }: ProgramCall,
  part: (path: string) => string,
): string | false {
  if (others.length > 0 || path.startsWith("-")) return false;
  if (path === FILE || path === FOUND) return part === basename ? FILE : suffix === undefined && path;
  if (!isKnown(path + (suffix ?? "")) || !/\w$/.test(path)) return false;
  const name = part(path);
  return suffix
    ? part === basename && (name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name)
    : name;
}

function search(call: ProgramCall): string | false {
  const matching = ["e", "E", "F", "P", "i", "w", "v", "x", "m"];
  const files = searchedFiles(call);
  if (has(call, "l", "files")) {
    const choosing = ["r", "R", "I", "s", "Z", "z", "0", "g", "t", "T", ".", "include", "exclude", "exclude-dir"];
    return only(call, "l", "files", "n", ...matching, ...choosing) && fileList(call);
  }
  if (call.name !== "grep") return false;
  if (has(call, "c")) return files.length <= 1 && only(call, "c", ...matching) && NUMBERS;
  if (has(call, "n")) return files.length <= 1 && only(call, "n", ...matching) && NUMBERED_LINES;
  return files.length === 0 && sameLines({ ...call, operands: [] }, ...matching);
}

/** It prints back whatever it does not understand, so its operands must be harmless themselves. */
function revParse(call: ProgramCall): string | false {
  const text = call.args.join(" ");
  if (text === "--show-toplevel") return topFolder(call.place);
  const stateFile = text.match(
    /^--(?:absolute-)?git-dir$|^--git-path (rebase-(merge|apply)(\/[\w-]+)?|[A-Z]+_(HEAD|MSG))$/,
  );
  if (stateFile) {
    const { gitFolder, worktree } = call.place.scope;
    return gitFolder !== undefined && topFolder(call.place) === worktree && join(gitFolder, stateFile[1] ?? "");
  }
  const isPlain = (word: string): boolean =>
    /^[\w@][\w@{}^~./-]*$/.test(word) && !/\/\.\.|--|-[a-zA-Z]$/.test(word) && !isCredential(word);
  const options = ["short", "abbrev-ref", "verify", "q", "quiet", "symbolic-full-name"];
  return only(call, ...options) && call.separator === undefined && call.operands.every(isPlain) && NAMES;
}

function topFolder(place: Place): string | false {
  const { worktree, files } = place.scope;
  const cwd = locate(place, ".");
  for (let folder = cwd; isInside(folder, worktree); folder = dirname(folder)) {
    if (files.list(folder).includes(".git")) return !cwd.split("/").includes(".git") && folder;
    if (folder === worktree) break;
  }
  return false;
}

function selects(call: ProgramCall, ...others: string[]): boolean {
  const options = "# n S G all reverse merges no-merges first-parent follow diff-filter author grep since until " +
    "after before skip max-parents";
  return only(call, ...options.split(" "), ...others);
}

function isNameFormat(call: ProgramCall): boolean {
  const formats = valuesOf(call, "format", "pretty");
  return formats.length > 0 && formats.every((format) => NAME_FORMAT.test(format));
}

function gitHubOutput(call: ProgramCall): string | false {
  // A GraphQL alias can give any field the name of a harmless one, and so can a file that the API returns raw.
  const isOwnShape = call.name === "gh api"
    ? only(call, "q", "paginate") && /^\/?(repos\/|user$)/.test(call.operands[0] ?? "") &&
      !call.operands[0]?.includes("/contents")
    : has(call, "json") && !has(call, "t");
  const filters = valuesOf(call, "q");
  return isOwnShape && (filters.length === 0 ? GITHUB_JSON : filters.length === 1 && fieldKind(filters[0] ?? ""));
}

/** The kind of value that a filter picks from GitHub's JSON, if it only selects and ends in a field of known kind. */
function fieldKind(filter: string): string | false {
  if (filter.length > 500) return false;
  let path = filter.replace(/"[^"\\]*"/g, "");
  for (let depth = 0; depth < 4; depth++) path = path.replace(SELECTIONS, "");
  const field = path.match(/\.(\w+)\s*$/)?.[1];
  if (!field || /[^\s|[\]\d:?.-]/.test(path.replace(/\.\w+|\b(first|last|reverse)\b/g, ""))) return false;
  return field === "databaseId" || field === "number" ? NUMBERS : NAME_FIELDS.test(field) && NAMES;
}
