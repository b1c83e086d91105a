import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  call.terminal.print((await chosenTask(call)).task.worktree_path);
}
