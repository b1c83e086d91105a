import { scopeOf } from "../../git/scope_of.ts";
import { EXIT_FAILURE, UsageError } from "../../platform/errors.ts";
import { isDirectory } from "../../platform/files.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import { judge } from "../../policy/judge.ts";
import { withAsksAs } from "../../policy/rule.ts";
import type { GuardVerdict } from "../../policy/tool_call.ts";
import type { Call } from "../command.ts";
import { loadProfile, type Profile } from "../load_profile.ts";

const COLOURS = { allowed: "green", ask: "yellow", denied: "red" } as const;

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  const command = commandOf(call.list("command"));
  const cwd = folderOf(host, call.text("cwd") ?? ".");
  const profile = await loadProfile(host, call.required("agent"), { projectName: call.text("project"), cwd });
  const found = verdictOn(host, profile, command, cwd);
  const { allowed, reason } = found;

  const verdict = found.allowed ? "allowed" : found.asks ? "ask" : "denied";
  if (call.wantsJson) terminal.printJson({ agent: profile.name, command, allowed, verdict, reason });
  else terminal.print(`${terminal.paint(COLOURS[verdict], verdict)}: ${printable(reason)}`);
  return allowed ? 0 : EXIT_FAILURE;
}

function verdictOn(host: Host, { rules, isCommand, repository }: Profile, command: string, cwd: string): GuardVerdict {
  if (rules === null) {
    return { allowed: false, asks: true, reason: "It has no permissions, so the program's own settings decide." };
  }
  const call = { action: "shell", command } as const;
  return repository
    ? judge(rules, call, scopeOf(host, cwd, { worktree: repository.top, isRepositoryAgent: true }))
    : judge(withAsksAs(rules, "deny"), call, scopeOf(host, cwd, { roams: isCommand }));
}

/** The user's shell has taken the quotes off separate words, so they are joined only if none could have needed any. */
function commandOf(words: readonly string[]): string {
  if (words.length > 1 && !words.every((word) => /^[\w@%+=:,./^~-]+$/.test(word))) {
    throw new UsageError("Cannot tell how the command was quoted", "Pass all of it as one argument, in quotes.");
  }
  const command = words.join(" ");
  if (command.trim() === "") throw new UsageError("The command to check is empty", "Pass it after --, in quotes.");
  return command;
}

function folderOf(host: Host, typed: string): string {
  const folder = absolutePath(host, typed);
  if (isDirectory(folder)) return folder;
  throw new UsageError(`Cannot check in "${typed}": it is not a folder`, "Give --cwd a folder that exists.");
}
