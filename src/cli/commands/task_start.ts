import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { printable } from "../../platform/printable.ts";
import { startTask } from "../../tasks/start/start_task.ts";
import { STATES } from "../../tasks/states.ts";
import { encodeTask } from "../../tasks/task_codec.ts";
import type { Call } from "../command.ts";
import { printLaunches } from "../print_move.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const config = await loadConfig(host);
  // An issue key of a broken project would otherwise be taken for a prompt without a word.
  if (call.text("project") === undefined) warnOfBrokenProjects(host, config);
  const { task, reused, launched } = await withProgress(terminal, "Starting the task", () =>
    startTask(host, config, {
      input: call.list("input").join(" "),
      project: call.text("project"),
      base: call.text("base"),
      withoutAnalyst: call.flag("no-analyst"),
    }));
  if (call.wantsJson) return terminal.printJson({ reused, launched, task: encodeTask(task) });

  const title = printable(task.issue?.title ?? task.summary ?? "");
  terminal.print(
    `${reused ? "Reused" : "Started"} ${terminal.paint("bold", task.branch)} in ${task.project}: ${title}`,
  );
  terminal.print(`  State     ${STATES[task.state].label}`);
  terminal.print(`  Worktree  ${task.worktree_path}`);
  printLaunches(terminal, task, launched);
}
