import { dirname } from "node:path";
import { isInside } from "../../platform/files.ts";
import { deny } from "../denial.ts";
import { locate, moveTo, type Place } from "../paths.ts";
import { isKnown, shown } from "../unknown.ts";
import { parseOptions, valuesOf } from "./options.ts";
import { tableEntryFor } from "./table.ts";

/** A command as rules see it, and where it acts. */
interface Normalised {
  words: string[];
  place: Place;
}

const GIT_OPTIONS = "C= c= P|no-pager no-optional-locks literal-pathspecs glob-pathspecs noglob-pathspecs " +
  "icase-pathspecs no-replace-objects no-advice no-lazy-fetch";

const LEASE = ["--force-with-lease", "--force-if-includes"];

const HARMLESS_GIT_SETTINGS = new RegExp(
  "^((color|advice|column|grep)\\.[\\w.]+(=.*)?|core\\.pager=(cat)?|pager\\.[\\w-]+=(false|cat|0|no|off)" +
    "|(core|sequence)\\.editor=(true|:)|core\\.fsmonitor=false|log\\.showsignature=false" +
    "|(core\\.(quotepath|abbrev|whitespace)|log\\.(date|decorate|follow|mailmap)|merge\\.conflictstyle" +
    "|diff\\.(renames|renamelimit|algorithm|context|noprefix|mnemonicprefix|colormoved)|status\\.\\w+)=[\\w,-]*)$",
  "i",
);

/** Short names of subcommands, level by level. */
const ALIASES: Record<string, Record<string, string>[]> = {
  gh: [{ rs: "ruleset" }, { ls: "list", new: "create", co: "checkout" }],
  linear: [
    { i: "issue", t: "team", p: "project", m: "milestone", l: "label", cy: "cycle", doc: "document", docs: "document" },
    { v: "view", l: "list", q: "query", d: "delete" },
  ],
  acli: [],
};

/** The groups of gh itself. Any other first word may be an extension or an alias, which even `--help` would run. */
const GH_GROUPS =
  /^(api|auth|cache|issue|label|pr|project|release|repo|ruleset|run|search|secret|status|variable|workflow)$/;

/** Sets global options aside and spells out aliases, so that one rule covers every way to write a command. */
export function normalise([name = "", ...args]: string[], place: Place): Normalised {
  if (name === "git") return normaliseGit(args, place);
  if (name === "[") return { words: ["test", ...args.slice(0, args.at(-1) === "]" ? -1 : undefined)], place };
  return { words: Object.hasOwn(ALIASES, name) ? normaliseService(name, args) : [name, ...args], place };
}

function normaliseGit(args: string[], start: Place): Normalised {
  const parsed = parseOptions("git", { options: GIT_OPTIONS, optionsFirst: true }, args);
  for (const setting of valuesOf(parsed, "c")) {
    if (!HARMLESS_GIT_SETTINGS.test(setting)) {
      deny(`${shown(`git -c ${setting}`)} could change what git runs or writes`, "Run it without that setting");
    }
  }
  const place = valuesOf(parsed, "C").reduce(moveTo, start);
  checkNotEmbeddedRepository(place);
  const asked = parsed.options.find(({ name }) => name === "help" || name === "version")?.name;
  const words = ["git", ...(asked ? [asked] : []), ...parsed.operands];
  checkSubcommand(words[1] ?? "");
  return { words: words[1] === "push" ? withLeaseFirst(words) : words, place };
}

/** Lets a rule for a leased push be a plain prefix, which is all that a runtime's own rules can match. */
function withLeaseFirst(words: string[]): string[] {
  if (words.includes("--") || !LEASE.every((option) => words.includes(option))) return words;
  return [...words.slice(0, 2), ...LEASE, ...words.slice(2).filter((word) => !LEASE.includes(word))];
}

/** A branch can carry a folder laid out as a bare repository, whose settings would make git run programs. */
function checkNotEmbeddedRepository(place: Place): void {
  const { worktree, files } = place.scope;
  const cwd = locate(place, ".");
  if (!isKnown(cwd)) deny("The folder that git would run in is not known", "Name it literally");
  for (let folder = cwd; folder !== worktree && isInside(folder, worktree); folder = dirname(folder)) {
    const names = files.list(folder);
    if (names.includes("HEAD") && (names.includes("objects") || names.includes("commondir"))) {
      if (!folder.split("/").includes(".git")) {
        deny(`${shown(folder)} is a repository of its own`, "Run git from the top");
      }
    }
  }
}

function normaliseService(name: string, args: string[]): string[] {
  const path: string[] = [];
  const rest = [...args];
  while (rest.length > 0 && !tableEntryFor([name, ...path])) {
    const word = rest.shift() ?? "";
    const global = name === "gh" ? /^(-R|--repo)(=.*)?$|^-R./ : /^--workspace(=.*)?$/;
    if (global.test(word)) {
      if (/^(-R|--repo|--workspace)$/.test(word)) rest.shift();
    } else if (word.startsWith("-") || path.length >= (name === "gh" ? 2 : 4)) {
      // Both command-line libraries accept options ahead of a subcommand, which would hide it from the rules.
      if (path.length < 2 && rest.length > 0) deny(`${shown(word)} comes before the subcommand`, "Put it after it");
      rest.unshift(word);
      break;
    } else {
      if (path.length < 2) checkSubcommand(word);
      const aliases = ALIASES[name]?.[path.length] ?? {};
      path.push(Object.hasOwn(aliases, word) ? aliases[word] ?? word : word.replace(/\s/g, "_"));
    }
  }
  if (rest.length === 1 && rest[0] === "--version" && path.length === 0) return [name, "version"];
  const isOwn = path[0] === undefined || (name === "gh" ? GH_GROUPS.test(path[0]) : path[0] !== "rovodev");
  const isHelp = rest.length === 1 && (rest[0] === "--help" || (rest[0] === "-h" && path.length < 2)) && isOwn;
  return isHelp ? [name, "help", ...path] : [name, ...path, ...rest];
}

function checkSubcommand(word: string): void {
  if (!isKnown(word) || /\s/.test(word)) deny(`The subcommand ${shown(word)} is not a plain word`, "Spell it out");
}
