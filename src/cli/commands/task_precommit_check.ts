import { EXIT_USAGE, PabloError } from "../../platform/errors.ts";
import { precommitCheck } from "../../tasks/precommit_check.ts";
import { NoSuchTaskError } from "../../tasks/select_task.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call).catch((error) => {
    if (!(error instanceof NoSuchTaskError)) throw error;
    throw new PabloError(error.message, { hint: error.hint, exitCode: EXIT_USAGE });
  });
  call.terminal.print(JSON.stringify(await precommitCheck(context, task)));
}
