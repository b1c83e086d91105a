import { serveAcp } from "../../engine/acp_agent.ts";
import { workspaceOf } from "../../engine/run_options.ts";
import { existingWorkspace } from "../../engine/session.ts";
import { EXIT_INTERRUPTED, UsageError } from "../../platform/errors.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { runPlan } from "../run_plan.ts";
import { runSettings } from "../run_settings.ts";

export async function run(call: Call): Promise<number> {
  if (!call.flag("stdio")) throw new UsageError("Cannot serve without a transport", "Run: pablo acp --stdio");
  const plan = await runPlan(call, { takesTasks: true });
  await using settings = await runSettings(call, plan);
  const workspace = plan.options.run.workspace ? existingWorkspace(call.host, workspaceOf(plan)) : null;
  using stop = catchStopSignals();
  const streams = { input: Deno.stdin.readable, output: Deno.stdout.writable };
  await serveAcp(call.host, { settings, workspace, ...streams, signal: stop.signal });
  return stop.signal.aborted ? EXIT_INTERRUPTED : 0;
}
