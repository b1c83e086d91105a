import { wordsOf } from "../../forges/words.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import { inspectForClose } from "../../tasks/close/blockers.ts";
import { checkClose, closeTask } from "../../tasks/close/close_task.ts";
import { recoverRewrite } from "../../tasks/rewrite/settle_rewrite.ts";
import { withTask } from "../../tasks/task_store.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { confirm } from "../questions.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<number | void> {
  const { terminal } = call;
  const { context, task } = await chosenTask(call);
  // First, so that what a killed sync left is not taken for the user's work.
  if (task.rewrite) await withTask(call.host, task, (fresh) => recoverRewrite(context, fresh));
  const options = {
    stopAgents: call.flag("yes"),
    skipTeardown: call.flag("skip-teardown"),
    discard: call.flag("discard-changes") ? (await inspectForClose(context, task)).blockers : undefined,
  };
  const isImplied = call.text("branch") === undefined && call.text("worktree") === undefined;
  if (isImplied && !call.flag("yes")) {
    await checkClose(context, task, options);
    if (!await confirm(call, `Close "${task.branch}" and remove the worktree you are in?`)) {
      terminal.note("Nothing was closed.");
      return EXIT_FAILURE;
    }
  }
  const { notes } = await withProgress(terminal, "Closing the task", () => closeTask(context, task, options));
  terminal.print(`Closed ${task.branch}`);
  for (const note of notes) terminal.print(note);
  if (task.pr_number !== null && ["open", "draft"].includes(task.cached?.pr?.state ?? "")) {
    terminal.print(`${wordsOf(context.project).Numbered(task.pr_number)} stays open.`);
  }
}
