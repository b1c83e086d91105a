import type { Check, CheckOutcome } from "../pull_request.ts";
import { numberOf } from "./merge_request_fields.ts";
import type { PipelineJob, WholePipeline } from "./read_pipeline.ts";

/** Of jobs and pipelines alike. Any other status, also one that GitLab adds later, is pending. */
const OUTCOMES: Record<string, CheckOutcome> = {
  SUCCESS: "passed",
  SKIPPED: "passed",
  FAILED: "failed",
  CANCELED: "blocked",
  MANUAL: "blocked",
};
/** The status given to a pipeline that a job started and that the login may not see. */
const HIDDEN = "HIDDEN";
const AWAITS: Record<string, string> = { MANUAL: "a manual start", [HIDDEN]: "access to the pipeline that it started" };

export function outcomeOf(status: string): CheckOutcome {
  return status === HIDDEN ? "blocked" : OUTCOMES[status] ?? "pending";
}

/** The pipeline's own result and its jobs. `app` holds the path of the project that ran each, which may be a fork. */
export function checksOf(pipeline: WholePipeline): Check[] {
  const run: Check = {
    ...resultOf(pipeline.status),
    id: numberOf(pipeline.id),
    app: pipeline.project.fullPath,
    workflow: "",
    event: "",
    name: "pipeline",
    url: pipelineUrl(pipeline),
    workflowRunId: null,
    isWholeRun: true,
  };
  return [...jobChecks(pipeline, run.id, ""), run];
}

function jobChecks(pipeline: WholePipeline, runId: number, prefix: string): Check[] {
  // Jobs behind a manual one stay CREATED for ever, and would hide that the pipeline has stopped.
  const hasStopped = outcomeOf(pipeline.status) !== "pending";
  return pipeline.jobs.filter(({ status }) => !hasStopped || status !== "CREATED").flatMap((job) => {
    const id = numberOf(job.id);
    const status = statusOf(job);
    const isExcused = job.allowFailure && (status === "FAILED" || status === "MANUAL" || status === HIDDEN);
    const check: Check = {
      ...isExcused ? { state: status, outcome: "passed" } : resultOf(status),
      id,
      app: pipeline.project.fullPath,
      workflow: "",
      event: "",
      name: prefix + job.name,
      // Trigger jobs and the statuses of other services have no page, and no log.
      url: job.id.includes("/Ci::Build/") ? `${pipeline.project.webUrl}/-/jobs/${id}` : pipelineUrl(pipeline),
      workflowRunId: runId,
    };
    const started = pipeline.started?.get(job.id);
    const causes = started && !isExcused
      ? jobChecks(started, runId, `${check.name} / `).filter(({ outcome }) => outcome === "failed")
      : [];
    return causes.length > 0 ? causes : [check];
  });
}

/** A trigger job may succeed as soon as it has started its pipeline, so that pipeline's status counts. */
function statusOf({ id, status, downstreamPipeline }: PipelineJob): string {
  if (status !== "SUCCESS" || !id.includes("/Ci::Bridge/")) return status;
  return downstreamPipeline?.status ?? HIDDEN;
}

function resultOf(status: string): Pick<Check, "state" | "outcome" | "awaits"> {
  return { state: status, outcome: outcomeOf(status), ...AWAITS[status] && { awaits: AWAITS[status] } };
}

function pipelineUrl({ project, id }: WholePipeline): string {
  return `${project.webUrl}/-/pipelines/${numberOf(id)}`;
}
