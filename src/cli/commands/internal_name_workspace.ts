import { timestamp } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import { nameWorkspace } from "../../tasks/agents/name_workspace.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { context, task } = await chosenTask(call);
  await nameWorkspace(context, task).catch((error) =>
    call.terminal.note(
      `${timestamp(call.host.now())} ${task.project} ${task.branch} was not named: ${summaryOf(error)}`,
    )
  );
}
