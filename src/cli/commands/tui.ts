import { workspaceOf } from "../../engine/run_options.ts";
import { loadSession, openConversation, saveSession } from "../../engine/saved_session.ts";
import { openSession } from "../../engine/session.ts";
import { runScreen } from "../../engine/tui/run_screen.ts";
import { EXIT_INTERRUPTED, UsageError } from "../../platform/errors.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { runPlan } from "../run_plan.ts";
import { runSettings } from "../run_settings.ts";

/** A resumed agent keeps the worktree, the prompt and the rules that it ran with. */
const FIXED_ON_RESUME = ["workspace", "allow-write", "policy", "skill", "conversation", "config"];

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  const plan = await runPlan(call, { takesTasks: true });
  if (plan.options.interfaces.cli_output === "json") {
    throw new UsageError(
      "Cannot open the screen: the deployment's output is JSON",
      'Set interfaces.cli_output to "text".',
    );
  }
  if (!terminal.interactive || host.env.TERM === "dumb") {
    throw new UsageError("Cannot open the screen without a terminal", 'In a script, use: pablo run "TASK"');
  }
  const runDir = call.text("resume");
  const clash = FIXED_ON_RESUME.find((name) => runDir !== undefined && call.flag(name));
  if (clash) throw new UsageError(`Cannot use --${clash} together with --resume`);
  const saved = runDir === undefined ? undefined : loadSession(host, runDir);
  await using settings = await runSettings(call, plan, saved?.model);
  const session = saved
    ? openSession(host, { ...settings, role: saved.role, rules: saved.rules, push: saved.push }, saved.worktree)
    : openSession(host, settings, workspaceOf(plan));

  const file = call.text("conversation");
  const conversation = file === undefined ? undefined : openConversation(host, file);

  using stop = catchStopSignals();
  await runScreen(session, {
    paint: terminal.paint,
    firstPrompt: call.text("task"),
    messages: saved?.messages ?? conversation?.messages ?? (call.flag("keep-context") ? [] : undefined),
    afterTurn: saved ? () => saveSession(host, call.required("resume"), saved) : conversation?.save,
    signal: stop.signal,
  });
  return stop.signal.aborted ? EXIT_INTERRUPTED : 0;
}
