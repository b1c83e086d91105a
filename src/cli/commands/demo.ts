import { runDemo } from "../../demo/run_demo.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { tracePath } from "../trace_path.ts";

export async function run(call: Call): Promise<void> {
  using stop = catchStopSignals();
  const options = { trace: tracePath(call), captureContent: call.flag("capture-content"), signal: stop.signal };
  await runDemo(call.host, call.terminal, options);
}
