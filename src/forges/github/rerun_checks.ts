import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import { currentChecks } from "../checks.ts";
import type { At } from "../forge.ts";
import type { Check, PullRequest } from "../pull_request.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

interface WorkflowRun {
  id: number;
  jobs: Check[];
}

/**
 * Re-runs the failed and cancelled jobs in each workflow's latest run; when no workflow has any, every job.
 * Returns the ids of the runs.
 */
export function rerunChecks({ host, repository }: At, pullRequest: PullRequest): Promise<number[]> {
  return attempting(`re-run the checks of pull request #${pullRequest.number}`, async () => {
    const { runs, route } = planReruns(pullRequest.checks);
    const restarted: number[] = [];
    for (const { id } of runs) {
      const path = restPath(repository, `actions/runs/${id}/${route}`);
      const result = await ghApi(host, repository, ["--method", "POST", path]);
      if (result.code !== 0) {
        const { message, hint } = ghFailure(repository, result);
        const done = restarted.length > 0 ? ` (already restarted: ${restarted.join(", ")})` : "";
        throw new PabloError(`run ${id}: ${message}${done}`, { hint });
      }
      restarted.push(id);
    }
    return restarted;
  });
}

function planReruns(checks: Check[] | null): { runs: WorkflowRun[]; route: string } {
  if (!checks) throw new PabloError("GitHub has not caught up with the last push", { hint: "Try again in a moment." });
  const all = latestRuns(checks);
  if (all.length === 0) {
    throw new PabloError("its last commit has no GitHub Actions run", {
      hint: "Re-run the checks of other CI services from their own pages.",
    });
  }
  const broken = all.filter(({ jobs }) => jobs.some((job) => job.outcome === "failed" || job.state === "CANCELLED"));
  const runs = broken.length > 0 ? broken : all;
  // GitHub would refuse this run, after the ones before it had been restarted.
  const unfinished = runs.find(({ jobs }) => jobs.some((job) => job.outcome === "pending"));
  if (unfinished) {
    throw new PabloError(`run ${unfinished.id} has not finished`, {
      hint: "Wait for it or cancel it, then try again.",
    });
  }
  return { runs, route: broken.length > 0 ? "rerun-failed-jobs" : "rerun" };
}

function latestRuns(checks: Check[]): WorkflowRun[] {
  const jobs = currentChecks(checks.filter(({ workflowRunId }) => workflowRunId !== null), []);
  return [...Map.groupBy(jobs, ({ workflow, event }) => JSON.stringify([workflow, event])).values()].map((group) => {
    const id = Math.max(...group.map(({ workflowRunId }) => workflowRunId ?? 0));
    return { id, jobs: group.filter(({ workflowRunId }) => workflowRunId === id) };
  }).sort((a, b) => a.id - b.id);
}
