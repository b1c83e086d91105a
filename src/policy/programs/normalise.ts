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

/** How the tool of a forge or tracker spells its subcommands. */
interface Subcommands {
  /** Short names, level by level. */
  aliases: Record<string, string>[];
  /** Options that may come before the subcommand. One that is a word by itself takes the next as its value. */
  global?: RegExp;
  depth: number;
  /** Its own groups. Any other first word may be an extension or an alias, which even `--help` would run. */
  groups: RegExp;
}

const REPO_OPTION = /^(-R|--repo)(=.*)?$|^-R./;
const WORKSPACE_OPTION = /^--workspace(=.*)?$/;

const SUBCOMMANDS: Record<string, Subcommands> = {
  gh: {
    aliases: [{ rs: "ruleset" }, { ls: "list", new: "create", co: "checkout" }],
    global: REPO_OPTION,
    depth: 2,
    groups: /^(api|auth|cache|issue|label|pr|project|release|repo|ruleset|run|search|secret|status|variable|workflow)$/,
  },
  glab: {
    aliases: [{ pipe: "ci", pipeline: "ci" }, { ls: "list", show: "view", new: "create" }],
    global: REPO_OPTION,
    depth: 2,
    groups: /^(api|auth|ci|issue|label|mr|release|repo)$/,
  },
  tea: {
    aliases: [
      { pr: "pulls", pull: "pulls", i: "issues", issue: "issues", login: "logins", action: "actions" },
      { ls: "list", c: "create" },
      { ls: "list", show: "view", get: "view", log: "logs" },
    ],
    depth: 3,
    groups: /^(actions|api|issues|logins|pulls)$/,
  },
  linear: {
    aliases: [
      {
        i: "issue",
        t: "team",
        p: "project",
        m: "milestone",
        l: "label",
        cy: "cycle",
        doc: "document",
        docs: "document",
      },
      { v: "view", l: "list", q: "query", d: "delete" },
    ],
    global: WORKSPACE_OPTION,
    depth: 4,
    groups: /./,
  },
  acli: { aliases: [], global: WORKSPACE_OPTION, depth: 4, groups: /^(?!rovodev$)/ },
};

/** Sets global options aside and spells out aliases, so that one rule covers every way to write a command. */
export function normalise([name = "", ...args]: string[], place: Place): Normalised {
  if (name === "git") return normaliseGit(args, place);
  if (name === "[") return { words: ["test", ...args.slice(0, args.at(-1) === "]" ? -1 : undefined)], place };
  const subcommands = Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;
  return { words: subcommands ? normaliseService(name, args, subcommands) : [name, ...args], place };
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

function normaliseService(
  name: string,
  args: string[],
  { aliases: levels, global, depth, groups }: Subcommands,
): string[] {
  const path: string[] = [];
  const rest = [...args];
  while (rest.length > 0 && !tableEntryFor([name, ...path])) {
    const word = rest.shift() ?? "";
    if (name === "tea" && path.length === 1 && /^\d+$/.test(word)) {
      // `tea pulls 12` has no verb. It gets one, since a rule for `tea pulls *` would cover `tea pulls merge` too.
      path.push("view");
      rest.unshift(word);
      break;
    } else if (global?.test(word)) {
      if (/^(-R|--repo|--workspace)$/.test(word)) rest.shift();
    } else if (word.startsWith("-") || path.length >= depth) {
      // These tools accept options ahead of a subcommand, which would hide it from the rules.
      if (path.length < 2 && rest.length > 0) deny(`${shown(word)} comes before the subcommand`, "Put it after it");
      rest.unshift(word);
      break;
    } else {
      if (path.length < 2) checkSubcommand(word);
      const aliases = levels[path.length] ?? {};
      path.push(Object.hasOwn(aliases, word) ? aliases[word] ?? word : word.replace(/\s/g, "_"));
    }
  }
  if (rest.length === 1 && rest[0] === "--version" && path.length === 0) return [name, "version"];
  const isOwn = path[0] === undefined || groups.test(path[0]);
  const isHelp = rest.length === 1 && (rest[0] === "--help" || (rest[0] === "-h" && path.length < 2)) && isOwn;
  return isHelp ? [name, "help", ...path] : [name, ...path, ...rest];
}

function checkSubcommand(word: string): void {
  if (!isKnown(word) || /\s/.test(word)) deny(`The subcommand ${shown(word)} is not a plain word`, "Spell it out");
}
