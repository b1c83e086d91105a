import { loadConfig } from "../../config/load_config.ts";
import { syncNow } from "../../dispatch/on_request.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { SyncRun } from "../../sync/sync_project.ts";
import { selectTask } from "../../tasks/select_task.ts";
import { type ChosenProjects, chosenProjects } from "../chosen_projects.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  if (call.flag("apply") && call.flag("dry-run")) throw new UsageError("Give --apply or --dry-run, not both");
  const mode = call.flag("apply") ? "apply" : call.flag("dry-run") ? "dry-run" : "default";
  const branch = call.text("task");
  const { config, projects, failures } = await (branch === undefined ? chosenProjects(call) : projectOf(call, branch));
  const runs: SyncRun[] = [];
  for (const project of projects) {
    const sync = (): ReturnType<typeof syncNow> => syncNow(host, config, project, { mode, branch });
    const { run, lines, errors } =
      await (call.wantsJson ? sync() : withProgress(terminal, `Syncing ${project.name}`, sync));
    if (run) runs.push(run);
    if (errors.length > 0) failures.push(`${project.name}: ${errors[0]}`);
    if (call.wantsJson) continue;
    const manner = run?.applied === false ? ", report only" : "";
    terminal.print(terminal.paint("bold", `${project.name} (${project.sync.strategy}${manner})`));
    for (const line of lines) terminal.print(printable(line));
  }
  if (call.wantsJson) {
    terminal.printJson({ projects: runs.map(({ resolving: _resolving, errors: _errors, ...shown }) => shown) });
  } else if (runs.some(({ reports }) => reports.some(({ action }) => action === "would-sync"))) {
    terminal.note("No branch was changed. To sync them, run the command with --apply.");
  }
  if (failures.length === 0) return;
  throw new PabloError(`The sync is incomplete. ${failures.join("; ")}`, { hint: "Mend the cause and run it again." });
}

async function projectOf(call: Call, branch: string): Promise<ChosenProjects> {
  const config = await loadConfig(call.host);
  const { context } = await selectTask(call.host, config, { branch, project: call.text("project") });
  return { config, projects: [context.project], failures: [] };
}
