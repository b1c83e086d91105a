import { type JobResult, JOBS } from "../../dispatch/jobs.ts";
import { runJob } from "../../dispatch/run_job.ts";
import { PabloError, summaryOf } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { describeMainUpdate, updateMain } from "../../sync/update_main.ts";
import { type ProjectContext, projectContext } from "../../tasks/project_context.ts";
import { chosenProjects } from "../chosen_projects.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const { config, projects, failures } = await chosenProjects(call);
  for (const project of projects) {
    if (!project.main_update.enabled && call.text("project") === undefined) {
      terminal.print(`[${project.name}] left out, since main_update.enabled is false. Name it to update it anyway.`);
      continue;
    }
    const update = (): Promise<JobResult> =>
      call.flag("dry-run")
        ? dryRun(projectContext(host, config, project))
        : runJob(host, { config, project, name: "main", job: JOBS.main });
    const { lines, errors } = await withProgress(terminal, `Updating ${project.name}`, update);
    for (const line of lines) terminal.print(printable(`[${project.name}] ${line}`));
    if (errors.length > 0) failures.push(`${project.name}: ${errors[0]}`);
  }
  if (failures.length === 0) return;
  throw new PabloError(`The update is incomplete. ${failures.join("; ")}`, {
    hint: "Mend the cause and run it again.",
  });
}

async function dryRun(context: ProjectContext): Promise<JobResult> {
  try {
    return { lines: [describeMainUpdate(await updateMain(context, { dryRun: true }))], errors: [] };
  } catch (error) {
    return { lines: [`❌ ${summaryOf(error)}`], errors: [summaryOf(error)] };
  }
}
