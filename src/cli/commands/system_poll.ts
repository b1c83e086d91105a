import { JOBS } from "../../dispatch/jobs.ts";
import { runJob } from "../../dispatch/run_job.ts";
import { PabloError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { chosenProjects } from "../chosen_projects.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const { config, projects, failures } = await chosenProjects(call);
  for (const project of projects) {
    const request = { config, project, name: "poll", job: JOBS.poll } as const;
    const { lines, errors } = await withProgress(terminal, `Polling ${project.name}`, () => runJob(host, request));
    for (const line of lines) terminal.print(printable(`[${project.name}] ${line}`));
    if (errors.length > 0) failures.push(`${project.name}: ${errors[0]}`);
  }
  if (failures.length === 0) return;
  throw new PabloError(`The poll is incomplete. ${failures.join("; ")}`, {
    hint: "What could not be read moved no task. Check your tools with: pablo doctor",
  });
}
