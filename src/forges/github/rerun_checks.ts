import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import { currentChecks, runIdOf } from "../checks.ts";
import type { At } from "../forge.ts";
import type { Check, PullRequest } from "../pull_request.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

interface WorkflowRun {
  id: number;
  /** With the run's own result, where no job accounts for it. */
  jobs: Check[];
}

/**
 * Re-runs the failed and cancelled jobs in each workflow's latest run; when no workflow has any, every job.
 * Returns the ids of the runs.
 */
export function rerunChecks({ host, repository }: At, pullRequest: PullRequest): Promise<number[]> {
  return attempting(`re-run the checks of pull request #${pullRequest.number}`, async () => {
    const runs = planReruns(pullRequest);
    const restarted: number[] = [];
    for (const { id, route } of runs) {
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

function planReruns({ checks, checksError }: PullRequest): { id: number; route: string }[] {
  if (checksError) throw new PabloError(checksError);
  if (!checks) throw new PabloError("GitHub has not caught up with the last push", { hint: "Try again in a moment." });
  const all = latestRuns(checks);
  if (all.length === 0) {
    throw new PabloError("its last commit has no GitHub Actions run", {
      hint: "Re-run the checks of other CI services from their own pages.",
    });
  }
  const broken = all.filter(({ jobs }) => jobs.some(isBroken));
  const runs = broken.length > 0 ? broken : all;
  // GitHub would refuse this run, after the ones before it had been restarted.
  const unfinished = runs.find(({ jobs }) => jobs.some((job) => job.outcome === "pending"));
  if (unfinished) {
    throw new PabloError(`run ${unfinished.id} has not finished`, {
      hint: "Wait for it or cancel it, then try again.",
    });
  }
  const held = runs.find(({ jobs }) => jobs.every(({ awaits }) => awaits));
  if (held) {
    throw new PabloError(`run ${held.id} awaits approval`, {
      hint: "Ask a maintainer to approve it on the pull request.",
    });
  }
  // A run that never started has no failed job to re-run.
  return runs.map(({ id, jobs }) => ({
    id,
    route: jobs.some((job) => isBroken(job) && !job.isWholeRun) ? "rerun-failed-jobs" : "rerun",
  }));
}

function isBroken({ outcome, awaits }: Check): boolean {
  return outcome === "failed" || (outcome === "blocked" && !awaits);
}

function latestRuns(checks: Check[]): WorkflowRun[] {
  return [...Map.groupBy(currentChecks(checks, []), runIdOf)]
    .flatMap(([id, jobs]) => id === null ? [] : [{ id, jobs }]).sort((a, b) => a.id - b.id);
}
