import { loadConfig } from "../../config/load_config.ts";
import { STATE_NAMES } from "../../domain/state_name.ts";
import { attachTask } from "../../tasks/start/attach_task.ts";
import { STATES } from "../../tasks/states.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const state = call.choice("state", STATE_NAMES) ?? "in-progress";
  const task = await attachTask(call.host, await loadConfig(call.host), state, call.text("project"));
  call.terminal.print(`Attached ${task.branch} to ${task.project} as ${STATES[task.state].label}`);
}
