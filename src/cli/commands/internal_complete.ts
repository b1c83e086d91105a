import type { Host } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";
import { COMMAND_GROUPS } from "../command_groups.ts";
import { expectedAtCursor, type Suggestion } from "../completion.ts";

/** Prints `value<tab>description` lines, or `:files` to leave the word to the shell. */
export async function run(call: Call): Promise<void> {
  const words = call.list("words");
  const expected = expectedAtCursor(COMMAND_GROUPS.flatMap(({ commands }) => commands), words);
  let candidates: Suggestion[];
  if ("candidates" in expected) candidates = expected.candidates;
  else if (expected.lookUp === "path") return call.terminal.print(":files");
  else candidates = (await lookUp(call.host, expected.lookUp)).map((name) => ({ value: expected.prefix + name }));

  for (const { value, description } of candidates.filter(({ value }) => value.startsWith(words.at(-1) ?? ""))) {
    call.terminal.print(printable(description ? `${value}\t${description}` : value));
  }
}

async function lookUp(host: Host, what: "branch" | "project"): Promise<string[]> {
  if (what === "project") {
    const { loadConfig } = await import("../../config/load_config.ts");
    return (await loadConfig(host)).projects.map(({ name }) => name);
  }
  const { listTasks } = await import("../../tasks/task_store.ts");
  return [...new Set(listTasks(host).map(({ branch }) => branch))];
}
