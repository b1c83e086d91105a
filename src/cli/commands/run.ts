import { setupEnvelope, turnEnvelope } from "../../engine/envelope.ts";
import { accountLine, progressLine } from "../../engine/progress_line.ts";
import { workspaceOf } from "../../engine/run_options.ts";
import { runTurn } from "../../engine/run_turn.ts";
import { openSession } from "../../engine/session.ts";
import type { TurnEvent } from "../../engine/turn.ts";
import { EXIT_FAILURE, EXIT_INTERRUPTED, UsageError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { readStdin } from "../../platform/read_stdin.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { runPlan } from "../run_plan.ts";
import { runSettings } from "../run_settings.ts";
import type { Terminal } from "../terminal.ts";

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  let { wantsJson } = call;
  const report = (error: unknown): never => {
    if (wantsJson) terminal.printJson(setupEnvelope(error));
    throw error;
  };
  const plan = await runPlan(call, { takesTasks: true }).catch(report);
  wantsJson = plan.options.interfaces.cli_output === "json";
  const prompt = await readTask(call).catch(report);
  await using settings = await runSettings(call, plan).catch(report);
  const session = await Promise.try(openSession, host, settings, workspaceOf(plan)).catch(report);
  using stop = catchStopSignals();
  const hasSchema = session.outputSchema !== undefined;
  // Remarks between tool calls would spoil the JSON that a script is waiting for.
  const onEvent = showProgress(terminal, { streams: !wantsJson && !hasSchema });
  const result = await runTurn(session, { prompt, signal: stop.signal, onEvent });

  if (wantsJson) terminal.printJson(turnEnvelope(result, { hasSchema }));
  else if (hasSchema && !result.error) terminal.print(result.answer);
  terminal.note(result.error ? printable(`pablo: ${result.error.message}`) : `Completed: ${accountLine(result)}`);
  if (result.outcome === "completed") return 0;
  return result.outcome === "cancelled" ? EXIT_INTERRUPTED : EXIT_FAILURE;
}

async function readTask(call: Call): Promise<string> {
  const task = call.required("task");
  const prompt = task === "-" ? await readStdin() : task;
  if (!prompt.trim()) throw new UsageError("Cannot run an empty task");
  return prompt;
}

function showProgress(terminal: Terminal, { streams }: { streams: boolean }): (event: TurnEvent) => void {
  let midLine = false;
  return (event) => {
    if (event.type === "reasoning") return;
    if (event.type === "text") {
      if (!streams || !event.delta) return;
      terminal.write(printable(event.delta));
      midLine = !event.delta.endsWith("\n");
      return;
    }
    if (midLine) terminal.print();
    midLine = false;
    const line = event.type === "model_started" && event.call === 1 ? `Asking ${event.model}` : progressLine(event);
    if (line) terminal.note(line);
  };
}
