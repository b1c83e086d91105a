import { resolve } from "node:path";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import { runAttached } from "../../platform/program.ts";
import { type EndedRun, superviseRun } from "../../supervisor/supervise.ts";
import { resumeSession } from "../../tasks/agents/open_session.ts";
import { readTask } from "../../tasks/task_store.ts";
import { isYolo } from "../../tasks/yolo_round.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, required, flag }: Call): Promise<number> {
  const inTerminal = flag("in-terminal");
  const ended = await superviseRun(host, resolve(host.cwd, required("folder")), { inTerminal, print: terminal.print });
  if (!ended) {
    if (inTerminal) {
      terminal.print("This run was started elsewhere, or stopped. To follow it: pablo agent:logs --follow");
    }
    return 0;
  }
  const { status, handle, cause } = ended.run;
  const endedByItself = status === "succeeded" || (status === "failed" && cause !== "terminated");
  if (inTerminal && terminal.interactive && handle && endedByItself && !isLeftToYolo(ended)) {
    const { argv, ...start } = await resumeSession(ended.context(), ended.run);
    await runAttached(host, argv, start);
  }
  return status === "succeeded" ? 0 : EXIT_FAILURE;
}

/** An open session in the worktree would stop the round that carries out this plan. */
function isLeftToYolo({ run, context }: EndedRun): boolean {
  const { host, project } = context();
  const task = readTask(host, run);
  return run.status === "succeeded" && task !== null && isYolo(task, project);
}
