import { wordsOf } from "../../forges/words.ts";
import { retriggerCi } from "../../tasks/change_state.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { printMove } from "../print_move.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  const move = await withProgress(call.terminal, "Re-running CI", () => retriggerCi(context, task));
  for (const id of move.workflowRuns) call.terminal.print(`Re-running ${wordsOf(context.project).ciRun} ${id}`);
  printMove(call.terminal, move);
}
