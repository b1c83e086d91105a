import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { MINUTE_MS, timestamp } from "../platform/clock.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { createHost, type Host, startTimer } from "../platform/host.ts";
import { fireHook } from "../tasks/hooks.ts";
import { projectContext } from "../tasks/project_context.ts";
import type { JobResult, ProjectJob } from "./jobs.ts";
import { type JobName, readJobHealth, writeJobHealth, writeStamp } from "./stamps.ts";

export interface JobRequest {
  config: Config;
  project: Project;
  name: JobName;
  job: ProjectJob;
  /** What a success is stamped with. The dispatcher gives its own start, so that intervals do not drift. */
  startedAt?: Date;
}

/** Runs one job for one project and records how it went. Whatever the job throws becomes its error. */
export async function runJob(host: Host, request: JobRequest): Promise<JobResult> {
  const { config, project, name, job, startedAt = host.now() } = request;
  const limit = new AbortController();
  const overrun = new PabloError(`The ${name} job was stopped after ${(job.limitMs ?? 0) / MINUTE_MS} minutes`);
  using _timer = job.limitMs ? startTimer(host, job.limitMs, () => limit.abort(overrun)) : null;
  const began = host.monotonicMs();
  const result = await job.run(projectContext(createHost({ ...host, signal: limit.signal }), config, project))
    .catch((error): JobResult => ({ lines: [`❌ ${name} failed: ${summaryOf(error)}`], errors: [summaryOf(error)] }));
  if (result.errors.length === 0) writeStamp(host, project.name, name, startedAt, host.monotonicMs() - began);
  recordHealth(host, project, name, { errors: result.errors, attemptedAt: timestamp(startedAt) });
  return result;
}

function recordHealth(
  host: Host,
  project: Project,
  job: JobName,
  { errors, attemptedAt }: { errors: string[]; attemptedAt: string },
): void {
  const before = readJobHealth(host, project.name, job);
  const error = errors.length > 0 ? summaryOf([...new Set(errors)].join("; ")) : null;
  writeJobHealth(host, project.name, job, {
    ...before,
    last_attempt_at: attemptedAt,
    last_success_at: error ? before.last_success_at : attemptedAt,
    last_error: error,
    consecutive_failures: error ? before.consecutive_failures + 1 : 0,
    failing_since: error ? before.failing_since ?? attemptedAt : null,
    check_failures: errors.length,
  });
  if ((error !== null) === (before.consecutive_failures > 0)) return;
  fireHook(host, project, { event: "health", detail: error ? `${job} is failing: ${error}` : `${job} has recovered` });
}
