import type { At } from "../forge.ts";
import type { Check } from "../pull_request.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

const KEEP_COLOURS = "--allow-escape-sequences";

/** The raw log of a finished Actions job. `gh run view --log` would wait for the run's other jobs too. */
export async function fetchJobLog({ host, repository }: At, job: Check): Promise<string> {
  const path = restPath(repository, `actions/jobs/${job.id}/logs`);
  // A new gh refuses a coloured log without this flag. An old one refuses the flag, before sending anything.
  let result = await ghApi(host, repository, [path, KEEP_COLOURS]);
  if (result.stderr.includes(`unknown flag: ${KEEP_COLOURS}`)) result = await ghApi(host, repository, [path]);
  if (result.code !== 0) throw ghFailure(repository, result);
  return result.stdout;
}
