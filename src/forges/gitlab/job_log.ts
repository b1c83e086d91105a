import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { runInGroup } from "../../platform/process_group.ts";
import type { At } from "../forge.ts";
import type { Check } from "../pull_request.ts";
import { apiStart, glabFailure, restPath } from "./glab.ts";

const TIME_LIMIT_MS = 5 * MINUTE_MS;

export async function fetchJobLog({ host, repository }: At, job: Check, onText: (text: string) => void): Promise<void> {
  if (!job.url?.endsWith(`/-/jobs/${job.id}`)) {
    throw new PabloError(`it is a trigger job or another service's status, which has none. See ${job.url}`);
  }
  const { argv, ...start } = apiStart(repository.host, [restPath(job.app, `jobs/${job.id}/trace`)]);
  const result = await runInGroup(host, argv, { ...start, timeoutMs: TIME_LIMIT_MS, onStdout: onText });
  if (result.code !== 0) throw glabFailure(repository.host, result);
}
