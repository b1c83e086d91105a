import { loadConfig } from "../../config/load_config.ts";
import { dispatch } from "../../dispatch/dispatch.ts";
import { tickMinutes } from "../../dispatch/schedule.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { EXIT_FAILURE, EXIT_INTERRUPTED } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<number> {
  if (!call.flag("watch")) return await dispatchOnce(call);
  const tick = tickMinutes(await loadConfig(call.host));
  call.terminal.note(`Running the due jobs every ${tick} min. Stop with Ctrl-C.`);
  Deno.addSignalListener("SIGINT", () => Deno.exit(EXIT_INTERRUPTED));
  for (;;) await Promise.all([dispatchOnce(call), call.host.sleep(tick * MINUTE_MS)]);
}

async function dispatchOnce({ host, terminal }: Call): Promise<number> {
  const { outcome, detail } = await dispatch(host, (line) => terminal.print(printable(line)));
  if (outcome === "busy") terminal.note("Another dispatcher is running.");
  if (outcome === "ok" || outcome === "busy") return 0;
  terminal.note(printable(`pablo: ${outcome === "failed" ? "Not every job succeeded" : "No job was run"}: ${detail}`));
  terminal.note("Find the cause with: pablo doctor");
  return EXIT_FAILURE;
}
