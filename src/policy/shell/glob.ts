import { deny } from "../denial.ts";
import { checkListing, isInScope, locate } from "../paths.ts";
import { ANY, FILE, isKnown, shown } from "../unknown.ts";
import { type Context, type ShellState, spend } from "./context.ts";

const TOKEN = /\\[^]|\[[!^]?\]?(?:\[:\w+:\]|\\[^]|[^\]\\]){0,64}?\]|[^]/gu;

/** Makes text stand for itself in a pattern. */
export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]]/g, "\\$&");
}

export function matchesGlob(pattern: string, text: string): boolean {
  const tokens = tokensOf(pattern);
  const characters = [...text];
  let [token, character, star, resume] = [0, 0, -1, 0];
  while (character < characters.length) {
    if (tokens[token] === "*") [star, resume] = [token++, character];
    else if (matchesOne(tokens[token], characters[character] ?? "")) [token, character] = [token + 1, character + 1];
    else if (star >= 0) [token, character] = [star + 1, ++resume];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === "*");
}

/** The words that the shell makes of a pattern: the files that match, or else the pattern's own text. */
export function expandGlob(pattern: string, state: ShellState, context: Context): string[] {
  const text = unescaped(pattern);
  if (!hasWildcard(pattern)) return [text];
  if (!isKnown(pattern + state.cwd)) {
    const unknown = tokensOf(pattern).map((token) => isWildcard(token) ? FILE : unescaped(token)).join("");
    const word = /(^|\/)\.[*?[]/.test(pattern) ? ANY : unknown;
    return [word, word];
  }
  let paths = [""];
  const parts = pattern.split("/");
  for (const [index, part] of parts.entries()) {
    const slash = index < parts.length - 1 ? "/" : "";
    const isLiteral = !hasWildcard(part) && !parts.slice(0, index).some(hasWildcard);
    spend(context, 1 + index / 50);
    paths = paths.flatMap((folder) => {
      if (isLiteral || ["", ".", ".."].includes(part)) return [folder + unescaped(part) + slash];
      if (part === "**" && slash) return foldersBelow(folder, state, context);
      return matchesIn(folder, part, state, context).map((name) => folder + name + slash);
    });
  }
  const risky = paths.find((path) => path.startsWith("-") || !isKnown(path));
  if (risky) deny(`${shown(text)} matches ${shown(risky)}, which reads as an option`, "Begin the pattern with ./");
  return paths.length > 0 ? paths : [text];
}

function matchesIn(folder: string, pattern: string, state: ShellState, context: Context): string[] {
  const names = state.scope.files.list(locate(state, folder));
  spend(context, 1 + names.length * (0.1 + pattern.length / 200));
  // Older shells let `.*` match the parent folder.
  const candidates = pattern.startsWith(".") ? [...names, ".."] : names.filter((name) => !name.startsWith("."));
  const matches = candidates.filter((name) => matchesGlob(pattern, name));
  if (matches.length > 0) checkListing(state, folder);
  return matches;
}

/** `**` is one level in Bash and any number in zsh. This covers both. */
function foldersBelow(folder: string, state: ShellState, context: Context): string[] {
  const found = [folder];
  for (const parent of found) {
    const located = locate(state, parent);
    for (const name of matchesIn(parent, "*", state, context)) {
      spend(context, 1);
      const child = locate(state, parent + name);
      const isLink = child !== `${located}/${name}`;
      const isWalked = isLink ? parent === folder && isInScope(state.scope, child) : true;
      if (state.scope.files.list(child).length === 0) continue;
      if (isWalked) found.push(`${parent}${name}/`);
      else if (parent === folder) checkListing(state, parent + name);
    }
  }
  return found;
}

function tokensOf(pattern: string): string[] {
  return pattern.match(TOKEN) ?? [];
}

function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern) && tokensOf(pattern).some(isWildcard);
}

function isWildcard(token: string): boolean {
  return token === "*" || token === "?" || (token.startsWith("[") && token.length > 1);
}

function unescaped(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}

function matchesOne(token: string | undefined, character: string): boolean {
  if (token === undefined) return false;
  if (!isWildcard(token)) return unescaped(token) === character;
  // A range or a class depends on the locale, so it is taken to match any character.
  return !/^\[[\w.]+\]$/.test(token) || token.slice(1, -1).includes(character);
}
