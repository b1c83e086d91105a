import { serveAcp } from "../../engine/acp_agent.ts";
import { existingWorkspace } from "../../engine/session.ts";
import { EXIT_INTERRUPTED, UsageError } from "../../platform/errors.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { runSettings } from "../run_settings.ts";

export async function run(call: Call): Promise<number> {
  if (!call.flag("stdio")) throw new UsageError("Cannot serve without a transport", "Run: pablo acp --stdio");
  const settings = await runSettings(call);
  const workspace = call.flag("workspace") ? existingWorkspace(call.host, call.required("workspace")) : null;
  using stop = catchStopSignals();
  const streams = { input: Deno.stdin.readable, output: Deno.stdout.writable };
  await serveAcp(call.host, { settings, workspace, ...streams, signal: stop.signal });
  return stop.signal.aborted ? EXIT_INTERRUPTED : 0;
}
