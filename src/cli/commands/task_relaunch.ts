import { relaunch } from "../../tasks/agents/relaunch.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { printLaunches } from "../print_move.ts";
import { RELAUNCHABLE } from "../specs/tasks.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  printLaunches(call.terminal, task, await relaunch(context, task, call.choice("only", RELAUNCHABLE)));
}
