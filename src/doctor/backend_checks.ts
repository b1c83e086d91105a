import { BACKENDS } from "../backends/registry.ts";
import { ANALYST_NAMES } from "../domain/agent_name.ts";
import { findProgram } from "../platform/program.ts";
import { listTasks } from "../tasks/task_store.ts";
import { type Diagnosis, fail, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

/** What a backend that answers still lacks for each project. */
export async function checkBackendSetUp({ host, config }: Examination): Promise<Diagnosis[]> {
  const { label, program, findSetUpProblem } = BACKENDS[config.setting("agent_backend")];
  if (!findSetUpProblem || !findProgram(host, program(host.env) ?? "")) return [];
  const findings = await Promise.all(config.projects.map(async ({ name, repo, models }) => {
    const problem = await findSetUpProblem(host, {
      checkout: repo.path,
      worktrees: listTasks(host, name).map((task) => task.worktree_path),
      models: ANALYST_NAMES.map((agent) => models[agent]),
    });
    return problem ? [(problem.stopsRuns ? fail : warn)(`${label} for ${name}`, problem.message, problem.hint)] : [];
  }));
  return findings.flat();
}
