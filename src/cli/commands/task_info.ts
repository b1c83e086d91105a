import { encodeTask } from "../../tasks/task_codec.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { task } = await chosenTask(call, call.text("branch") === "current" ? { branch: undefined } : {});
  call.terminal.printJson(encodeTask(task));
}
