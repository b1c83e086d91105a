import { deny, denyForm } from "../denial.ts";
import { checkNotCredential, checkRead } from "../paths.ts";
import { isKnown, shown } from "../unknown.ts";
import { has, valuesOf } from "./options.ts";
import { each, type ProgramCall, type ProgramTable } from "./program.ts";
import { checkSearch } from "./text_checks.ts";
import { SEARCH_OPTIONS } from "./text_tools.ts";

/**
 * The revision and diff options number in the hundreds, of which three do harm. The rest are listed only where it
 * matters whether they take a value: after one that is not listed, `--` may be that value.
 */
const DIFF = `output> ext-diff! O< # p|u|patch s|no-patch w b R a z r t c m M? C? B? U? S= G= I= stat? numstat shortstat
  name-only name-status summary raw cached staged quiet exit-code check color? no-color no-ext-diff word-diff? unified?
  diff-filter= merge-base no-index ours theirs base W|function-context ignore-all-space find-renames? no-renames text`;
const LOG = `${DIFF} n|max-count= i E F g oneline graph all follow reverse merges no-merges first-parent decorate?
  left-right merge full-history pretty? format? date= author= committer= grep= since= until= after= before= skip= count`;

const REF_FILTERS = `contains= no-contains= merged= no-merged= points-at= sort= format= color? no-color column?
  no-column i|ignore-case omit-empty`;

const CONFIG_READS = ["get", "get-all", "get-regexp", "get-urlmatch", "l"];

/** From the option lists of git 2.39 and 2.56. */
export const GIT_READS: ProgramTable = {
  ...each("git", "log, show, whatchanged", {
    options: `${LOG} L=`,
    open: true,
    operands: "revisions",
    check: (call) => valuesOf(call, "L").forEach((range) => checkNotCredential(range.split(":").at(-1) ?? "")),
  }),
  ...each("git", "rev-list, diff-tree, diff-index, diff-files, range-diff", {
    options: LOG,
    open: true,
    operands: "revisions",
  }),
  // These drop their operands and `--` before they hand the rest on, so no word can be taken for a value.
  ...each("git", "stash list, stash show", {
    options: "output> ext-diff! O<",
    open: true,
    operands: "revisions",
    check: checkNoSeparator,
  }),
  // Given a path outside the repository, it compares plain files.
  "git diff": { options: DIFF, open: true },
  "git shortlog": { options: "output> ext-diff! O< s n e c", open: true, operands: "revisions" },
  ...each("git", "blame, annotate", {
    options:
      "output> ext-diff! O< contents< S< ignore-revs-file< ignore-rev= L= w e s l p M? C? porcelain line-porcelain",
    open: true,
    operands: "revisions",
  }),
  "git reflog": { options: LOG, open: true, operands: "revisions", check: checkReflog },
  ...each("git", "status, merge-base, name-rev, describe, cherry, show-ref, show-branch, count-objects, ls-tree", {
    options: "",
    open: true,
    operands: "text",
  }),
  ...each("git", "check-attr, check-ignore, check-ref-format, for-each-ref, patch-id, verify-commit, verify-tag", {
    options: "",
    open: true,
    operands: "text",
  }),
  ...each("git", "rev-parse, var, version, worktree list, notes list, notes show", {
    options: "",
    open: true,
    operands: "text",
  }),
  "git check-mailmap": { options: "stdin", operands: "text" },
  "git cat-file": { options: "p t s e", open: true, operands: "revisions" },
  "git ls-files": { options: "X|exclude-from< x|exclude= exclude-standard", open: true, operands: "text" },
  "git hash-object": { options: "t= stdin no-filters w!" },
  "git help": { options: "a|all g|guides m|man", operands: "text" },
  "git grep": {
    options: `${SEARCH_OPTIONS} # O|open-files-in-pager! cached no-index untracked exclude-standard no-exclude-standard
      recurse-submodules I textconv no-textconv r|recursive no-recursive max-depth= E|extended-regexp G|basic-regexp
      P|perl-regexp column h H full-name name-only L|files-without-match z|null color? no-color break heading threads=
      p|show-function W|function-context and or not all-match`,
    operands: "text",
    check: checkSearch,
  },
  "git branch": {
    options: `${REF_FILTERS} l|list a|all r|remotes v|verbose q|quiet show-current abbrev? no-abbrev`,
    operands: "text",
    check: checkOnlyLists,
    instead: "List branches with `git branch -a` or `git branch --list <pattern>`",
  },
  "git tag": {
    options: `${REF_FILTERS} l|list n?`,
    operands: "text",
    check: checkOnlyLists,
    instead: "List tags with `git tag --list <pattern>`",
  },
  "git config": {
    options: `get get-all get-regexp get-urlmatch l|list global system local worktree f|file< blob= all regexp z|null
      name-only show-origin show-scope show-names type= bool int path includes no-includes default=`,
    operands: "text",
    check: checkConfig,
    instead: "Read a setting with `git config --get <name>`",
  },
  "git remote": { options: "v|verbose n push all", operands: "text", check: onlySubcommands("show", "get-url") },
  "git submodule": {
    options: "q|quiet cached recursive files",
    operands: "text",
    check: onlySubcommands("status", "summary"),
  },
  "git symbolic-ref": { options: "q|quiet short recurse no-recurse", operands: "text", check: checkSymbolicRef },
  "git ls-remote": {
    options: "q|quiet t|tags h|heads b|branches refs get-url sort= exit-code symref",
    operands: "text",
    check: checkRemoteAddress,
  },
};

