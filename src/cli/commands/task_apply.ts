import { AGENT_NAMES } from "../../domain/agent_name.ts";
import { printable } from "../../platform/printable.ts";
import { applyRunPatch } from "../../tasks/agents/apply_run_patch.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  const applied = await applyRunPatch(context, task, call.choice("agent", AGENT_NAMES));
  if (call.wantsJson) return call.terminal.printJson(applied);
  call.terminal.print(`Applied ${applied.agent}'s patch to ${applied.branch}. Nothing is staged or committed.`);
  for (const file of applied.files) call.terminal.print(`  ${printable(file)}`);
}
