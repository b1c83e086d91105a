import { loadProfile } from "../../compiler/load_profile.ts";
import { scopeOf } from "../../git/scope_of.ts";
import { EXIT_FAILURE, UsageError } from "../../platform/errors.ts";
import { isDirectory } from "../../platform/files.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import { judge } from "../../policy/judge.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  const command = commandOf(call.list("command"));
  const cwd = folderOf(host, call.text("cwd") ?? ".");
  const { name, rules, isCommand } = await loadProfile(host, call.required("agent"), call.text("project"));
  const { allowed, reason } = judge(rules, { action: "shell", command }, scopeOf(host, cwd, { roams: isCommand }));

  const verdict = allowed ? "allowed" : "denied";
  if (call.wantsJson) terminal.printJson({ agent: name, command, allowed, verdict, reason });
  else terminal.print(`${terminal.paint(allowed ? "green" : "red", verdict)}: ${printable(reason)}`);
  return allowed ? 0 : EXIT_FAILURE;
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
