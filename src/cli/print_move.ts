import { isScript, type LaunchName, STARTUP_SCRIPT } from "../domain/agent_name.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { STATES } from "../tasks/states.ts";
import type { Task } from "../tasks/task.ts";
import type { Move } from "../tasks/transition.ts";
import type { Terminal } from "./terminal.ts";

export function printMove(terminal: Terminal, { task, from, launched }: Move): void {
  const to = STATES[task.state].label;
  terminal.print(`${task.branch}: ${from === task.state ? to : `${STATES[from].label} → ${to}`}`);
  printLaunches(terminal, task, launched);
}

export function printLaunches(terminal: Terminal, task: Task, launched: readonly LaunchName[]): void {
  if (launched.length === 0) return;
  // The startup script writes no plan.
  const reader = launched.every(isScript)
    ? ["agent:logs", "--follow", "--agent", STARTUP_SCRIPT]
    : ["task:plan", "--wait"];
  const follow = shellQuote("pablo", ...reader, task.branch);
  terminal.print(`Launched ${launched.join(" and ")}. For the result: ${terminal.paint("cyan", follow)}`);
}
