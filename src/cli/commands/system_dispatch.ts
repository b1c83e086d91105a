import { dispatch } from "../../dispatch/dispatch.ts";
import { EXIT_FAILURE, EXIT_INTERRUPTED } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, flag }: Call): Promise<number> {
  const print = (line: string): void => terminal.print(printable(line));
  if (flag("watch")) {
    const { keepDispatching, keepWatching } = await import("../../dispatch/watch/keep_watching.ts");
    const { dispatchInChild, pollInChild } = await import("../../dispatch/watch/child_processes.ts");
    const resident = (await import("../../platform/resident_host.ts")).residentHost(host);
    terminal.note("Watching pull requests, and running the due jobs at every tick. Stop with Ctrl-C.");
    Deno.addSignalListener("SIGINT", () => Deno.exit(EXIT_INTERRUPTED));
    await Promise.all([
      keepWatching(resident, { poll: pollInChild, print }),
      keepDispatching(resident, dispatchInChild),
    ]);
    return 0;
  }
  const { outcome, detail } = await dispatch(host, print);
  if (outcome === "busy") terminal.note("Another dispatcher is running.");
  if (outcome === "ok" || outcome === "busy") return 0;
  terminal.note(printable(`pablo: ${outcome === "failed" ? "Not every job succeeded" : "No job was run"}: ${detail}`));
  terminal.note("Find the cause with: pablo doctor");
  return EXIT_FAILURE;
}
