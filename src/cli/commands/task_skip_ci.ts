import { wordsOf } from "../../forges/words.ts";
import { skipCi } from "../../tasks/change_state.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { printMove } from "../print_move.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  const { request } = wordsOf(context.project);
  printMove(
    call.terminal,
    await withProgress(call.terminal, `Marking the ${request} ready`, () => skipCi(context, task)),
  );
}
