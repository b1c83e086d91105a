import { PabloError } from "../../platform/errors.ts";
import { askReview } from "../../tasks/ask_review.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  const { asked, alreadyAsked, refused } = await withProgress(call.terminal, "Asking", () => askReview(context, task));
  if (asked.length > 0) call.terminal.print(`${task.branch}: asked ${asked.join(", ")} to review again`);
  if (alreadyAsked.length > 0) call.terminal.print(`${task.branch}: already waiting for ${alreadyAsked.join(", ")}`);
  if (refused.length === 0) return;
  throw new PabloError(`Cannot ask ${refused.join(", ")} for a review: the forge refuses`, {
    hint: "Only those with access to the repository can be asked.",
  });
}