/** An operand is a pattern only when an option asks for a list. Otherwise it names the ref to create. */
function checkOnlyLists(call: ProgramCall): void {
  const [operand] = call.operands;
  if (operand === undefined || has(call, "l", "n", "contains", "no-contains", "merged", "no-merged", "points-at")) {
    return;
  }
  denyForm(operand, `${shown(`${call.name} ${operand}`)} creates a ref`, `Look for one with \`${call.name} --list\``);
}

function checkConfig(call: ProgramCall): void {
  const [first = "", second] = call.operands;
  // git config stops reading options at its first operand, so a later one, or even `--`, would be the value to set.
  const late = call.options.find(({ position }) => position > (/^(get|list)$/.test(first) ? 1 : 0));
  const isOneName = second === undefined && !call.separator && isKnown(first) && (first === "" || first.includes("."));
  if (!late && (has(call, ...CONFIG_READS) || first === "get" || first === "list" || isOneName)) return;
  denyForm(first, "This form of `git config` changes a setting", "Read one with `git config --get <name>`");
}

function checkNoSeparator({ name, separator }: ProgramCall): void {
  if (separator !== undefined) deny(`${shown(name)} reads options even after \`--\``, "Leave out the `--`");
}

function checkReflog({ operands: [first = ""] }: ProgramCall): void {
  if (!isKnown(first) || /^(expire|delete|drop|write)$/.test(first)) {
    denyForm(first, `${shown(`git reflog ${first}`)} may change the reflog`, "Use `git reflog show`");
  }
}

function onlySubcommands(...names: string[]): (call: ProgramCall) => void {
  return ({ name, operands: [first] }) => {
    if (first === undefined || names.includes(first)) return;
    denyForm(first, `${shown(`${name} ${first}`)} does more than read`, `Use \`${name}\` with ${names.join(" or ")}`);
  };
}

function checkSymbolicRef({ operands: [, target] }: ProgramCall): void {
  if (target !== undefined) denyForm(target, "`git symbolic-ref` with two operands moves a ref", "Give only one");
}

function checkRemoteAddress({ operands: [address], place }: ProgramCall): void {
  if (address === undefined || /^(https?|ssh|git):\/\/\w|^\w+@\w[\w.-]*:/.test(address)) return;
  if (address.includes(":")) deny(`The address ${shown(address)} may start a helper program`, "Name a remote");
  checkRead(place, address);
}
