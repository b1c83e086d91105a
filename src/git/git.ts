import { MINUTE_MS } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { complaintOf, type ProgramOptions, type ProgramResult, runProgram } from "../platform/program.ts";

const READ_LIMIT_MS = 2 * MINUTE_MS;

/** These run hooks, filters or credential helpers, any of which may hang, so their whole group is ended at the limit. */
const SLOW_COMMAND_MINUTES: Record<string, number> = {
  worktree: 15,
  checkout: 15,
  "checkout-index": 15,
  reset: 15,
  rebase: 15,
  merge: 15,
  fetch: 20,
  "ls-remote": 2,
  push: 20,
  submodule: 20,
  clone: 60,
};

/** Nobody is there to answer, and some of git's messages are read by code. */
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_OPTIONAL_LOCKS: "0",
  LANGUAGE: "en",
};

export type GitOptions = Omit<ProgramOptions, "cwd">;

export class GitError extends PabloError {
  constructor(subcommand: string, readonly result: ProgramResult) {
    super(`git ${subcommand} failed: ${complaintOf(result)}`);
  }
}

/** Runs git, whatever its exit code. It never prompts. */
export function runGit(host: Host, cwd: string, args: string[], options: GitOptions = {}): Promise<ProgramResult> {
  const minutes = SLOW_COMMAND_MINUTES[subcommandOf(args)];
  const settings = { ...options, cwd, env: { ...UNATTENDED, ...options.env } };
  if (minutes === undefined) return runProgram(host, ["git", ...args], { timeoutMs: READ_LIMIT_MS, ...settings });
  return runInGroup(host, ["git", ...args], { timeoutMs: minutes * MINUTE_MS, keepChildren: true, ...settings });
}

/** Git's output without the last newline. A non-zero exit is thrown as a {@link GitError}. */
export async function git(host: Host, cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const result = await runGit(host, cwd, args, options);
  if (result.code !== 0) throw new GitError(subcommandOf(args), result);
  return result.stdout.replace(/\n$/, "");
}

/** The lines of git's output, without empty ones. */
export async function gitLines(host: Host, cwd: string, args: string[], options: GitOptions = {}): Promise<string[]> {
  return (await git(host, cwd, args, options)).split("\n").filter(Boolean);
}

/** The entries of a command that was given `-z`, which may hold any other character. */
export async function gitEntries(host: Host, cwd: string, args: string[]): Promise<string[]> {
  return (await git(host, cwd, args)).split("\0").filter(Boolean);
}

/** For questions that git answers by its exit code: null when that is not zero. */
export async function tryGit(host: Host, cwd: string, args: string[]): Promise<string | null> {
  const { code, stdout } = await runGit(host, cwd, args);
  return code === 0 ? stdout.replace(/\n$/, "") : null;
}

function subcommandOf(args: string[]): string {
  return args.find((arg, index) => !arg.startsWith("-") && !["-c", "-C"].includes(args[index - 1] ?? "")) ?? "";
}
