import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isInside } from "../platform/files.ts";
import { deny, denyFirmly } from "./denial.ts";
import { allowsSomeEdit, decidingRule, type Rule, type RuleAction } from "./rule.ts";
import type { Scope } from "./tool_call.ts";
import { ANY, FILE, FOUND, isKnown, shown } from "./unknown.ts";

/** Where a command runs, and under which rules. */
export interface Place {
  rules: readonly Rule[];
  scope: Scope;
  cwd: string;
  /** Set once it is established that no name in the worktree could be taken for an option. */
  hasPlainNames?: boolean;
  /** Shared by the whole call: the reasons to ask the user before it runs, although the rules allow it. */
  doubts?: string[];
}

/** What the shell passes in place of `<(command)`. */
export const PIPE_PATH = "/dev/fd/63";

const SOURCES = ["/dev/null", "/dev/stdin", PIPE_PATH];
const SINKS = ["/dev/null", "/dev/stdout", "/dev/stderr"];
const CREDENTIALS = /^(\.env([.-].*)?|\.envrc|[._]netrc|\.git-credentials|\.pgpass|id_(rsa|dsa|ecdsa|ed25519))$/i;
const SAMPLES = /[.-](example|sample|template|dist|defaults)$/i;

/** Where the programs find a repository's agents, hooks and settings, and PABLO its sources and policies. */
export const AGENT_FILES = new RegExp(
  "(^|/)(\\.(pablo|opencode|codex|gemini|agents|mcp\\.json)|opencode\\.jsonc?" +
    "|\\.claude(?!/(worktrees|agent-memory|agent-memory-local)/)" +
    "|\\.github/(agents|chatmodes|copilot|extensions|hooks|prompts|skills))(/|$)",
  "i",
);

export function isCredential(path: string): boolean {
  return CREDENTIALS.test(basename(path)) && !SAMPLES.test(path);
}

export function isSink(path: string): boolean {
  return SINKS.includes(path);
}

/** The file that the system would open. A `..` climbs from where a link leads, so the path cannot be tidied first. */
export function locate({ scope, cwd }: Place, path: string): string {
  const expanded = /^~(\/|$)/.test(path) ? `${scope.home ?? "/"}${path.slice(1)}` : path;
  const whole = isAbsolute(expanded) ? expanded : `${cwd}/${expanded}`;
  const parts = whole.split("/");
  const mayClimb = !isKnown(whole) && (parts.includes("..") || whole.includes(`/.${FOUND}`));
  if (mayClimb || whole.includes(ANY)) {
    deny(`The path ${shown(path)} is not known until the command runs`, "Print it first, then name it literally");
  }
  if (whole.length > 4096) deny(`The path ${shown(path)} is too long`, "Name a file in the worktree");
  let located = "/";
  for (const part of parts) located = part === ".." ? dirname(scope.files.realPath(located)) : join(located, part);
  return scope.files.realPath(located);
}

export function isInScope(scope: Scope, located: string): boolean {
  return [scope.worktree, ...scope.readable].some((root) => isInside(located, root));
}

/** For a path whose name, size or entries are read, but not its content. */
export function checkListing(place: Place, path: string): string {
  if (SOURCES.includes(path)) return path;
  const located = locate(place, path);
  if (!isInScope(place.scope, located)) {
    deny(`${shown(path)} is outside the worktree`, `Keep to files under ${place.scope.worktree}`);
  }
  return located;
}

export function checkRead(place: Place, path: string): void {
  if (path === "-" || SOURCES.includes(path)) return;
  const located = checkListing(place, path);
  checkNotCredential(path);
  checkNotCredential(located);
  // The shell must not be a way round a rule that closes a file to the read tool.
  const rule = ruleForPath(place, "read", located);
  if (rule?.effect === "deny" && rule.resource !== "*") {
    denyFirmly(`A rule denies reading ${shown(path)}`, "Do without it");
  }
}

export function checkNotCredential(path: string): void {
  if (isCredential(path)) {
    denyFirmly(`${shown(path)} may hold credentials`, "Read a sample such as .env.example, or the code that uses it");
  }
}

export function checkWrite(place: Place, path: string): void {
  if (isSink(path)) return;
  const refuse = (): never =>
    denyFirmly(`This agent may not write to ${shown(path)}`, "Let the output print, and pipe it to head, tail or grep");
  if (!allowsSomeEdit(place.rules)) refuse();
  const located = locate(place, path);
  checkNotAgentFile(place, path, located);
  if (!isInside(located, place.scope.worktree)) {
    deny(`${shown(path)} is outside the worktree`, `Change only files under ${place.scope.worktree}`);
  }
  if (located.includes(FOUND) || located.includes(FILE)) {
    deny(`The file ${shown(path)} is not known until the command runs`, "Name each file to change");
  }
  if (relative(place.scope.worktree, located).toLowerCase().split("/").includes(".git")) {
    deny(`${shown(path)} belongs to git itself`, "Change the files of the worktree, then use git commands");
  }
  checkNotCredential(located);
  if (ruleForPath(place, "edit", located)?.effect !== "allow") refuse();
}

/** A program's trust covers the hook's text, not the policy that it reads, so an agent could lift its own limits. */
export function checkNotAgentFile({ scope, cwd }: Place, path: string, located: string): void {
  if (!scope.isRepositoryAgent) return;
  if ([located, resolve(cwd, path)].some((whole) => AGENT_FILES.test(relative(scope.worktree, whole)))) {
    denyFirmly(`${shown(path)} sets the limits of this repository's agents`, "Describe the change in your answer");
  }
}

/** A rule may name a file from the worktree's top or in full. */
export function ruleForPath({ rules, scope }: Place, action: RuleAction, located: string): Rule | undefined {
  const matches = [relative(scope.worktree, located), located].map((text) => decidingRule(rules, action, text));
  return rules.findLast((rule) => matches.includes(rule));
}

/** The place after `cd` or `git -C`. */
export function moveTo(place: Place, folder: string): Place {
  const located = locate(place, folder);
  const scope = place.scope.scopeAt?.(located) ?? place.scope;
  const moved = { ...place, scope, hasPlainNames: place.hasPlainNames && scope.worktree === place.scope.worktree };
  checkListing(moved, folder);
  return { ...moved, cwd: located };
}
