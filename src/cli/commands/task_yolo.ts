import { printable } from "../../platform/printable.ts";
import { isYolo } from "../../tasks/yolo_round.ts";
import { setYolo } from "../../yolo/set_yolo.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { terminal } = call;
  const { context, task: chosen } = await chosenTask(call);
  const mode = call.required("mode");
  const choice = mode === "project" ? null : mode === "on";
  const task = await withProgress(terminal, "Setting yolo", () => setYolo(context, chosen, choice));
  const isOn = isYolo(task, context.project);
  terminal.print(`Yolo is ${isOn ? "on" : "off"} for ${task.branch}${choice === null ? ", as for its project" : ""}.`);
  if (task.yolo_stopped) terminal.print(`No round began: ${printable(task.yolo_stopped.reason)}`);
  else if (isOn && task.yolo_step) terminal.print("A round is under way. Follow it with: pablo agent:logs --follow");
}
