// The files of this folder model how each real program reads what PABLO emits, as observed on the programs themselves.
// They share no code with the emitters or the guard, so that one mistake cannot be made on both sides.
import assert from "node:assert/strict";
import { parse } from "yaml";

/** What becomes of a call that the guard says nothing about. */
export type Outcome =
  /** The model is not given the tool. */
  | "not offered"
  /** Refused, and the guard's approval would not change that. */
  | "blocked"
  /** Refused, unless the guard approves it. */
  | "needs approval"
  /** Left to the program's own list of harmless reads. */
  | "built-in read"
  | "granted";

export interface NativeAgent {
  /** Whether the program would call the guard before every tool call. */
  guarded: boolean;
  /** Explicit shell denies, in the program's own spelling. */
  shellDenies: string[];
  /** The action `other` stands for a tool that PABLO does not know. */
  outcome(action: string, text: string): Outcome;
}

const expressions = new Map();

/** `*` matches anything, and a final ` *` is optional. `anyCharacter` is a program's one-character wildcard. */
export function matches(pattern, text, anyCharacter = "") {
  const key = `${anyCharacter}\n${pattern}`;
  if (!expressions.has(key)) {
    const optional = pattern.endsWith(" *");
    const source = [...optional ? pattern.slice(0, -2) : pattern]
      .map((character) => character === "*" ? ".*" : character === anyCharacter ? "." : RegExp.escape(character));
    expressions.set(key, new RegExp(`^${source.join("")}${optional ? "( .*)?" : ""}$`, "s"));
  }
  return expressions.get(key).test(text);
}

export function contentOf(files, path) {
  const found = files.filter((file) => file.path === path);
  assert.equal(found.length, 1, `Expected one ${path}`);
  return found[0].content;
}

export function readJson(files, path) {
  return JSON.parse(contentOf(files, path));
}

/** The programs' parsers follow either version of YAML, so the frontmatter must mean the same in both. */
export function readMarkdown(files, path) {
  const [, header, body] = /^---\n(.*?\n)---\n\n?(.*)$/s.exec(contentOf(files, path));
  const fields = parse(header, { version: "1.2" });
  assert.deepEqual(parse(header, { version: "1.1" }), fields);
  return { fields, body: body.trimEnd() };
}

/** The values of a flag, given as `--flag=value` or as the words up to the next flag. */
export function flagValues(flags, name) {
  const values = [];
  let isOpen = false;
  for (const word of flags) {
    if (word.startsWith(`${name}=`)) values.push(word.slice(name.length + 1));
    if (word.startsWith("--")) isOpen = word === name;
    else if (isOpen) values.push(word);
  }
  return values;
}
