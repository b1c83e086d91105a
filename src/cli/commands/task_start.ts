import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { EXIT_FAILURE, PabloError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { projectContext } from "../../tasks/project_context.ts";
import { splitIssues } from "../../tasks/start/resolve_input.ts";
import { type Started, startTask } from "../../tasks/start/start_task.ts";
import { STATES } from "../../tasks/states.ts";
import { encodeTask } from "../../tasks/task_codec.ts";
import type { Call } from "../command.ts";
import { printLaunches } from "../print_move.ts";
import type { Terminal } from "../terminal.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<number | void> {
  const { host, terminal } = call;
  const config = await loadConfig(host);
  // Without the warning, an issue key of a broken project would silently be taken for a prompt.
  if (call.text("project") === undefined) warnOfBrokenProjects(host, config);
  const inputs = splitIssues(config, call.list("input").join(" "));
  const options = {
    project: call.text("project"),
    base: call.text("base"),
    withoutAnalyst: call.flag("no-analyst"),
    yolo: call.flag("no-yolo") ? false : call.flag("yolo") || undefined,
  };
  const all: object[] = [];
  for (const input of inputs) {
    try {
      const started = await withProgress(
        terminal,
        "Starting the task",
        () => startTask(host, config, { input, ...options }),
      );
      if (started.reused && options.yolo !== undefined && started.task.yolo !== options.yolo) {
        const { setYolo } = await import("../../yolo/set_yolo.ts");
        const context = projectContext(host, config, config.project(started.task.project));
        started.task = await setYolo(context, started.task, options.yolo);
      }
      all.push({ reused: started.reused, launched: started.launched, task: encodeTask(started.task) });
      if (!call.wantsJson) printStarted(terminal, started);
    } catch (error) {
      if (inputs.length === 1 || !(error instanceof PabloError)) throw error;
      host.warn([`${input} was not started. ${error.message}`, error.hint].filter(Boolean).join("\n"));
    }
  }
  if (call.wantsJson) terminal.printJson(inputs.length === 1 ? all[0] : { ...all[0], started: all });
  if (all.length < inputs.length) return EXIT_FAILURE;
}

function printStarted(terminal: Terminal, { task, reused, launched }: Started): void {
  const title = printable(task.issue?.title ?? task.summary ?? "");
  terminal.print(
    `${reused ? "Reused" : "Started"} ${terminal.paint("bold", task.branch)} in ${task.project}: ${title}`,
  );
  terminal.print(`  State     ${STATES[task.state].label}`);
  terminal.print(`  Worktree  ${task.worktree_path}`);
  printLaunches(terminal, task, launched);
}
