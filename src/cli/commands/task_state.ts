import { STATE_NAMES } from "../../domain/state_name.ts";
import { wordsOf } from "../../forges/words.ts";
import { forceState } from "../../tasks/change_state.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { printMove } from "../print_move.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  const state = call.choice("state", STATE_NAMES) ?? task.state;
  const trigger = !call.flag("no-trigger");
  const move = await withProgress(
    call.terminal,
    `Entering ${state}`,
    () => forceState(context, task, state, { trigger }),
  );
  printMove(call.terminal, move);
  const { base_branch: base, cached } = move.task;
  if (cached?.other_base && cached.other_base !== base) {
    call.host.warn(
      `The ${wordsOf(context.project).request} is against ${cached.other_base}, but the task is based on ${base}. ` +
        `Change its base, or a sync will move the task onto ${cached.other_base}.`,
    );
  }
}
