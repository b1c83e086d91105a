import { LAUNCH_NAMES } from "../../domain/agent_name.ts";
import { printable } from "../../platform/printable.ts";
import { followLog } from "../../runs/follow_log.ts";
import { requiredRun } from "../../tasks/agents/plan.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { task } = await chosenTask(call);
  const { run_id: runId } = requiredRun(call.host, task, call.choice("agent", LAUNCH_NAMES));
  for await (const text of followLog(call.host, runId, { follow: call.flag("follow") })) {
    call.terminal.write(printable(text));
  }
}
